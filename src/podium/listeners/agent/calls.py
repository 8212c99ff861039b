"""Calls to tools. Anyone's tool may fail in any way, and the others still count."""

import hashlib
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from podium.files import InputError
from podium.listeners.clips import Clip
from podium.listeners.errors import UnavailableError
from podium.listeners.evidence import Category, Evidence, Tool
from podium.listeners.tools.audio_model import AudioModel

_CALLS_KEPT = 4_096
_LONGEST_ERROR = 300


@dataclass(frozen=True)
class ToolCall:
    """One tool's work on a clip, or on the `part` of it between two times."""

    tool: str
    evidence: tuple[Evidence, ...] = ()
    seconds: float = 0.0
    error: str | None = None
    part: tuple[float, float] | None = None


@dataclass
class Hearing:
    """The tools at work on one item's clip, and the calls made so far."""

    clip: Clip
    tools: Mapping[str, Tool]
    cache: dict[object, ToolCall]
    """A clip often carries several questions, and each tool hears it once."""

    calls: list[ToolCall] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._digest = (
            self.clip.channels.shape,
            hashlib.sha256(self.clip.channels.tobytes()).digest(),
        )

    def call(self, name: str, part: tuple[float, float] | None = None, ask: str = "") -> ToolCall:
        """Only an audio model takes something to `ask`. Times are those of the whole clip."""
        key = self._digest, name, part, ask if isinstance(self.tools[name], AudioModel) else ""
        call = (
            replace(self.cache[key], seconds=0) if key in self.cache else self._run(name, part, ask)
        )
        if not call.error:
            self.cache[key] = call
        if len(self.cache) > _CALLS_KEPT:
            del self.cache[next(iter(self.cache))]
        self.calls.append(call)
        return call

    def _run(self, name: str, part: tuple[float, float] | None, ask: str) -> ToolCall:
        tool, began = self.tools[name], time.perf_counter()
        clip, offset = (self.clip.cut(*part), part[0]) if part else (self.clip, 0)
        try:
            heard = tool.listen(clip, ask) if isinstance(tool, AudioModel) else tool.listen(clip)
            evidence, cause = tuple(_checked(found, offset) for found in heard), None
        except (InputError, UnavailableError):
            raise
        except Exception as error:
            evidence, cause = (), f"{type(error).__name__}: {error}"[:_LONGEST_ERROR]
        return ToolCall(name, evidence, time.perf_counter() - began, cause, part)


def _checked(found: Evidence, offset: float) -> Evidence:
    """With Python's own numbers in place of numpy's, and each sentence on one line."""
    start, end, confidence = float(found.start), float(found.end), float(found.confidence)
    statement, value = " ".join(found.statement.split()), found.value
    rivals = {" ".join(text.split()): float(chance) for text, chance in found.rivals.items()}
    if not (math.isfinite(start + end) and start <= end):
        raise ValueError(f"its evidence runs from {start} to {end} s")
    if not all(0 <= chance <= 1 + 1e-6 for chance in (confidence, *rivals.values())):
        raise ValueError("its evidence has a confidence that is not between 0 and 1")
    if rivals and value is None:
        value = Category("", {statement: confidence, **rivals})
    return Evidence(statement, start + offset, end + offset, confidence, rivals, value=value)
