"""What a system may use. It plays under the limits of the smallest size class that it fits."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_serializer,
)
from pydantic_core import PydanticKnownError

from podium.files import Problems, read_settings
from podium.quizbowl.rules import DEFAULT_RULES, Rules, deflations

_Seconds = Annotated[float, Field(gt=0, le=1_000_000, strict=True)]
_Bytes = Annotated[int, Field(ge=1_000, le=10**15)]


class Limits(BaseModel):
    """A system's limits. One that is given holds for every class; the rest follow its class.

    The defaults here are Lightweight's, of which the first three are the QANTA organisers' own.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    cpus: int = Field(2, ge=1, strict=True)
    memory_bytes: _Bytes = 4_000_000_000
    call_seconds: _Seconds = 30.0
    start_seconds: _Seconds = 120.0
    run_seconds: _Seconds = 21_600.0
    restarts: int = Field(50, ge=0, strict=True)
    processes: int = Field(256, ge=1, le=100_000, strict=True)
    scratch_bytes: _Bytes = 500_000_000
    output_bytes: _Bytes = 10_000_000
    artifact_bytes: _Bytes = 100_000_000_000
    gpu: bool = Field(False, strict=True)

    def for_size(self, size_bytes: int | None, rules: Rules = DEFAULT_RULES) -> "Limits":
        """The limits of a system of this size, or of no measured size."""
        return self.for_class(smallest_class(size_bytes, rules), rules)

    def for_class(self, name: str, rules: Rules = DEFAULT_RULES) -> "Limits":
        """The limits of a class. Every one is given, so they stay the same at any size."""
        return Limits(**dict(_class_defaults(name, rules)) | self.given_for(name))

    def given_for(self, name: str) -> dict[str, Any]:
        """The limits that were given for a class, and not left to its defaults."""
        return _given(self)


DEFAULT_LIMITS = Limits()

# A run's time grows with a call's, and a start must read all the weights from a cold disk.
_CLASS_DEFAULTS: dict[str, Limits] = {
    "lightweight": DEFAULT_LIMITS,
    "middleweight": Limits(
        memory_bytes=16_000_000_000,
        call_seconds=120.0,
        start_seconds=600.0,
        run_seconds=86_400.0,
        scratch_bytes=2_000_000_000,
    ),
    "heavyweight": Limits(
        memory_bytes=64_000_000_000,
        call_seconds=300.0,
        start_seconds=1_800.0,
        run_seconds=216_000.0,
        scratch_bytes=8_000_000_000,
    ),
}


def _class_defaults(name: str, rules: Rules) -> Limits:
    """An organiser's own class has the defaults of the standard class of its largest member."""
    for own in rules.classes or ():
        if own.name == name:
            return _CLASS_DEFAULTS[smallest_class(own.cap and own.cap - 1)]
    return _CLASS_DEFAULTS[name]


def _is_a_table(value: object) -> object:
    if not isinstance(value, dict | Limits):
        raise PydanticKnownError("extra_forbidden")
    return value


def _can_differ_by_class(limits: Limits) -> Limits:
    if "artifact_bytes" in limits.model_fields_set:
        raise ValueError("`artifact_bytes` applies before an entry has a class; set it for all")
    return limits


_ClassTable = Annotated[Limits, BeforeValidator(_is_a_table), AfterValidator(_can_differ_by_class)]


class LimitsByClass(Limits):
    """An organiser's limits: those for all, and a table under a class's name that overrides them.

    Only what was given is stored, so the rest follow the defaults of whichever Podium reads it.
    """

    model_config = ConfigDict(extra="allow")

    __pydantic_extra__: dict[str, _ClassTable] = Field(init=False)

    def check_classes(self, rules: Rules, file: Path | None = None) -> None:
        """Refuse a table for a class that the rules do not have."""
        known = class_names(rules)
        with Problems() as problems:
            for name in self.__pydantic_extra__:
                if name not in known:
                    cause = f"there are limits for `{name}`, but the classes are {', '.join(known)}"
                    problems.add(cause, file)

    def for_size(self, size_bytes: int | None, rules: Rules = DEFAULT_RULES) -> Limits:
        self.check_classes(rules)
        return super().for_size(size_bytes, rules)

    def given_for(self, name: str) -> dict[str, Any]:
        return _given(self) | _given(self.__pydantic_extra__.get(name, DEFAULT_LIMITS))

    @model_serializer
    def _as_given(self) -> dict[str, Any]:
        return _given(self) | {name: _given(own) for name, own in self.__pydantic_extra__.items()}


def read_limits(path: Path, rules: Rules = DEFAULT_RULES) -> LimitsByClass:
    """A `--limits` file, which holds what a competition file has under `[limits]`."""
    limits = read_settings(path, LimitsByClass)
    limits.check_classes(rules, path)
    return limits


def class_names(rules: Rules) -> list[str]:
    """The size classes, smallest first."""
    return [each.name for each in sorted(rules.size_classes, key=lambda c: c.cap or float("inf"))]


def smallest_class(size_bytes: int | None, rules: Rules = DEFAULT_RULES) -> str:
    """The class whose limits a system gets. One that fits none plays as the largest does."""
    names, fitted = class_names(rules), deflations(size_bytes, rules)
    return next((name for name in names if name in fitted), names[-1])


def _given(limits: Limits) -> dict[str, Any]:
    given = limits.model_fields_set
    return {name: getattr(limits, name) for name in Limits.model_fields if name in given}
