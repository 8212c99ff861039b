"""What was said and in which language, by Whisper. It is given only what sounds like speech."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.speech import voice_spans
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, likeliest
from podium.listeners.heads.encoder import whisper_checkpoint
from podium.models import int8_folder

SAYS = "The speaker says: "
"""How each line of a transcript starts."""

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_SHORTEST_STRETCH = 5.0
_WINDOW = 30.0
_SURE_OF_A_SWITCH = 0.8
_REPEATS_TOLD = 4
_COMMON_LANGUAGES = 20


class Whisper:
    """One model for both tools, loaded when either first hears speech."""

    def __init__(self, source: str) -> None:
        self._checkpoint = whisper_checkpoint(source)

    @cached_property
    def model(self) -> Any:
        from faster_whisper import WhisperModel

        folder = int8_folder(self._checkpoint, copy=("tokenizer.json", "preprocessor_config.json"))
        return WhisperModel(folder, compute_type="int8")

    def languages(self, clip: Clip) -> dict[str, float]:
        """The chance of each language, by its code, for at most 30 s of speech."""
        if not self.model.model.is_multilingual:
            return {"en": 1.0}
        # Unpadded, a short clip costs a fraction of the window.
        mel = self.model.feature_extractor(clip.mono)[
            :, : self.model.feature_extractor.nb_max_frames
        ]
        found = self.model.model.detect_language(self.model.encode(mel))[0]
        return {token.strip("<|>"): chance for token, chance in found}


@dataclass(frozen=True)
class Transcript:
    whisper: Whisper
    name: str = "transcript"
    description: str = (
        "What does the speaker say? Which thing, name or number is mentioned? "
        "Which word is spoken first or last? How many words are said? "
        "What is the conversation about, where does it take place, and what do the people want?"
    )

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        if not voice_spans(clip):
            return []
        said, language = self._segments(clip, None)
        # A strong accent or a synthetic voice can pass for a language in which it makes no sense.
        if not said and language != "en":
            said, _ = self._segments(clip, "en")
        lines = [
            Evidence(
                f'{SAYS}"{segment.text.strip()}"',
                min(segment.start, clip.seconds),
                min(segment.end, clip.seconds),
                math.exp(segment.avg_logprob),
            )
            for segment in said
        ]
        if not lines:
            return []
        words = _WORD.findall(" ".join(segment.text for segment in said).casefold())
        whole = lines[0].start, lines[-1].end, min(line.confidence for line in lines)
        return [*lines, *(Evidence(statement, *whole) for statement in _word_counts(words))]

    def _segments(self, clip: Clip, language: str | None) -> tuple[list[Any], str]:
        segments, found = self.whisper.model.transcribe(
            clip.mono,
            language=language,
            vad_filter=True,
            beam_size=1,
            # Sampling would make runs differ, and carrying text on spreads a slip through a clip.
            temperature=0,
            condition_on_previous_text=False,
        )
        return [s for s in segments if _WORD.search(s.text) and _reliable(s)], found.language


def _reliable(segment: Any) -> bool:
    """Whisper's own signs of invention: it is unsure, or it loops."""
    return bool(segment.avg_logprob > -1.2 and segment.compression_ratio < 4)


def _word_counts(words: Sequence[str]) -> Iterator[str]:
    yield f'The first word said is "{words[0]}", and the last word is "{words[-1]}".'
    yield f"The number of words said is {len(words)}."
    for word, count in Counter(words).most_common(_REPEATS_TOLD):
        if count > 1:
            yield f'The word "{word}" is said {count} times.'


@dataclass(frozen=True)
class Language:
    whisper: Whisper
    name: str = "language"
    description: str = (
        "Which language is spoken? In which country or culture is it used? "
        "English, Spanish, French, German, Chinese, Japanese, Arabic or another language."
    )

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        spans = list(_stretches(voice_spans(clip)))
        if not spans:
            return []
        heard = [self.whisper.languages(clip.cut(span.start, span.end)) for span in spans]
        each = [_spoken(chances, span) for span, chances in zip(spans, heard, strict=True)]
        sure = [found for found in each if found.confidence >= _SURE_OF_A_SWITCH]
        if len({found.statement for found in sure}) > 1:
            runs = [list(run) for _, run in groupby(sure, key=lambda found: found.statement)]
            return [replace(run[0], end=run[-1].end) for run in runs]
        lengths = [span.seconds for span in spans]
        mean = {c: float(np.average([h[c] for h in heard], weights=lengths)) for c in heard[0]}
        return [_spoken(mean, Span(spans[0].start, spans[-1].end))]


def _spoken(chances: dict[str, float], span: Span) -> Evidence:
    from transformers.models.whisper.tokenization_whisper import LANGUAGES

    # Whisper lists its languages from the best known down. The rest are rivals only when heard.
    common = list(LANGUAGES)[:_COMMON_LANGUAGES]
    said = {
        f"The language spoken is {LANGUAGES[code].title()}.": chance
        for code, chance in chances.items()
        if code in common or chance >= 1 / len(chances)
    }
    return likeliest(said, span.start, span.end)


def _stretches(spans: Sequence[Span]) -> Iterator[Span]:
    """Speech in stretches that are long enough to tell a language by, and that fit the window."""
    joined: list[Span] = []
    for span in spans:
        if joined and joined[-1].seconds < _SHORTEST_STRETCH:
            span = Span(joined.pop().start, span.end)
        joined.append(span)
    for span in joined:
        edges = np.linspace(span.start, span.end, math.ceil(span.seconds / _WINDOW) + 1).tolist()
        yield from map(Span, edges, edges[1:])
