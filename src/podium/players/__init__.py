"""Podium's own quiz bowl contestants. `podium.players.training` trains them.

>>> Player().tossup("This author wrote Moby-Dick.")["answer"]
'Herman Melville'
"""

from podium.players.lightweight import Opinion, Player

__all__ = ["Opinion", "Player"]
