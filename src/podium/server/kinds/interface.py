"""What the site asks of a kind of competition."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import tomli_w
from pydantic import BaseModel

from podium.quizbowl import Adjudication
from podium.quizbowl.referee import Call
from podium.ranking import Contender
from podium.server.competitions.definition import Definition, PhaseTable
from podium.server.jobs.lease import Lease
from podium.server.models import Edition, Submission


class Column(NamedTuple):
    """A `secret` column is shown only once the questions are public."""

    key: str
    title: str
    format: Literal["score", "share", "points", "size"] = "score"
    secret: bool = False


class Board(NamedTuple):
    """`division_awards` marks the board on which each division's best is named."""

    slug: str
    title: str
    score_title: str
    division_awards: bool = False


@dataclass(frozen=True)
class Outcome:
    """A submission's result: its place on each board that it fits, by the board's slug."""

    boards: Mapping[str, Contender]
    columns: Mapping[str, Fraction | int | None]
    stakes: Sequence[tuple[Call, Fraction]] = ()


@dataclass(frozen=True)
class Contents:
    """A phase's questions, by the hashes that an Edition keeps."""

    fingerprints: list[str]
    subjects: list[str]
    warnings: Sequence[str] = ()


S = TypeVar("S", bound=BaseModel)
P = TypeVar("P", bound=PhaseTable)


class Kind(ABC, Generic[S, P]):
    """`S` is its settings, which an edition keeps, and `P` its table for a phase."""

    settings_type: type[S]
    definition_type: type[Definition[P]]
    """The whole competition file: a Definition that is also an `S`."""
    suffixes: ClassVar[tuple[str, ...]]
    """How an entry's file name may end, the longer endings first."""
    scored_by: ClassVar[tuple[str, ...]] = ("scoring",)
    """The settings whose change outdates a score."""
    runs_programs: ClassVar[bool] = False
    """Whether entries are programs, which get a trial and need a sandbox."""
    adjudicated: ClassVar[bool] = False
    playable: ClassVar[bool] = False
    """Whether people can play its questions in a room, beside the entries' runs."""

    def settings(self, edition: Edition) -> S:
        return self.settings_type.model_validate(edition.settings)

    def located(self, settings: S, base: Path) -> S:
        """The settings with their paths made absolute, and checked."""
        return settings

    @abstractmethod
    def prepare(self, settings: S, phase: P, base: Path, key: Path, handouts: Path) -> Contents:
        """Check a phase's questions, and write them to two folders."""

    @abstractmethod
    def instructions(self, edition: Edition) -> str:
        """How to make an entry, as plain text."""

    @abstractmethod
    def boards(self, edition: Edition) -> Sequence[Board]: ...

    @abstractmethod
    def columns(self, edition: Edition) -> Sequence[Column]: ...

    @abstractmethod
    def validate(self, edition: Edition, entry: Path) -> Sequence[str]:
        """Check an upload without running it. Neither warnings nor errors may tell of an answer."""

    def obstacle(self) -> str | None:
        """Why this machine cannot evaluate entries, if it cannot."""
        return None

    def try_out(self, lease: Lease, edition: Edition) -> str | None:
        """Start a program on a public question, and say why it failed, if it did."""
        return None

    @abstractmethod
    def evaluate(self, lease: Lease, edition: Edition) -> Generator[float]:
        """Do the slow work that is still to do, and yield the share done after each batch."""

    @abstractmethod
    def score(
        self, submission: Submission, edition: Edition, decided: Sequence[Adjudication]
    ) -> Outcome:
        """Score an evaluated submission, quickly and with no model or sandbox."""

    @abstractmethod
    def report(
        self, submission: Submission, edition: Edition, decided: Sequence[Adjudication], path: Path
    ) -> None:
        """Write its full report, answers included."""

    @abstractmethod
    def export(
        self,
        entries: Mapping[str, Submission],
        edition: Edition,
        decided: Sequence[Adjudication],
        folder: Path,
    ) -> str:
        """Add the entries to a copy of the key, and give the shell command that ranks them."""

    def asked(self, edition: Edition, qid: str, part: int) -> tuple[str, str] | None:
        """A question's text and its answer line, for those who adjudicate."""
        return None


def write_settings(path: Path, settings: BaseModel) -> None:
    table = settings.model_dump(mode="json", exclude_none=True)
    path.write_text(tomli_w.dumps(table), encoding="utf-8")


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
