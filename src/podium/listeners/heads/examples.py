"""Training examples: labelled clips in the benchmark's schema. No question or choice is read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from podium.audio.benchmark import Filled
from podium.files import InputError, Problem, Problems, Row, Text, quote, read_records
from podium.listeners.heads.store import SOUNDS, SPEECH

_LEFT_TO_WHISPER = ("language",)
_NAME = re.compile(r"\w[\w -]{0,39}")
_LONGEST_LABEL = 80


@dataclass(frozen=True)
class Example:
    """One recording, and its label for each head that it teaches."""

    path: Path
    labels: dict[str, str]
    source: str | None


class _ExampleRow(Row):
    audio_path: Filled
    label: Filled
    modality: Text | None = None
    category: Text | None = None
    source: Text | None = None


def read_examples(path: Path) -> list[Example]:
    """Speech teaches a head named for its `category`, and everything else the head of sounds."""
    examples: dict[Path, Example] = {}
    spellings: dict[str, str] = {}
    with Problems() as problems:
        for record in read_records(path, problems):
            if not (row := record.parse(_ExampleRow, problems)):
                continue
            audio = path.parent / row.audio_path.replace("\\", "/")
            example = examples.setdefault(audio, Example(audio, {}, row.source))
            try:
                labelled = _labels_of(row)
            except ValueError as error:
                record.report(str(error), problems)
                continue
            for head, spelt in labelled.items():
                label = spellings.setdefault(spelt.casefold(), spelt)
                if (before := example.labels.setdefault(head, label)) != label:
                    cause = f"the clip is labelled {quote(label)} here, and {quote(before)} above"
                    record.report(cause, problems)
    if not examples:
        raise InputError(Problem("has no labelled clips", path))
    synonyms = _synonyms({example.labels[SOUNDS] for example in examples.values()} - {SPEECH})
    for example in examples.values():
        example.labels[SOUNDS] = synonyms.get(example.labels[SOUNDS], example.labels[SOUNDS])
    return list(examples.values())


def _labels_of(row: _ExampleRow) -> dict[str, str]:
    label = " ".join(row.label.split())
    if len(label) > _LONGEST_LABEL:
        raise ValueError(f"`label` is over the limit of {_LONGEST_LABEL} characters")
    if normalize("NFKC", row.modality or "").strip().rstrip(".").casefold() != SPEECH:
        return {SOUNDS: label}
    trait = " ".join((row.category or "").casefold().split())
    if not _NAME.fullmatch(trait) or trait == SOUNDS:
        raise ValueError("speech needs a `category` that names a trait, such as `Emotion`")
    return {SOUNDS: SPEECH} if trait in _LEFT_TO_WHISPER else {SOUNDS: SPEECH, trait: label}


def _synonyms(labels: Iterable[str]) -> dict[str, str]:
    """Two sources may call one sound `dog` and `A dog barking`. A label inside just one other
    joins it, unless that one only narrows it down, as `electric guitar` does `guitar`."""
    every, joined = sorted(labels), {}
    for label in every:
        doing = re.compile(rf"(an? )?{re.escape(label)} \w+ing", re.I)
        if len(longer := list(filter(doing.fullmatch, every))) == 1:
            joined[label] = longer[0]
    return joined
