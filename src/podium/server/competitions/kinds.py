"""What the site asks of every kind of competition. `protocols` has what only some do."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar, cast

import tomli_w
from pydantic import BaseModel

from podium.ranking import Contender
from podium.server.competitions import registry
from podium.server.competitions.definition import Definition, KindSettings, PhaseTable
from podium.server.competitions.models import Edition, Phase
from podium.server.web.refusals import Refusal


class Column(NamedTuple):
    """A `secret` column is shown only once the questions are public."""

    key: str
    title: str
    format: Literal["score", "share", "points", "size"] = "score"
    secret: bool = False


class Board(NamedTuple):
    """A board whose scores are an `estimate` says so, and gives no awards."""

    slug: str
    title: str
    score_title: str
    columns: Sequence[Column] = ()
    estimate: bool = False


@dataclass(frozen=True)
class Outcome:
    """A submission's result: its place on each board that it fits, by the board's slug."""

    boards: Mapping[str, Contender]
    columns: Mapping[str, Fraction | int | None]
    details: Any = None
    """For `Adjudicated.save_cases`."""

    @cached_property
    def json_columns(self) -> dict[str, float | None]:
        columns = self.columns.items()
        return {key: float(each) if isinstance(each, Fraction) else each for key, each in columns}


@dataclass(frozen=True)
class QuestionHashes:
    """A phase's questions, by the hashes that an Edition keeps."""

    fingerprints: list[str]
    subjects: list[str]
    warnings: Sequence[str] = ()
    incomplete: str = ""
    """Why to refuse them, if files are missing. A site that already has them so only warns."""


class Submitted(Protocol):
    """What a kind may read of a submission. `entry` and `record` are names in the storage."""

    pk: Any
    name: str
    entry: str
    record: str
    warnings: Any


S = TypeVar("S", bound=KindSettings)
P = TypeVar("P", bound=PhaseTable)


class Kind(ABC, Generic[S, P]):
    """A kind's package has one of these as `KIND`, in its module `kind`."""

    settings_type: type[S]
    phase_type: type[P]
    suffixes: ClassVar[tuple[str, ...]]
    """How an entry's file name may end, the longer endings first."""
    unscored_settings: ClassVar[tuple[str, ...]] = ()
    """The settings that can change without outdating a score."""

    @property
    def file_type(self) -> type[Definition[P]]:
        """The whole of a competition file."""
        bases = (Definition.__class_getitem__(self.phase_type), self.settings_type)
        return type("CompetitionFile", cast(Any, bases), {"__module__": __name__})

    @abstractmethod
    def prepare(
        self, settings: S, phase: P, base: Path, key: Path, handouts: Path
    ) -> QuestionHashes:
        """Read a phase's questions from `base`, and write its key and what teams may download."""

    @abstractmethod
    def instructions(self, edition: Edition) -> str:
        """How to make an entry, as plain text."""

    @abstractmethod
    def boards(self, edition: Edition) -> Sequence[Board]: ...

    def division_board(self, edition: Edition) -> Board | None:
        """The ranking that names each division's best, if any. It need not be among `boards`."""
        return None

    @abstractmethod
    def validate(self, edition: Edition, entry: Path) -> Sequence[str]:
        """Check an upload and give its warnings. Neither they nor errors may tell of an answer."""

    @abstractmethod
    def score(self, phase: Phase, submission: Submitted) -> Outcome:
        """Score a submission, quickly and with no model or sandbox."""

    @abstractmethod
    def export(self, phase: Phase, entries: Mapping[str, Submitted], folder: Path) -> str:
        """Add the entries to a copy of the key, and give the shell command that ranks them."""


def kind_named(name: str) -> Kind[Any, Any]:
    if name not in (packages := registry.packages()):
        raise Refusal(f"the package for {name} competitions is not installed", status=503)
    return cast(Kind[Any, Any], import_module(f"{packages[name]}.kind").KIND)


def kind_of(phase: Phase) -> Kind[Any, Any]:
    return kind_named(phase.competition.kind)


def write_settings(path: Path, settings: BaseModel) -> None:
    table = settings.model_dump(mode="json", exclude_none=True)
    path.write_text(tomli_w.dumps(table), encoding="utf-8")


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
