"""How many sounds there are."""

from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.analysis.segments import events, extent
from podium.listeners.tools.signals.phrases import counted, say


class Counts:
    name = "counts"
    description = "Counting: how many times a sound occurs; the number of beeps, knocks, barks, hits or notes."

    def listen(self, clip: Clip) -> list[Evidence]:
        if not (found := events(clip)):
            return []
        return [
            say(f"the recording has {counted(len(found), 'separate sound')}", extent(clip), 0.8)
        ]
