"""The rows of a recorded run."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, PositiveInt

from podium.files import Many, Row, Text, quote
from podium.quizbowl.packet_rows import Qid

MANIFEST = "manifest.json"
FINGERPRINTS = "fingerprints.jsonl"


def _commit_word(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = "_".join(value.lower().split())
    if word not in ("commit", "do_not_commit", "true", "false"):
        raise ValueError(f"should be commit or do_not_commit, not {quote(value)}")
    return word in ("commit", "true")


Commit = Annotated[bool, BeforeValidator(_commit_word)]


def usable_confidence(value: object) -> float | None:
    """A confidence never changes a score, so one that is not a probability is only set aside."""
    return float(value) if isinstance(value, int | float) and 0 <= value <= 1 else None


class OutputRow(Row):
    guess: Text | None = Field(validation_alias=AliasChoices("guess", "answer"))
    confidence: Any = None
    correct: Any = None
    failure: Any = None


class StepRow(OutputRow):
    token_position: PositiveInt
    buzz: Commit | None = None
    commit: Commit | None = None


class PartRow(OutputRow):
    number: PositiveInt | None = None
    explanation: Any = None


class TossupRunRow(Row):
    qid: Qid
    run_outputs: Many[StepRow]


class BonusRunRow(Row):
    qid: Qid
    part_outputs: Many[PartRow]


class FingerprintRow(Row):
    """One question, as it was when Podium played it."""

    kind: Literal["tossup", "bonus"]
    qid: str
    text: str
    pictures: Many[str]


class SystemRow(Row):
    protocol: str = ""


class SampleRow(Row):
    """What `play --sample` was asked for, and the ids that it drew."""

    size: int
    seed: int
    tossups: Many[str]
    bonuses: Many[str]


class ManifestRow(Row):
    """What scoring needs from the manifest of a run that Podium played."""

    format: Literal[1] = 1
    size_bytes: int | None = Field(default=None, ge=0, le=10**18)
    complete: bool = True
    sandbox: bool | None = None
    system: SystemRow | None = None
    sample: SampleRow | None = None

    @property
    def unsandboxed(self) -> bool:
        """Whether a program was let out of the sandbox. The other kinds are never put in one."""
        protocol = self.system.protocol if self.system else ""
        return self.sandbox is False and protocol not in ("url", "python", "workflow")
