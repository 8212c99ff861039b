"""Labelled clips, from a file in the benchmark's schema. Questions and choices are never read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from podium.audio.benchmark import Filled
from podium.files import InputError, Problem, Problems, Row, Text, quote, read_records
from podium.listeners.heads.store import SOUNDS, SPEECH

_TOOLS_OF_THEIR_OWN = ("language",)
_NAME = re.compile(r"\w[\w -]{0,39}")
_LONGEST_LABEL = 80


@dataclass(frozen=True)
class Lesson:
    """One recording, and its label for each head that it teaches."""

    path: Path
    labels: dict[str, str]
    source: str | None


class _LessonRow(Row):
    audio_path: Filled
    label: Filled
    modality: Text | None = None
    category: Text | None = None
    source: Text | None = None


def read_lessons(path: Path) -> list[Lesson]:
    """Speech teaches a head named for its `category`, and everything else the head of sounds."""
    lessons: dict[Path, Lesson] = {}
    spellings: dict[str, str] = {}
    with Problems() as problems:
        for record in read_records(path, problems):
            if not (row := record.parse(_LessonRow, problems)):
                continue
            audio = path.parent / row.audio_path.replace("\\", "/")
            lesson = lessons.setdefault(audio, Lesson(audio, {}, row.source))
            try:
                taught = _taught(row)
            except ValueError as error:
                record.report(str(error), problems)
                continue
            for head, spelt in taught.items():
                label = spellings.setdefault(spelt.casefold(), spelt)
                if (before := lesson.labels.setdefault(head, label)) != label:
                    cause = f"the clip is labelled {quote(label)} here, and {quote(before)} above"
                    record.report(cause, problems)
    if not lessons:
        raise InputError(Problem("has no labelled clips", path))
    fuller = _fuller({lesson.labels[SOUNDS] for lesson in lessons.values()} - {SPEECH})
    for lesson in lessons.values():
        lesson.labels[SOUNDS] = fuller.get(lesson.labels[SOUNDS], lesson.labels[SOUNDS])
    return list(lessons.values())


def _taught(row: _LessonRow) -> dict[str, str]:
    label = " ".join(row.label.split())
    if len(label) > _LONGEST_LABEL:
        raise ValueError(f"`label` is over the limit of {_LONGEST_LABEL} characters")
    if normalize("NFKC", row.modality or "").strip().rstrip(".").casefold() != SPEECH:
        return {SOUNDS: label}
    trait = " ".join((row.category or "").casefold().split())
    if not _NAME.fullmatch(trait) or trait == SOUNDS:
        raise ValueError("speech needs a `category` that names a trait, such as `Emotion`")
    return {SOUNDS: SPEECH} if trait in _TOOLS_OF_THEIR_OWN else {SOUNDS: SPEECH, trait: label}


def _fuller(labels: Iterable[str]) -> dict[str, str]:
    """Two sources may call one sound `dog` and `A dog barking`. A label inside just one other
    joins it, unless that one only narrows it down, as `electric guitar` does `guitar`."""
    every, joined = sorted(labels), {}
    for label in every:
        doing = re.compile(rf"(an? )?{re.escape(label)} \w+ing", re.I)
        if len(longer := list(filter(doing.fullmatch, every))) == 1:
            joined[label] = longer[0]
    return joined
