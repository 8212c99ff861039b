"""What quiz bowl adds to a competition file."""

from pathlib import Path

from pydantic import Field

from podium import arena, quizbowl
from podium.server.competitions.definition import KindSettings, PhaseTable


class Settings(KindSettings):
    scoring: quizbowl.Rules = quizbowl.Rules()
    limits: arena.Limits = arena.Limits()
    runtimes: dict[str, Path] = {}  # noqa: RUF012 (pydantic copies defaults)
    base_models: dict[str, Path] = {}  # noqa: RUF012


class QuizBowlPhase(PhaseTable):
    questions: list[Path] = Field(min_length=1)
