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

from podium.listeners.analysis.frames import Span, per_clip
from podium.listeners.analysis.speech import voice_spans
from podium.listeners.clips import Clip
from podium.listeners.evidence import Category, Evidence, Quantity, Speech
from podium.listeners.heads.encoder import whisper_checkpoint
from podium.models import int8_folder

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_SHORTEST_STRETCH = 5.0
_WINDOW = 30.0
_ENOUGH_TO_TELL = 8.0
"""The seconds of each stretch that its language is told from."""
_SURE_OF_A_SWITCH = 0.8
_REPEATS_TOLD = 4
_COMMON_LANGUAGES = 20


class Whisper:
    """One model for both tools, loaded when either first hears speech."""

    def __init__(self, source: str) -> None:
        self._checkpoint = whisper_checkpoint(source)
        self.stretches = per_clip(self._stretches)

    @cached_property
    def model(self) -> Any:
        from faster_whisper import WhisperModel

        folder = int8_folder(self._checkpoint, copy=("tokenizer.json", "preprocessor_config.json"))
        # Left to choose, it takes any GPU, even one that has no CUDA libraries to run it.
        return WhisperModel(folder, device="cpu", compute_type="int8")

    def _stretches(self, clip: Clip) -> list[tuple[Span, dict[str, float]]]:
        """Each stretch of speech, with the chance of each language."""
        return [(span, self._languages(clip, span)) for span in _stretches(voice_spans(clip))]

    def _languages(self, clip: Clip, span: Span) -> dict[str, float]:
        """The chance of each language, by its code."""
        if not self.model.model.is_multilingual:
            return {"en": 1.0}
        # Unpadded, a short clip costs a fraction of the window.
        end = min(span.end, span.start + _ENOUGH_TO_TELL)
        mel = self.model.feature_extractor(clip.cut(span.start, end).mono)
        found = self.model.model.detect_language(self.model.encode(mel))[0]
        return {token.strip("<|>"): chance for token, chance in found}


@dataclass(frozen=True)
class Transcript:
    whisper: Whisper
    name: str = "transcript"
    description: str = "Writes down what the speaker says: the words that are spoken or sung."
    costly = True

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        if not (heard := self.whisper.stretches(clip)):
            return []
        # Told the language, Whisper encodes the clip once and not twice.
        chances = _mean(heard)
        said = self._segments(clip, language := max(chances, key=chances.__getitem__))
        # A strong accent or a synthetic voice can pass for a language in which it makes no sense.
        if not said and language != "en":
            said = self._segments(clip, "en")
        lines = [
            Evidence.of(
                Speech(segment.text.strip()),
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
        return [*lines, *(Evidence.of(count, *whole) for count in _word_counts(words))]

    def _segments(self, clip: Clip, language: str) -> list[Any]:
        segments, _ = self.whisper.model.transcribe(
            clip.mono,
            language=language,
            vad_filter=True,
            beam_size=1,
            # Sampling would make runs differ, and carrying text on spreads a slip through a clip.
            temperature=0,
            condition_on_previous_text=False,
        )
        return [s for s in segments if _WORD.search(s.text) and _reliable(s)]


def _reliable(segment: Any) -> bool:
    """Whisper's own signs of invention: it is unsure, or it loops."""
    return bool(segment.avg_logprob > -1.2 and segment.compression_ratio < 4)


def _word_counts(words: Sequence[str]) -> Iterator[Quantity]:
    yield Quantity("the number of words said", len(words))
    for word, count in Counter(words).most_common(_REPEATS_TOLD):
        if count > 1:
            yield Quantity(f'the number of times that "{word}" is said', count)


@dataclass(frozen=True)
class Language:
    whisper: Whisper
    name: str = "language"
    description: str = "Identifies the language that is spoken, and where it changes."

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        if not (heard := self.whisper.stretches(clip)):
            return []
        each = [_spoken(chances, span) for span, chances in heard]
        sure = [found for found in each if found.confidence >= _SURE_OF_A_SWITCH]
        if len({found.statement for found in sure}) > 1:
            runs = [list(run) for _, run in groupby(sure, key=lambda found: found.statement)]
            return [replace(run[0], end=run[-1].end) for run in runs]
        return [_spoken(_mean(heard), Span(heard[0][0].start, heard[-1][0].end))]


def _mean(heard: Sequence[tuple[Span, dict[str, float]]]) -> dict[str, float]:
    seconds = sum(span.seconds for span, _ in heard)
    return {c: sum(span.seconds * own[c] for span, own in heard) / seconds for c in heard[0][1]}


def _spoken(chances: dict[str, float], span: Span) -> Evidence:
    from transformers.models.whisper.tokenization_whisper import LANGUAGES

    # Whisper lists its languages from the best known down. The rest are rivals only when heard.
    common = list(LANGUAGES)[:_COMMON_LANGUAGES]
    said = {
        LANGUAGES[code].title(): chance
        for code, chance in chances.items()
        if code in common or chance >= 1 / len(chances)
    }
    return Evidence.of(Category("the language spoken is", said), span.start, span.end)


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
