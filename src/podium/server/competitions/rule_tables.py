"""A phase's rules as teams may read them, and the way to its score on a laptop."""

import json
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Protocol, runtime_checkable

from pydantic_core import to_jsonable_python

from podium.server.competitions.kinds import Submitted, kind_of
from podium.server.competitions.models import Edition, Phase


class RuleTable(NamedTuple):
    """The first cell of a row is its heading. Text in backticks is shown as code."""

    title: str
    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()
    note: str = ""


@runtime_checkable
class StatesRules(Protocol):
    def rule_tables(self, edition: Edition) -> Sequence[RuleTable]:
        """The settings in words. They are public, so they name no server, key or folder."""


@dataclass(frozen=True)
class Recipe:
    """Commands to run in a folder with `key.zip` and these files, each given by what writes it."""

    commands: Sequence[Sequence[str]]
    files: Mapping[str, Callable[[Path], object]]
    note: str = ""

    @property
    def script(self) -> str:
        return "\n".join(map(shlex.join, self.commands))


@runtime_checkable
class ScoresLocally(Protocol):
    def recipe_for_phase(self, phase: Phase) -> Recipe:
        """How to score an entry before submitting it. Anyone may have its files, at any time."""

    def recipe_for_submission(self, phase: Phase, submission: Submitted) -> Recipe:
        """How to get a submission's score again. Its team has this once verdicts are public."""


def scoring_of(phase: Phase) -> dict[str, Any]:
    """Every setting under `[scoring]`, defaults included, as JSON."""
    settings = kind_of(phase).settings_type.of(phase.edition).model_dump(by_alias=True)
    found: dict[str, Any] = json.loads(json.dumps(settings.get("scoring", {}), default=_as_json))
    return found


def rule_tables(phase: Phase) -> Sequence[RuleTable]:
    if isinstance(kind := kind_of(phase), StatesRules):
        return kind.rule_tables(phase.edition)
    rows = [(f"`{name}`", json.dumps(value)) for name, value in scoring_of(phase).items()]
    return [RuleTable("Scoring", rows)] if rows else []


def _as_json(value: object) -> Any:
    if isinstance(value, PurePath):
        return value.name
    return float(value) if isinstance(value, Decimal) else to_jsonable_python(value)
