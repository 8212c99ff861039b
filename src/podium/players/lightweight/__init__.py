"""The Lightweight player. This folder is copied into artifacts as it stands.

So it imports only the standard library, and its own modules only by relative names.
"""

from .player import Opinion, Player

__all__ = ["Opinion", "Player"]
