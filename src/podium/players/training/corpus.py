"""Reading what a player learns from: tossups, bonuses and encyclopedia articles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from podium.files import InputError, Problem, Problems, Record, Row, Text, read_records, some
from podium.files.folders import json_files
from podium.quizbowl.packet_rows import BonusRow, PacketError, TossupRow, row_type
from podium.quizbowl.packets import question_files
from podium.quizbowl.questions import Answer, Tossup

_TRAINING_FILES = ("train-", "knowledge")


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
    year: int | None = None
    level: Text | None = None


class _Article(Row):
    title: Text
    text: str


def training_files(path: Path) -> list[Path]:
    """Of a folder, its `train-*` and `knowledge*` files if it has any, so that dev stays out."""
    found = json_files(path) if path.is_dir() else []
    return [f for f in found if f.name.lower().startswith(_TRAINING_FILES)] or question_files(path)


def read_items(paths: Iterable[Path]) -> list[Item]:
    paths = list(paths)
    files: dict[Path, Path] = {}
    items: list[Item] = []
    with Problems() as problems:
        for path in paths:
            with problems.gather():
                files.update((file.resolve(), file) for file in training_files(path))
        for file in files.values():
            with problems.gather():
                for record in read_records(file, problems):
                    items.extend(_item(record, problems))
    if not items:
        raise InputError(Problem("holds no questions or articles", some(paths)))
    return items


def _item(record: Record, problems: Problems) -> Iterator[Item]:
    fields = record.fields
    if "title" in fields and "question" not in fields and row_type(fields) is TossupRow:
        if article := record.parse(_Article, problems):
            yield Item((article.text,), (Answer(article.title),), Origin(), article=True)
        return
    # Training needs no ids, and an empty year is a spreadsheet's way to give none.
    tidied = {**fields, "qid": f"on line {record.line}", "year": fields.get("year") or None}
    record = Record(record.file, record.line, tidied)
    row: TossupRow | BonusRow | None = record.parse(row_type(fields), problems)
    source = record.parse(_Sourced, problems)
    if row is None or source is None:
        return
    try:
        question = row.to_question(Path())
    except PacketError as error:
        record.report(str(error).replace(f" {row.qid}", ""), problems)
        return
    origin = Origin(source.tournament or None, source.year, source.level)
    if isinstance(question, Tossup):
        yield Item((question.text,), (question.answer,), origin)
    else:
        texts, answers = zip(*((part.text, part.answer) for part in question.parts), strict=True)
        yield Item(texts, answers, origin, question.leadin)
