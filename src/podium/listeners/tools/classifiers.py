"""Tools made of a trained head on Whisper's encoder: what makes a sound, and traits of a voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.special import log_softmax, softmax

from podium.listeners.clips import Clip
from podium.listeners.evidence import Category, Evidence, Quantity
from podium.listeners.heads.encoder import Encoder, Floats, Segment, loudness_weights, pooled
from podium.listeners.heads.store import SOUNDS, SPEECH, Head

_SWITCH = 7.0
"""What a change of sound without a pause must gain, in log-chance."""

_UNKNOWN = "none of those that this tool knows"
NO_SOURCE = (SPEECH, _UNKNOWN)
"""The labels from which nothing follows about what made a sound."""

_SURE_OF_A_CHANGE = 0.75

SOUNDS_DESCRIPTION = "Names the source of each sound, such as an animal, a machine or the weather."
MADE_BY = "the sound is made by"


def _noun(label: str) -> str:
    """`A dog barking` and `Sea waves` are whole phrases, and `cat` wants an article."""
    if label[0].isupper():
        return label[0].lower() + label[1:] if label[1:] == label[1:].lower() else label
    if label.endswith("ing") or label.split()[0] in ("a", "an", "the"):
        return label
    return f"{'an' if label[0] in 'aeiou' else 'a'} {label}"


@dataclass(frozen=True)
class Sounds:
    encoder: Encoder
    head: Head
    name = SOUNDS

    @property
    def description(self) -> str:
        known = ", ".join(label.lower() for label in self.head.labels if label != SPEECH)
        return f"{SOUNDS_DESCRIPTION} It knows {known or SPEECH}."

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        labels = [*(n if n == SPEECH else _noun(n) for n in self.head.labels), _UNKNOWN]
        parts = [part for whole in self.encoder.segments(clip) for part in self._split(whole)]
        heard = [_evidence(self.head, MADE_BY, labels, run) for run in _runs(self.head, parts)]
        return [*heard, *_summary(heard)]

    def _split(self, segment: Segment) -> Iterator[Segment]:
        """Where one sound gives way to another."""
        scores = log_softmax(self.head.logits(segment.states), axis=1)
        path = _best_path(scores * np.sqrt(loudness_weights(segment.levels))[:, None])
        start = 0
        for _, steps in groupby(path):
            end = start + len(list(steps))
            yield segment.part(start, end)
            start = end


@dataclass(frozen=True)
class VoiceTrait:
    encoder: Encoder
    head: Head

    @property
    def name(self) -> str:
        return self.head.name

    @property
    def description(self) -> str:
        return f"Classifies the speaker's {self.name}, from the sound of the voice."

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        lead, labels = f"the speaker's {self.name} is", self.head.labels
        voiced = [p for p in self.encoder.segments(clip) if _class(self.head, [p]) < len(labels)]
        if not voiced:
            return []
        each = [_evidence(self.head, lead, labels, run) for run in _runs(self.head, voiced)]
        if len(each) > 1 and all(found.confidence >= _SURE_OF_A_CHANGE for found in each):
            return each
        return [_evidence(self.head, lead, labels, voiced)]


def _class(head: Head, segments: Sequence[Segment]) -> int:
    return int(head.logits(pooled(segments)).argmax())


def _runs(head: Head, parts: Sequence[Segment]) -> list[list[Segment]]:
    return [list(run) for _, run in groupby(parts, key=lambda part: _class(head, [part]))]


def _evidence(head: Head, lead: str, labels: Sequence[str], run: Sequence[Segment]) -> Evidence:
    chances = softmax(head.logits(pooled(run)).astype(float)).tolist()
    start, end = float(run[0].edges[0]), float(run[-1].edges[-1])
    named = dict(zip(labels, chances, strict=False))
    return Evidence.of(Category(lead, named), start, end)


def _summary(heard: Sequence[Evidence]) -> Iterator[Evidence]:
    """How many kinds of sound there are, and when each is first heard."""
    firsts = {e.value.label: e for e in reversed(heard) if isinstance(e.value, Category)}
    if len(firsts) > 1 and _UNKNOWN not in firsts:
        whole = heard[0].start, heard[-1].end, min(found.confidence for found in heard)
        yield Evidence.of(Quantity("the number of different kinds of sound", len(firsts)), *whole)
        for label, found in firsts.items():
            time = Quantity(f"the time at which {label} is first heard", found.start, "seconds")
            yield Evidence.of(time, found.start, found.end, found.confidence)


def _best_path(scores: Floats) -> list[int]:
    """Viterbi's path through steps × classes, where every switch costs the same."""
    totals, origins = scores[0], []
    for step in scores[1:]:
        stays = totals >= totals.max() - _SWITCH
        origins.append(np.where(stays, np.arange(len(totals)), totals.argmax()))
        totals = np.maximum(totals, totals.max() - _SWITCH) + step
    path = [int(totals.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]
