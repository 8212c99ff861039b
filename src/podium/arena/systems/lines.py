"""JSON lines on standard input and output, which a pipeline's adapter speaks too."""

import fcntl
import json
import os
import select
import sys
import termios
from typing import Any

from podium.arena.artifacts.settings import PIPELINE_TASKS
from podium.arena.failures import CallError, Cause
from podium.arena.sandbox.process import WATCH_SECONDS, Process, read_some
from podium.arena.systems.interface import Call, Kind, Reply, parse_reply
from podium.arena.systems.programs import MAX_REPLY_BYTES, ProgramSystem, timeout


class LinesSystem(ProgramSystem):
    _requests = 0
    _fresh = False
    _partial = b""

    def prepare(self, kind: Kind, seconds_left: float) -> None:
        if self.process is None:
            self.start(self.artifact.settings.command)
            self._fresh, self._partial = True, b""

    def ask(self, call: Call, seconds_left: float) -> Reply:
        return parse_reply(self.exchange(call, seconds_left), call.kind)

    def exchange(self, call: Call, seconds_left: float) -> dict[str, Any]:
        self._requests += 1
        text, pictures = call.steps[-1]
        request: dict[str, object] = {"id": self._requests, "type": call.kind}
        if call.kind == "tossup":
            request["question_text"] = text
        else:
            request |= {"leadin": call.leadin, "part": text}
        request["images"] = [f"{self.launcher.pictures}/{name}" for name in pictures]
        allowed = self.limits.call_seconds + self.limits.start_seconds * self._fresh
        return self.round_trip(json.dumps(request).encode() + b"\n", min(allowed, seconds_left))

    def round_trip(self, request: bytes, seconds: float) -> dict[str, Any]:
        """Send a request, which may be empty, and wait for the first line that is a reply."""
        process = self.process
        assert process is not None
        began = self.clock.now()
        process.begin_call()
        if not self._fresh:
            self._discard_leftovers(process)
        unsent = _send(process, request)
        readable = select.poll()
        readable.register(process.stdout, select.POLLIN)
        while (left := began + seconds - self.clock.now()) > 0:
            running = process.running
            ready = readable.poll(min(left, 0.001 if unsent else WATCH_SECONDS) * 1000)
            data = read_some(process.stdout) if ready else b""
            process.count_output(len(data))
            if (reply := self._reply_in(data)) is not None and not unsent:
                self._fresh = False
                self.check(self.clock.now() - began)
                return reply
            if process.breached or (not data and (ready or not running)):
                break
            unsent = _send(process, unsent)
        else:
            process.fail(timeout(seconds))
        self.log.write(self._partial)
        unasked = self._fresh and _unread(process) >= len(request) - len(unsent)
        raise self.stop_with_error(unasked=unasked)

    def _discard_leftovers(self, process: Process) -> None:
        """What was printed before a request cannot be its reply."""
        while not process.breached and (data := read_some(process.stdout)):
            self.log.write(data)
            process.count_output(len(data))
        self.log.write(self._partial)
        self._partial = b""

    def _reply_in(self, data: bytes) -> dict[str, Any] | None:
        complete, newline, self._partial = (self._partial + data).rpartition(b"\n")
        if len(self._partial) > MAX_REPLY_BYTES:
            self.log.write(self._partial)
            # The rest of this line must not be read as the start of another.
            self._partial = b" ..."
        if b'"answer"' not in complete:
            self.log.write(complete + newline)
            return None
        reply = None
        for line in complete.split(b"\n"):
            if reply is not None or (reply := self._as_reply(line)) is None:
                self.log.write(line + b"\n")
        return reply

    def _as_reply(self, line: bytes) -> dict[str, Any] | None:
        try:
            fields = json.loads(line.decode("utf-8", "replace").removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return None
        if not isinstance(fields, dict) or "answer" not in fields:
            return None
        echoed = fields.get("id")
        return fields if echoed in (None, self._requests, str(self._requests)) else None


class PipelineSystem(LinesSystem):
    """Holds one task's pipeline at a time, as the organisers do, so a model is in memory once."""

    _loaded: Kind | None = None

    def prepare(self, kind: Kind, seconds_left: float) -> None:
        task = PIPELINE_TASKS[kind]
        if self.process is not None and self._loaded == kind:
            return
        self.stop()
        adapter = f"{self.launcher.programs}/pipeline.py"
        self.start(["python3", adapter, task, str(self.limits.memory_bytes)])
        self._loaded, self._fresh, self._partial = kind, True, b""
        self.round_trip(b"", min(self.limits.start_seconds, seconds_left))

    def ask(self, call: Call, seconds_left: float) -> Reply:
        fields = self.exchange(call, seconds_left)
        if "raised" in fields:
            raised = str(fields["raised"])[:300].encode(errors="replace").decode()
            raise CallError(Cause.ERROR, f"it raised {raised}")
        return parse_reply(fields, call.kind)


def _send(process: Process, data: bytes) -> bytes:
    """Write what the pipe will take, and return the rest."""
    try:
        return data[os.write(process.stdin, data) :] if data else data
    except (BlockingIOError, BrokenPipeError):
        return data


def _unread(process: Process) -> int:
    return int.from_bytes(fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4)), sys.byteorder)
