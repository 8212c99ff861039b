"""What every kind of system is asked, and what it may say."""

import base64
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from podium.arena.failures import CallError, Cause
from podium.arena.limits import Limits
from podium.arena.sandbox.log import Log
from podium.arena.sandbox.process import Process
from podium.errors import HostError
from podium.files import quote
from podium.models import Usage
from podium.quizbowl.run_rows import usable_confidence

Kind = Literal["tossup", "bonus"]

_COMMITS = {"commit": True, "true": True, "do_not_commit": False, "false": False}


class Step(NamedTuple):
    """What has been revealed by some point. `pictures` are file names in the pictures folder."""

    text: str
    pictures: tuple[str, ...]


class Call(NamedTuple):
    """A tossup's steps so far, or the one step that is a bonus part. `opaque_id` is random."""

    kind: Kind
    opaque_id: str
    steps: Sequence[Step]
    leadin: str = ""
    part_number: int = 0
    leadin_pictures: tuple[str, ...] = ()
    """Those of the step's pictures that belong to the lead-in."""


class Reply(NamedTuple):
    answer: str
    commit: bool
    confidence: float | None
    explanation: str


class Identity(BaseModel):
    """Which system this is, on any machine. A run is resumed only by the same."""

    model_config = ConfigDict(frozen=True)

    protocol: Literal["lines", "http", "pipeline", "workflow", "url", "python"]
    sha256: str | None = None
    address: str | None = None
    own_bytes: int | None = None
    runtime: dict[str, int] = {}
    base_models: dict[str, int] = {}
    served_models: dict[str, int] = {}
    served_as: dict[str, str] = {}
    weights_sha256: str | None = None
    """Only Podium's own players have this and the next. See `OwnPlayer`."""
    first_release_bytes: int | None = Field(None, exclude=True)


class OpenSystem(ABC):
    """A system that is ready for `play`. Close it, or use `with`.

    Only `name`, `size_bytes`, `limits` and `close` are public.
    """

    longest_side = 2048
    concurrency = 1
    """How many threads may call `prepare` and `ask` at once, each for a question of its own."""
    kinds = frozenset({"tossup", "bonus"})
    """The tasks that it plays."""
    reopen: "Callable[[Limits], OpenSystem] | None" = None
    """Opens it again with a run's recorded limits in place of those that were left to default."""

    def __init__(self, name: str, identity: Identity, limits: Limits, pictures: Path) -> None:
        self.name, self.identity, self.limits, self.pictures = name, identity, limits, pictures
        self.size_bytes: int | None = None
        self.sandboxed = False
        self.enforcement: Mapping[str, str] = {}
        self.log = Log()
        self.warnings: list[str] = []
        self.held = ExitStack()

    @property
    def usage(self) -> Mapping[str, Usage]:
        """Calls and tokens since the system was opened, by served model."""
        return {}

    def current_process(self) -> Process | None:
        """Its process, if it is a program that is running. Any thread may ask."""
        return None

    def interrupt(self) -> None:
        """End the call in progress with a HostError, before closing. Any thread may do this."""
        if process := self.current_process():
            process.fail(HostError("the call was stopped"))

    def now(self) -> float:
        """A clock of the seconds that count against it, as the calling thread sees them."""
        return time.monotonic()

    @abstractmethod
    def prepare(self, kind: Kind, seconds_left: float) -> None:
        """Start, if need be. No clue has been given yet, so a HostError here costs nothing."""

    @abstractmethod
    def ask(self, call: Call, seconds_left: float) -> Reply:
        """The reply, or a CallError. `seconds_left` is what remains of the run's time."""

    @abstractmethod
    def stop(self) -> None:
        """End the process, if there is one. The next call starts another."""

    def close(self) -> None:
        with self.held:
            self.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def picture_uri(path: Path) -> str:
    """A file of the pictures folder, where all are PNG, as a data URI."""
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"


def parse_reply(fields: object, kind: Kind) -> Reply:
    """Read a reply of any protocol. Its `correct`, position and other claims are never read."""
    if not isinstance(fields, Mapping) or not ("answer" in fields or "guess" in fields):
        raise CallError(Cause.NONSENSE, f"the reply has no `answer`: {quote(fields)}")
    answer = fields.get("answer", fields.get("guess"))
    if isinstance(answer, int | float) and answer == answer:
        answer = json.dumps(answer)
    if not isinstance(answer, str | None):
        raise CallError(Cause.NONSENSE, f"`answer` should be text, not {quote(answer)}")
    explanation = fields.get("explanation")
    return Reply(
        answer or "",
        kind == "tossup" and _commit(fields),
        usable_confidence(fields.get("confidence")),
        explanation if isinstance(explanation, str) else "",
    )


def _commit(fields: Mapping[str, object]) -> bool:
    said = set()
    for key in ("commit", "buzz"):
        value = fields.get(key)
        if isinstance(value, str) and (word := "_".join(value.lower().split())) in _COMMITS:
            said.add(_COMMITS[word])
        elif isinstance(value, int | float) and value in (0, 1):
            said.add(bool(value))
        elif value is not None:
            cause = f"`{key}` should be commit, do_not_commit, true or false, not {quote(value)}"
            raise CallError(Cause.NONSENSE, cause)
    if len(said) > 1:
        raise CallError(Cause.NONSENSE, "`commit` and `buzz` disagree")
    return True in said
