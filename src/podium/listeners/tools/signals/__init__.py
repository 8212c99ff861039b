"""Tools that measure the signal itself: time, pitch, level and position."""

from podium.listeners.tools.signals.comparison import Comparison
from podium.listeners.tools.signals.counts import Counts
from podium.listeners.tools.signals.harmony import Harmony
from podium.listeners.tools.signals.instrument import Instrument
from podium.listeners.tools.signals.loudness import Loudness
from podium.listeners.tools.signals.melody import Melody
from podium.listeners.tools.signals.order import Order
from podium.listeners.tools.signals.similarity import Similarity
from podium.listeners.tools.signals.stereo import Stereo
from podium.listeners.tools.signals.tempo import Rhythm, Tempo
from podium.listeners.tools.signals.voices import Speakers, Voice

TOOLS = (
    *(Counts, Order, Tempo, Rhythm, Melody, Harmony, Instrument),
    *(Similarity, Comparison, Loudness, Stereo, Voice, Speakers),
)

__all__ = ["TOOLS"]
