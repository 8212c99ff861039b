"""The choice matcher: which of an item's choices a prediction picks out."""

from podium.audio.choices.pick import Pick, pick_choice
from podium.audio.choices.version import matcher_version

__all__ = ["Pick", "matcher_version", "pick_choice"]
