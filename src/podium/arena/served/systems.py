"""Systems that call served models."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from podium.arena.failures import CallError
from podium.arena.limits import Limits
from podium.arena.sandbox.process import Process
from podium.arena.served.client import ServedClient
from podium.arena.served.gateway import Gateway
from podium.arena.served.settings import ServedModel
from podium.arena.systems.interface import Call, Identity, Kind, OpenSystem, Reply
from podium.arena.systems.programs import ProgramSystem
from podium.errors import HostError, ServedModelError
from podium.models import Usage

_TRIES = 3

T = TypeVar("T")


class ServedSystem(OpenSystem):
    """Holds a client for each of its served models, and counts their tokens."""

    def __init__(
        self,
        name: str,
        identity: Identity,
        limits: Limits,
        pictures: Path,
        models: Mapping[str, ServedModel],
    ) -> None:
        super().__init__(name, identity, limits, pictures)
        self.clients = {offered: ServedClient(offered, model) for offered, model in models.items()}
        for client in self.clients.values():
            self.held.callback(client.close)

    @property
    def usage(self) -> Mapping[str, Usage]:
        return {name: client.usage for name, client in self.clients.items()}

    def interrupt(self) -> None:
        super().interrupt()
        for client in self.clients.values():
            client.close()


class GatewaySystem(ServedSystem):
    """A program with a gateway. A call that it could not finish for an outage is made again."""

    def __init__(self, program: ProgramSystem, models: Mapping[str, ServedModel]) -> None:
        super().__init__(program.name, program.identity, program.limits, program.pictures, models)
        self.size_bytes, self.longest_side = program.size_bytes, program.longest_side
        self.sandboxed, self.enforcement = program.sandboxed, program.enforcement
        self.log = program.log
        self._program = self.held.enter_context(program)
        self._gateway = Gateway(self.clients, self.log, sealed=program.sandboxed)
        program.service = self._gateway.serve

    def current_process(self) -> Process | None:
        return self._program.current_process()

    def now(self) -> float:
        return self._program.clock.now()

    def prepare(self, kind: Kind, seconds_left: float) -> None:
        self._undisturbed(lambda: self._program.prepare(kind, seconds_left))

    def ask(self, call: Call, seconds_left: float) -> Reply:
        def ask() -> Reply:
            self._program.prepare(call.kind, seconds_left)
            return self._program.ask(call, seconds_left)

        return self._undisturbed(ask)

    def stop(self) -> None:
        self._program.stop()

    def _undisturbed(self, attempt: Callable[[], T]) -> T:
        """A program with a short time-out of its own gives up, or guesses, during an outage."""
        for _ in range(_TRIES):
            try:
                outcome = attempt()
            except (CallError, HostError):
                if not self._gateway.end_point():
                    raise
            else:
                if not self._gateway.end_point():
                    return outcome
        raise ServedModelError(f"outages of a served model have spoilt one call {_TRIES} times")
