"""What a system said, once it is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Output(NamedTuple):
    """A system's answer at one point of a tossup, or to one part of a bonus.

    `at` is the token position or the part's number. `recorded` is somebody else's verdict.
    """

    at: int
    guess: str
    commit: bool = False
    confidence: float | None = None
    explanation: str = ""
    failed: bool = False
    recorded: bool | None = None


class Sample(NamedTuple):
    """The ids of the questions that were drawn for a quick look."""

    tossups: tuple[str, ...]
    bonuses: tuple[str, ...]


@dataclass(frozen=True)
class Run:
    """A system's outputs by the packet's question ids, each in order of `at`.

    An `unsandboxed` program could have read anything on its machine, the answers included.
    """

    name: str
    tossups: Mapping[str, tuple[Output, ...]] = field(default_factory=dict)
    bonuses: Mapping[str, tuple[Output, ...]] = field(default_factory=dict)
    size_bytes: int | None = None
    warnings: tuple[str, ...] = ()
    unsandboxed: bool = False
    sample: Sample | None = None
