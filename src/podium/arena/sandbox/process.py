"""An entry's process: starting it, watching its limits, and telling why it ended."""

import os
import select
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, closing, suppress

from podium.arena.failures import CallError, Cause, host_faults
from podium.arena.sandbox.bubblewrap import start_error
from podium.arena.sandbox.clock import Clock
from podium.arena.sandbox.control import Control
from podium.arena.sandbox.host_events import HostEvents, stopped_by
from podium.arena.sandbox.launcher import Launcher
from podium.arena.sandbox.log import Log
from podium.arena.sandbox.service import Service
from podium.arena.sandbox.watchdog import Watchdog
from podium.errors import HostError

WATCH_SECONDS = 0.05
_EXIT_SECONDS = 60


class Process:
    """A running entry. With a `relay`, a listening socket and a port, all its output is log.

    A thread of its own starts it, watches it and outlives it. bubblewrap dies with the thread
    that started it, and the caller's thread may well end before the system is closed.
    """

    stdin: int
    stdout: int

    def __init__(
        self,
        launcher: Launcher,
        command: Sequence[str],
        log: Log,
        relay: tuple[int, int] | None = None,
        *,
        clock: Clock | None = None,
        service: Service | None = None,
    ) -> None:
        self._clock, self._service = clock or Clock(), service
        self._launcher, self._command, self._log, self._relay = launcher, command, log, relay
        self._watchdog: Watchdog | None = None
        self._error: CallError | HostError | None = None
        self._printed = 0
        self._pipes = ExitStack()
        self._readable = select.poll()
        self._stop = threading.Event()
        started: Future[None] = Future()
        self._supervisor = threading.Thread(target=self._supervise, args=(started,), daemon=True)
        self._supervisor.start()
        try:
            started.result()
        except BaseException:
            self.close()
            raise

    @property
    def running(self) -> bool:
        return self._supervisor.is_alive() and self._error is None

    @property
    def breached(self) -> bool:
        """Whether a reply no longer counts. To answer and then exit is no breach."""
        if isinstance(self._error, CallError):
            return self._error.cause is not Cause.CRASH
        return self._error is not None

    def paused(self) -> AbstractContextManager[None]:
        return self._clock.paused()

    def cpu_seconds(self) -> float | None:
        """The processor time that its processes have used, or None with no sandbox to count it."""
        return self._watchdog.cpu_seconds() if self._watchdog else None

    def begin_call(self) -> None:
        self._printed = 0

    def count_output(self, size: int) -> None:
        self._printed += size
        if self._printed > (limit := self._launcher.limits.output_bytes):
            self.fail(CallError(Cause.OUTPUT, f"it printed over {limit:,} bytes in one call"))

    def check_limits(self) -> None:
        """Look for a breach now, so that it is charged to the call that made it."""
        with host_faults("watch the sandbox"):
            if self._watchdog and (breach := self._watchdog.breach()):
                self.fail(breach)

    def fail(self, error: CallError | HostError) -> None:
        self._error = self._error or error
        self._stop.set()

    def failure(self, patience: float = 2) -> CallError | HostError:
        """End the process, which has stopped answering, and say why it did."""
        self._supervisor.join(patience)
        self.fail(CallError(Cause.CRASH, "it stopped answering"))
        self._supervisor.join()
        assert self._error is not None
        return self._error

    def close(self) -> None:
        self._stop.set()
        self._supervisor.join()
        self._pipes.close()

    def _supervise(self, started: Future[None]) -> None:
        try:
            with host_faults("run the system"), ExitStack() as cleanup:
                host = cleanup.enter_context(closing(HostEvents(self._launcher.disk)))
                process, log = self._start(cleanup)
                started.set_result(None)
                self._monitor(process, log, host)
        except Exception as error:
            fault = error if isinstance(error, HostError) else HostError(repr(error))
            self._error = fault
            if not started.done():
                started.set_exception(fault)

    def _start(self, cleanup: ExitStack) -> tuple[subprocess.Popen[bytes], int]:
        launcher = self._launcher
        serving = cleanup.enter_context(ExitStack())
        link, theirs = socket.socketpair()
        cleanup.enter_context(link)
        with theirs:
            if launcher.sandboxed:
                link.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            passed = [theirs.fileno(), *(self._relay or ())[:1]]
            stderr = subprocess.STDOUT if self._relay else subprocess.PIPE
            process = launcher.spawn(passed, stderr)
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            self._pipes.enter_context(pipe)
            os.set_blocking(pipe.fileno(), False)
        cleanup.callback(_kill, process)
        assert process.stdin is not None
        assert process.stdout is not None
        self.stdin, self.stdout = process.stdin.fileno(), process.stdout.fileno()
        log = (process.stderr or process.stdout).fileno()

        def died() -> HostError:
            if (status := process.wait(_EXIT_SECONDS)) < 0:
                return stopped_by(-status)
            message = " ".join(read_some(log).decode(errors="replace").split())
            return start_error(message) if launcher.sandboxed else HostError(message)

        control = Control(link, died)
        if watchdog := launcher.watch(control.await_hello() or process.pid):
            self._watchdog = watchdog
            cleanup.callback(watchdog.close)
        for descriptor in launcher.prepare(control):
            cleanup.callback(os.close, descriptor)
            self._readable.register(descriptor, select.POLLIN)
        environment = dict(launcher.environment)
        if self._service:
            [descriptor] = control.order("listen", not_on=self._relay[1] if self._relay else 0)
            listener = serving.enter_context(socket.socket(fileno=descriptor))
            environment |= serving.enter_context(self._service(listener, self))
        control.send(
            command=self._command,
            environment=environment,
            image=launcher.image,
            relay=self._relay,
            rlimits=launcher.rlimits,
            sandboxed=launcher.sandboxed,
        )
        return process, log

    def _monitor(self, process: subprocess.Popen[bytes], log: int, host: HostEvents) -> None:
        self._readable.register(log, select.POLLIN)
        due = time.monotonic() + WATCH_SECONDS
        while not self._stop.is_set() and process.poll() is None:
            for descriptor, events in self._readable.poll(WATCH_SECONDS * 1000):
                if not events & select.POLLIN:
                    # It is about to end, unless it has only closed its log.
                    self._readable.unregister(descriptor)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(WATCH_SECONDS)
                elif descriptor == log:
                    self._take_log(log)
                elif self._watchdog:
                    self._watchdog.answer(descriptor)
            if time.monotonic() >= due:
                self.check_limits()
                host.look()
                due = time.monotonic() + WATCH_SECONDS
        self._take_log(log)
        if process.returncode is not None and self._error is None:
            self.fail(self._cause_of_death(process.returncode, host))

    def _cause_of_death(self, status: int, host: HostEvents) -> CallError | HostError:
        # bubblewrap's outer process is beyond the entry's reach, and exits with a status.
        if self._launcher.sandboxed and status < 0:
            return stopped_by(-status)
        limit = self._watchdog and self._watchdog.cause_of_death()
        return limit or host.fault() or CallError(Cause.CRASH, self._exit_reason(status))

    def _take_log(self, log: int) -> None:
        data = read_some(log)
        self._log.write(data)
        self.count_output(len(data))

    def _exit_reason(self, status: int) -> str:
        # bubblewrap reports a death by signal as a shell does.
        number = status - 128 if status > 128 else -status
        if number in signal.valid_signals():
            ending = f"it was killed by signal {number} ({signal.strsignal(number)})"
        else:
            ending = f"it exited with status {status}"
        return f"{ending}: {line}" if (line := self._log.last_line()) else ending


def read_some(descriptor: int) -> bytes:
    """What a pipe holds right now, which may be nothing."""
    try:
        return os.read(descriptor, 1 << 16)
    except BlockingIOError:
        return b""


def _kill(process: subprocess.Popen[bytes]) -> None:
    # Once it is reaped, its number may be another's. Its helpers then end with the control socket.
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
