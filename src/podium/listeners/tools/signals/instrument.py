"""Which instrument is playing."""

from collections.abc import Iterator

from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.analysis.beats import hits
from podium.listeners.tools.signals.analysis.chords import slices_in
from podium.listeners.tools.signals.analysis.frames import Span
from podium.listeners.tools.signals.analysis.lines import melody
from podium.listeners.tools.signals.analysis.segments import sections
from podium.listeners.tools.signals.analysis.speech import spoken
from podium.listeners.tools.signals.analysis.timbre import drummed, instruments
from podium.listeners.tools.signals.phrases import choose, places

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
    description = (
        "Which musical instrument is playing? What is the music played on? "
        "Piano, guitar, bass, drums, violin, flute, trumpet or another instrument."
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        return [fact for span, where in places(sections(clip)) for fact in _name(clip, span, where)]


def _name(clip: Clip, span: Span, where: str) -> Iterator[Evidence]:
    if spoken(clip, span) or not (chances := instruments(clip, span)):
        return
    if drummed(clip, span):
        musical = chances["drums"] > 0.5 and hits(clip, span) is not None
    else:
        musical = bool(slices_in(clip, span) or len(melody(clip, span)) >= 4)
    if musical:
        sentences = {
            f"the instrument{where} sounds like {NAMES[name]}": TRUST * chance
            for name, chance in chances.items()
        }
        yield choose(sentences, span)
