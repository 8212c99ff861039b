"""The Single Model track: one audio language model, one pass, no tools."""

from podium.listeners.single.contestant import open_single
from podium.listeners.single.settings import SingleSettings

__all__ = ["SingleSettings", "open_single"]
