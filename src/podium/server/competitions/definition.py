"""The tables that every competition file has. Each kind of competition adds its own settings."""

from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from podium.server.competitions.models import Edition


def _in_utc(moment: datetime) -> datetime:
    if moment.tzinfo is None:
        raise ValueError("needs a time and its zone, as in 2026-01-29T23:59:59Z")
    if not 2000 <= moment.year < 3000:
        raise ValueError("must be in a year from 2000 to 2999")
    return moment.astimezone(UTC).replace(microsecond=0)


Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,49}$")]
Title = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]
Prose = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class KindSettings(Table):
    """The tables that a kind adds to the file. Each edition of a phase keeps a copy."""

    @classmethod
    def of(cls, edition: Edition) -> Self:
        return cls.model_validate(edition.settings)


class TrackTable(Table):
    slug: Slug
    title: Title
    instructions: Prose = ""
    logs: bool = False


class PrizeTable(Table):
    award: Title
    prize: Title


class PhaseTable(Table):
    slug: Slug
    title: Title
    opens: Moment
    closes: Moment
    per_day: Count | None = None
    total: Count | None = None
    public: bool = False
    board: Literal["live", "after_close", "after_release"] = "live"
    protest_days: int = Field(7, ge=0, le=365)

    def settings(self, general: Any) -> Any:
        """The file's settings as they hold in this phase."""
        return general

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.closes < self.opens:
            raise ValueError(f"the phase {self.slug} closes before it opens")
        return self


P = TypeVar("P", bound=PhaseTable)


class Definition(Table, Generic[P]):
    format: Literal[1] = 1
    kind: str
    slug: Slug
    title: Title
    description: Prose = ""
    rules: Prose = ""
    prizes: tuple[PrizeTable, ...] = ()
    approval: bool = False
    upload_bytes: int = Field(10_000_000_000, ge=1, le=10**15)
    tracks: list[TrackTable] = Field(min_length=1)
    phases: list[P] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_one_of_each_at_a_time(self) -> Self:
        faults = [
            f"two {name} are called {slug}"
            for name, tables in (("tracks", self.tracks), ("phases", self.phases))
            for slug, count in Counter(table.slug for table in tables).items()
            if count > 1
        ] + [
            f"the phases {earlier.slug} and {later.slug} overlap (`closes` is the last second)"
            for earlier, later in pairwise(sorted(self.phases, key=lambda phase: phase.opens))
            if later.opens <= earlier.closes
        ]
        if faults:
            raise ValueError("; ".join(faults))
        return self
