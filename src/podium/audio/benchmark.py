"""The questions, their answers, and what a good chain of reasoning says about each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field

from podium.files import InputError, Many, Problem, Problems, Row, Text, quote, read_records, some
from podium.files.names import stem

UNSPECIFIED = "unspecified"
ANSWER_KEYS = ("answer_prediction", "model_prediction", "model_output")
"""Where a submission has its answers. The last two are from scripts that score accuracy alone."""


@dataclass(frozen=True, slots=True)
class Criterion:
    """One line of a rubric."""

    name: str
    scoring_point: str
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """One question. A system may see only its audio, `question` and `choices`."""

    id: str
    question: str
    choices: tuple[str, ...]
    answer: str
    audio_path: str = ""
    modality: str = UNSPECIFIED
    category: str = UNSPECIFIED
    sub_category: str = UNSPECIFIED
    rationale: str = ""
    cues: tuple[str, ...] = ()
    rubric: tuple[Criterion, ...] = ()


@dataclass(frozen=True)
class Benchmark:
    """The items of a competition or of one phase, in order of id whatever order they came in."""

    name: str
    items: tuple[Item, ...]

    def __post_init__(self) -> None:
        if not self.items:
            raise InputError(f"the benchmark {self.name} has no items")
        object.__setattr__(self, "items", tuple(sorted(self.items, key=lambda item: item.id)))

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(item.id for item in self.items)

    def subset(self, ids: Iterable[str]) -> Self:
        """These items alone, such as a phase or a batch."""
        wanted = set(ids)
        if unknown := sorted(wanted.difference(self.ids)):
            raise InputError(f"the benchmark {self.name} has no item {some(map(quote, unknown))}")
        return type(self)(self.name, tuple(item for item in self.items if item.id in wanted))


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank")
    return text.strip()


Filled = Annotated[Text, AfterValidator(_filled)]
_Label = Annotated[Text | None, AfterValidator(lambda text: text and text.strip())]
_Texts = Annotated[
    Many[Text] | None, BeforeValidator(lambda v: v if isinstance(v, list | None) else [v])
]


class _CriterionRow(Row):
    name: _Label = None
    scoring_point: Filled
    note: _Label = None


class _QuestionRow(Row):
    id: Filled
    question: Text
    choices: Many[Text]
    audio_path: str | None = Field(
        default=None, validation_alias=AliasChoices("audio_path", "audio_id")
    )

    def item(self) -> Item:
        return Item(
            id=self.id,
            question=self.question,
            choices=tuple(choice.strip() for choice in self.choices),
            answer="",
            audio_path=self.audio_path or "",
        )

    def fault(self) -> str | None:
        return None if any(map(str.strip, self.choices)) else "it has no choices"


class _ItemRow(_QuestionRow):
    answer: Text
    modality: _Texts = Field(default=None, validation_alias=AliasChoices("modality", "task"))
    category: _Texts = None
    sub_category: _Texts = Field(
        default=None, validation_alias=AliasChoices("sub-category", "sub_category")
    )
    thinking: _Label = None
    cue: _Texts = None
    rubric: Many[_CriterionRow] | None = None

    def item(self) -> Item:
        return replace(
            super().item(),
            answer=self.answer.strip(),
            modality=_group(self.modality),
            category=_group(self.category),
            sub_category=_group(self.sub_category),
            rationale=self.thinking or "",
            cues=tuple(filter(None, self.cue or ())),
            rubric=tuple(
                Criterion(row.name or "", row.scoring_point, row.note or "")
                for row in self.rubric or ()
            ),
        )

    def fault(self) -> str | None:
        answer = self.answer.strip()
        if answer and answer in map(str.strip, self.choices):
            return None
        return f"the answer {quote(answer)} is none of its choices"


def _group(names: list[str] | None) -> str:
    """An item is in one group, so that a breakdown adds up. MMAU may give a list of names."""
    return ", ".join(sorted(set(filter(None, map(str.strip, names or ()))))) or UNSPECIFIED


def read_benchmark(path: str | Path) -> Benchmark:
    """Read MMAR's or MMAU's rows, or raise an InputError that lists every fault."""
    return Benchmark(stem(Path(path)), _read_items(Path(path), _ItemRow))


def read_questions(path: str | Path) -> tuple[Item, ...]:
    """The items in the file's order, without the answers, which a team's copy lacks."""
    return _read_items(Path(path), _QuestionRow)


def _read_items(path: Path, shape: type[_QuestionRow]) -> tuple[Item, ...]:
    items: list[Item] = []
    line_of: dict[str, int] = {}
    with Problems() as problems:
        for record in read_records(path, problems):
            if "choices" not in record.fields and not record.fields.keys().isdisjoint(ANSWER_KEYS):
                cause = "this is a submission's row; the benchmark comes first"
                raise InputError(Problem(cause, path, record.line))
            if (row := record.parse(shape, problems)) is None:
                continue
            item = row.item()
            if item.id in line_of:
                record.report(f"id {quote(item.id)} is also on line {line_of[item.id]}", problems)
            if fault := row.fault():
                record.report(f"item {quote(item.id)}: {fault}", problems)
            line_of.setdefault(item.id, record.line)
            items.append(item)
    if not items:
        raise InputError(Problem("has no items", path))
    return tuple(items)
