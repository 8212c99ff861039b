"""What the three protocols of an artifact share: a process that is started again when it ends."""

from collections.abc import Sequence
from pathlib import Path

from podium.arena.artifacts.artifact import Artifact
from podium.arena.failures import CallError, Cause
from podium.arena.sandbox.clock import Clock
from podium.arena.sandbox.launcher import Launcher
from podium.arena.sandbox.process import Process
from podium.arena.sandbox.service import Service
from podium.arena.systems.interface import Identity, OpenSystem
from podium.errors import HostError

MAX_REPLY_BYTES = 1_000_000

# In less time than this a system cannot have grown by much, and to look would double the cost.
_BRIEF_SECONDS = 0.002
_UNEXPLAINED = (Cause.CRASH, Cause.TIMEOUT)


class ProgramSystem(OpenSystem):
    """Set `service` before the first call to give the program a port that the host serves."""

    service: Service | None = None

    def __init__(
        self, artifact: Artifact, identity: Identity, launcher: Launcher, pictures: Path
    ) -> None:
        super().__init__(artifact.settings.name, identity, launcher.limits, pictures)
        self.artifact, self.launcher = artifact, launcher
        self.sandboxed, self.enforcement = launcher.sandboxed, launcher.enforcement
        # One that borrows the user's own packages in place of its runtime has no size to report.
        whole = artifact.runtime or not artifact.settings.runtime
        self.size_bytes = artifact.size_bytes if whole else None
        self.process: Process | None = None
        self.clock = Clock()

    def start(self, command: Sequence[str], relay: tuple[int, int] | None = None) -> Process:
        self.process = Process(
            self.launcher, command, self.log, relay, clock=self.clock, service=self.service
        )
        return self.process

    def current_process(self) -> Process | None:
        return self.process

    def now(self) -> float:
        return self.clock.now()

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            process.close()

    def stop_with_error(self, *, unasked: bool = False) -> CallError | HostError:
        """Why the process is of no more use. `unasked` says that it never took a clue."""
        assert self.process is not None
        failure = self.process.failure()
        self.stop()
        if unasked and isinstance(failure, CallError) and failure.cause in _UNEXPLAINED:
            return CallError(Cause.START, failure.detail)
        return failure

    def check(self, seconds: float) -> None:
        """After a reply: one that was won by breaking a limit does not count."""
        assert self.process is not None
        if seconds > _BRIEF_SECONDS:
            self.process.check_limits()
        if self.process.breached:
            raise self.stop_with_error()


def timeout(seconds: float) -> CallError:
    return CallError(Cause.TIMEOUT, f"it gave no answer in {seconds:.4g} s")
