"""Reading what a player learns from: tossups, bonuses and encyclopedia articles."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from podium.files import InputError, Problem, Problems, Record, Row, Text, some
from podium.files.problems import summarised
from podium.quizbowl.packets import FileReader, file_readers
from podium.quizbowl.question_files import loose_files, question_files
from podium.quizbowl.questions import Answer, Tossup

_TRAINING_FILES = ("train-", "knowledge")
_OF_A_QUESTION = ("question", "answer", "leadin", "parts")
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Origin:
    tournament: str | None = None
    year: int | None = None
    level: str | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """A tossup, a bonus or an article: one text for each answer. Only a bonus has a lead-in."""

    texts: tuple[str, ...]
    answers: tuple[Answer, ...]
    origin: Origin
    leadin: str | None = None
    article: bool = False

    @property
    def tossup(self) -> bool:
        return self.leadin is None and not self.article


class _Sourced(Row):
    tournament: Text | None = None
    year: Annotated[int | None, BeforeValidator(lambda year: year or None)] = None
    level: Text | None = None


class _Article(Row):
    title: Text
    text: str


def training_files(path: Path) -> list[Path]:
    """Of a folder, its `train-*` and `knowledge*` files if it has any, so that dev stays out."""
    return _named_for_training(path) or question_files(path)


def read_items(paths: Iterable[Path]) -> list[Item]:
    paths = list(paths)
    chosen = [each for path in paths for each in _named_for_training(path) or [path]]
    items: list[Item] = []
    warnings: list[Problem] = []
    with Problems() as problems:
        for reader in file_readers(chosen, problems, warnings):
            for record in reader.records():
                items.extend(_item(record, reader, problems))
    for warning in summarised(warnings):
        _log.warning("%s", warning)
    if not items:
        raise InputError(Problem("holds no questions or articles", some(paths)))
    return items


def _named_for_training(path: Path) -> list[Path]:
    found = loose_files(path) if path.is_dir() else []
    return [file for file in found if file.name.lower().startswith(_TRAINING_FILES)]


def _item(record: Record, reader: FileReader, problems: Problems) -> Iterator[Item]:
    if "title" in record.fields and not any(
        key.startswith(_OF_A_QUESTION) for key in record.fields
    ):
        if article := record.parse(_Article, problems):
            yield Item((article.text,), (Answer(article.title),), Origin(), article=True)
        return
    if not (row := reader.row(record)) or not (source := row.record.parse(_Sourced, problems)):
        return
    question = row.question
    origin = Origin(source.tournament or None, source.year, source.level)
    if isinstance(question, Tossup):
        yield Item((question.text,), (question.answer,), origin)
    else:
        texts, answers = zip(*((part.text, part.answer) for part in question.parts), strict=True)
        yield Item(texts, answers, origin, question.leadin)
