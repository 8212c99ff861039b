"""The competition's settings. Each default is the published rule."""

from decimal import Decimal
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from podium.files import read_settings


class Rules(BaseModel):
    """How submissions are checked and scored."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    chain_limit: int = Field(default=10_000, ge=1)
    """A chain of this many characters, or more, is refused."""

    criteria: int = Field(default=5, ge=1, le=100)
    """How many criteria a rubric has."""

    floor: Decimal = Field(default=Decimal("0.2"), ge=0, le=1, decimal_places=12)
    """The least that a correct answer scores."""

    runs: int = Field(default=5, ge=1, le=100)
    """How many times each chain is judged."""

    trimmed: int = Field(default=1, ge=0)
    """How many runs are dropped at the top, and as many at the bottom."""

    protocol: Literal["rules", "official"] = "rules"
    """`official` follows the organisers' scripts: their answer rule, trimming by item, no floor."""

    seed: int = 0
    """The competition's own seed, for the runs that are drawn from probabilities."""

    attempts: int = Field(default=3, ge=1, le=100)
    """How many times a call to the judge may fail before the evaluation does."""

    @model_validator(mode="after")
    def _keeps_a_run(self) -> Self:
        if self.runs <= 2 * self.trimmed:
            raise ValueError(
                f"`trimmed` drops {self.trimmed} at each end, which leaves none of {self.runs} runs"
            )
        return self


PUBLISHED = Rules()


def read_rules(path: Path | None, **overrides: object) -> Rules:
    """The published rules, changed by a TOML file and then by each override that is not None."""
    rules = PUBLISHED if path is None else read_settings(path, Rules)
    return rules.model_copy(update={k: v for k, v in overrides.items() if v is not None})
