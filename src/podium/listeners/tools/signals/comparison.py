"""How the sections of a clip compare."""

import numpy as np

from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.analysis.beats import beat, hits, syncopation
from podium.listeners.tools.signals.analysis.frames import Span, levels
from podium.listeners.tools.signals.analysis.lines import melody
from podium.listeners.tools.signals.analysis.pitch import track
from podium.listeners.tools.signals.analysis.segments import MOST_SECTIONS, events, extent, sections
from podium.listeners.tools.signals.analysis.speech import spoken
from podium.listeners.tools.signals.phrases import ORDINALS, say


class Comparison:
    name = "comparison"
    description = (
        "Which is higher or lower in pitch, the first or the second? Which of the two is faster "
        "or slower? Which sound is louder, quieter, longer or shorter? Which rhythm is more "
        "syncopated, with more accents off the beat?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        parts, noun = sections(clip), "section"
        if len(parts) == 1:
            parts, noun = events(clip), "sound"
        if not 2 <= len(parts) <= MOST_SECTIONS:
            return []
        struck = [hits(clip, part) for part in parts]
        beats = [beat(each) if each else None for each in struck]
        pitches = [_pitch(clip, part) for part in parts]
        paces = [np.log(pulse.tempo) if pulse else np.nan for pulse in beats]
        offbeat = [
            syncopation(each, pulse.period) if each and pulse else np.nan
            for each, pulse in zip(struck, beats, strict=True)
        ]
        volumes = [np.percentile(levels(clip)[part.frames], 90) for part in parts]
        lengths = [np.log(part.seconds) for part in parts]
        scales = [
            (pitches, 0.5, ("higher in pitch", "lower"), ("highest in pitch", "lowest")),
            (paces, 0.08, ("faster", "slower"), ("fastest", "slowest")),
            (offbeat, 0.03, ("more syncopated", "straighter"), ("most syncopated", "straightest")),
            (volumes, 2.5, ("louder", "quieter"), ("loudest", "quietest")),
            (lengths, 0.15, ("longer", "shorter"), ("longest", "shortest")),
        ]
        found = []
        for values, least, comparatives, superlatives in scales:
            if (spread := np.ptp(values)) >= least:
                more, less = comparatives if len(parts) == 2 else (f"the {s}" for s in superlatives)
                top, bottom = ORDINALS[np.argmax(values)], ORDINALS[np.argmin(values)]
                statement = f"the {top} {noun} is {more}, and the {bottom} is {less}"
                found.append(say(statement, extent(clip), min(0.9, 0.45 + 0.15 * spread / least)))
        return found


def _pitch(clip: Clip, span: Span) -> float:
    """NaN for a span without one."""
    if line := melody(clip, span):
        return float(np.average([n.pitch for n in line], weights=[n.seconds for n in line]))
    pitches = track(clip)[span.frames]
    voiced = pitches[~np.isnan(pitches)]
    enough = 0.2 if spoken(clip, span) else 0.6
    return float(np.median(voiced)) if len(voiced) > enough * len(pitches) else np.nan
