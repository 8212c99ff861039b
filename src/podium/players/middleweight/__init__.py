"""The Middleweight player. `podium.players.building` builds the folder that it plays from.

This package is copied into artifacts, with the Lightweight player and the picture loader. Beside
those it imports only NumPy, Pillow and ONNX Runtime.
"""

from podium.players.middleweight.player import Player

__all__ = ["Player"]
