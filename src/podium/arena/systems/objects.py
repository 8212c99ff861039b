"""A Python object as a system. It runs in Podium's own process, so nothing limits it."""

import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from podium.arena.failures import CallError, Cause
from podium.arena.limits import DEFAULT_LIMITS
from podium.arena.systems.interface import Call, Identity, Kind, OpenSystem, Reply, parse_reply


class System(Protocol):
    """Any object that can play. A reply has the keys of the `lines` protocol, or is just text."""

    def tossup(self, question_text: str, images: list[str], /) -> Mapping[str, object] | str: ...

    def bonus(self, leadin: str, part: str, images: list[str], /) -> Mapping[str, object] | str: ...


class ObjectSystem(OpenSystem):
    def __init__(self, system: System, pictures: Path) -> None:
        name = type(system).__qualname__
        if not all(callable(getattr(system, method, None)) for method in ("tossup", "bonus")):
            raise TypeError(
                f"a {name} has no `tossup` and `bonus` methods; "
                "give an artifact or a URL to `open_system` first"
            )
        identity = Identity(protocol="python", address=f"{type(system).__module__}.{name}")
        super().__init__(name, identity, DEFAULT_LIMITS, pictures)
        self._system = system

    def prepare(self, kind: Kind, seconds_left: float) -> None:
        """It is always ready."""

    def stop(self) -> None:
        """It has no process of its own."""

    def ask(self, call: Call, seconds_left: float) -> Reply:
        text, pictures = call.steps[-1]
        images = [str(self.pictures / name) for name in pictures]
        try:
            if call.kind == "tossup":
                reply = self._system.tossup(text, images)
            else:
                reply = self._system.bonus(call.leadin, text, images)
            if isinstance(reply, Mapping):
                reply = {key: _plain(value) for key, value in reply.items()}
        except Exception as error:
            self.log.write(traceback.format_exc().encode(errors="replace"))
            raise CallError(Cause.ERROR, f"it raised {error!r:.300}") from None
        return parse_reply({"answer": reply} if isinstance(reply, str) else reply, call.kind)


def _plain(value: object) -> object:
    """A NumPy scalar, or a tensor of no dimensions, as the number that it holds."""
    return value.item() if hasattr(value, "item") and getattr(value, "ndim", None) == 0 else value
