"""Tools made of a trained head on Whisper's encoder: what makes a sound, and traits of a voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.special import log_softmax, softmax

from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, likeliest
from podium.listeners.heads.encoder import Encoder, Floats, Segment, loudness_weights, pooled
from podium.listeners.heads.store import SOUNDS, SPEECH, Head

_SWITCH = 7.0
"""What a change of sound without a pause must gain, in log-chance."""

_UNKNOWN = "The sound is none of those that this tool knows."
_SURE_OF_A_CHANGE = 0.75

SOUNDS_DESCRIPTION = (
    "What is making the sound? Which animal, machine, object or natural event can be heard? "
    "The animal in the recording: its kind, body, food, behaviour and relatives. "
    "In what order are the sounds heard, and which comes first, next or last?"
)


def made_by(label: str) -> str:
    return f"The sound is made by {_noun(label)}."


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
        said = ["The sound is speech." if n == SPEECH else made_by(n) for n in self.head.labels]
        parts = [part for whole in self.encoder.segments(clip) for part in self._split(whole)]
        heard = [_evidence(self.head, [*said, _UNKNOWN], run) for run in _runs(self.head, parts)]
        kinds = {found.statement for found in heard}
        if len(kinds) < 2 or _UNKNOWN in kinds:
            return heard
        whole = heard[0].start, heard[-1].end, min(found.confidence for found in heard)
        return [*heard, Evidence(f"There are {len(kinds)} different kinds of sound.", *whole)]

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
        labels = ", ".join(self.head.labels)
        return f"What is the speaker's {self.name}? Whether the voice is {labels}."

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        said = [f"The speaker's {self.name} is {label}." for label in self.head.labels]
        said.append(f"The speaker's {self.name} is none of those that this tool knows.")
        voiced = [p for p in self.encoder.segments(clip) if _class(self.head, [p]) < len(said) - 1]
        if not voiced:
            return []
        each = [_evidence(self.head, said, run) for run in _runs(self.head, voiced)]
        if len(each) > 1 and all(found.confidence >= _SURE_OF_A_CHANGE for found in each):
            return each
        return [_evidence(self.head, said, voiced)]


def _class(head: Head, segments: Sequence[Segment]) -> int:
    return int(head.logits(pooled(segments)).argmax())


def _runs(head: Head, parts: Sequence[Segment]) -> list[list[Segment]]:
    return [list(run) for _, run in groupby(parts, key=lambda part: _class(head, [part]))]


def _evidence(head: Head, statements: Sequence[str], run: Sequence[Segment]) -> Evidence:
    chances = softmax(head.logits(pooled(run)).astype(float)).tolist()
    start, end = float(run[0].edges[0]), float(run[-1].edges[-1])
    return likeliest(dict(zip(statements, chances, strict=True)), start, end)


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
