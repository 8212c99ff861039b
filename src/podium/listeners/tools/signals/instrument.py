"""Which instrument is playing."""

from collections.abc import Iterator

from podium.listeners.analysis.beats import hits
from podium.listeners.analysis.chords import slices_in
from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.melody import melody
from podium.listeners.analysis.segments import sections
from podium.listeners.analysis.speech import is_speech
from podium.listeners.analysis.timbre import instruments, is_drums
from podium.listeners.clips import Clip
from podium.listeners.evidence import Category, Evidence
from podium.listeners.tools.signals.phrases import measured, with_labels

NAMES = {
    "piano": "a piano (keyboard)",
    "guitar": "a guitar (plucked)",
    "bass": "a bass (low and plucked)",
    "violin": "a violin (bowed strings)",
    "cello": "a cello (low bowed strings)",
    "flute": "a flute (woodwind)",
    "clarinet": "a clarinet (reed woodwind)",
    "saxophone": "a saxophone (reed)",
    "trumpet": "a trumpet (brass)",
    "organ": "an organ",
    "xylophone": "a xylophone, marimba or bells",
    "drums": "drums (a drum kit, percussion)",
    "synthesiser": "a synthesiser (electronic tones)",
}
TRUST = 0.8
"""The network has heard no real instrument, and knows few."""


class Instrument:
    name = "instrument"
    description = "Names the musical instrument that is played, by its timbre."

    def listen(self, clip: Clip) -> list[Evidence]:
        return [
            fact for span, where in with_labels(sections(clip)) for fact in _name(clip, span, where)
        ]


def _name(clip: Clip, span: Span, where: str) -> Iterator[Evidence]:
    if is_speech(clip, span) or not (chances := instruments(clip, span)):
        return
    if is_drums(clip, span):
        musical = chances["drums"] > 0.5 and hits(clip, span) is not None
    else:
        musical = bool(slices_in(clip, span) or len(melody(clip, span)) >= 4)
    if musical:
        named = {NAMES[name]: TRUST * chance for name, chance in chances.items()}
        yield measured(Category(f"the instrument{where} sounds like", named), span)
