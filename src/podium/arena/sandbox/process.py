"""An entry's process: starting it, watching its limits, and telling why it ended."""

import json
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, suppress

from podium.arena.failures import CallError, Cause, host_faults
from podium.arena.sandbox.bubblewrap import start_error
from podium.arena.sandbox.clock import Clock
from podium.arena.sandbox.launcher import Launcher
from podium.arena.sandbox.log import Log
from podium.arena.sandbox.service import Service
from podium.arena.sandbox.watchdog import Watchdog
from podium.errors import HostError

WATCH_SECONDS = 0.05
_BOOT_SECONDS = 60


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

    def failure(self, patience: float = 1) -> CallError | HostError:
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
                process, log = self._start(cleanup)
                started.set_result(None)
                self._monitor(process, log)
        except Exception as error:
            fault = error if isinstance(error, HostError) else HostError(repr(error))
            self._error = fault
            if not started.done():
                started.set_exception(fault)

    def _start(self, cleanup: ExitStack) -> tuple[subprocess.Popen[bytes], int]:
        serving = cleanup.enter_context(ExitStack())
        control, theirs = socket.socketpair()
        cleanup.enter_context(control)
        with theirs:
            if self._launcher.sandboxed:
                control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            passed = [theirs.fileno(), *(self._relay or ())[:1]]
            stderr = subprocess.STDOUT if self._relay else subprocess.PIPE
            process = self._launcher.spawn(passed, stderr)
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            self._pipes.enter_context(pipe)
            os.set_blocking(pipe.fileno(), False)
        cleanup.callback(_kill, process)
        assert process.stdin is not None
        assert process.stdout is not None
        self.stdin, self.stdout = process.stdin.fileno(), process.stdout.fileno()
        log = (process.stderr or process.stdout).fileno()

        control.settimeout(_BOOT_SECONDS)
        # The kernel tells the sender's pid as it is known out here.
        hello, sender, _, _ = control.recvmsg(1, socket.CMSG_SPACE(12))
        if not hello:
            process.wait(_BOOT_SECONDS)
            message = " ".join(read_some(log).decode(errors="replace").split())
            raise start_error(message) if self._launcher.sandboxed else HostError(message)
        pid = struct.unpack("3i", sender[0][2])[0] if sender else process.pid
        if watchdog := self._launcher.watch(pid):
            self._watchdog = watchdog
            cleanup.callback(watchdog.close)
        added = self._serve(self._service, control, serving) if self._service else {}
        config = {
            "command": self._command,
            "environment": {**self._launcher.environment, **added},
            "relay": self._relay,
            "rlimits": self._launcher.rlimits,
            "sandboxed": self._launcher.sandboxed,
        }
        control.sendall(json.dumps(config).encode() + b"\n")
        return process, log

    def _serve(
        self, service: Service, control: socket.socket, serving: ExitStack
    ) -> Mapping[str, str]:
        order = {"listen_not_on": self._relay[1] if self._relay else 0}
        control.sendall(json.dumps(order).encode() + b"\n")
        if sys.platform == "linux":
            control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
        _, descriptors, _, _ = socket.recv_fds(control, 1, 1)
        if not descriptors:
            raise HostError("cannot open a port for the system to call")
        listener = serving.enter_context(socket.socket(fileno=descriptors[0]))
        listener.set_inheritable(False)
        return serving.enter_context(service(listener, self))

    def _monitor(self, process: subprocess.Popen[bytes], log: int) -> None:
        readable = select.poll()
        readable.register(log, select.POLLIN)
        due = time.monotonic() + WATCH_SECONDS
        while not self._stop.is_set() and process.poll() is None:
            if readable.poll(WATCH_SECONDS * 1000) and not self._take_log(log):
                with suppress(subprocess.TimeoutExpired):
                    process.wait(WATCH_SECONDS)
            if time.monotonic() >= due:
                self.check_limits()
                due = time.monotonic() + WATCH_SECONDS
        self._take_log(log)
        if process.returncode is not None:
            limit = self._watchdog and self._watchdog.cause_of_death()
            self.fail(limit or CallError(Cause.CRASH, self._exit_reason(process.returncode)))

    def _take_log(self, log: int) -> bool:
        data = read_some(log)
        self._log.write(data)
        self.count_output(len(data))
        return bool(data)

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
