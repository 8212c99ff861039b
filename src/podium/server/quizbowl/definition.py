"""What quiz bowl adds to a competition file."""

from pathlib import Path

from pydantic import Field

from podium import quizbowl
from podium.arena.limits import LimitsByClass
from podium.arena.served.settings import ServedModels
from podium.quizbowl.human_rules import HumanRules
from podium.server.competitions.definition import KindSettings, PhaseTable


class Settings(KindSettings):
    scoring: quizbowl.Rules = quizbowl.Rules()
    human_rules: HumanRules = HumanRules()
    limits: LimitsByClass = LimitsByClass()
    runtimes: dict[str, Path] = {}  # noqa: RUF012 (pydantic copies defaults)
    base_models: dict[str, Path] = {}  # noqa: RUF012
    served_models: ServedModels = {}  # noqa: RUF012
    """Teams may learn their names and sizes, and nothing else."""


class QuizBowlPhase(PhaseTable):
    questions: list[Path] = Field(min_length=1)
    allow_missing_pictures: bool = False
