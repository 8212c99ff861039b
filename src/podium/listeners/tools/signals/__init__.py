"""Tools that measure the signal itself: time, pitch, level and position."""

from podium.listeners.tools.signals.counts import Counts
from podium.listeners.tools.signals.loudness import Loudness
from podium.listeners.tools.signals.stereo import Stereo

TOOLS = (Counts, Loudness, Stereo)

__all__ = ["TOOLS"]
