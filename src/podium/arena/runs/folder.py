"""A run's folder, written so that Podium may be killed between any two bytes.

calls.jsonl is a write-ahead journal: a point is entered before it is asked, and again with its
outcome. A question's row is appended once its last point is in. On resuming, a point that was
entered and has no outcome is not asked again, because the system may have seen it.
"""

import errno
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from podium.arena.runs.manifest import Manifest, read_manifest
from podium.arena.runs.redaction import KINDS
from podium.arena.runs.totals import Outcome, RunSummary, Totals
from podium.arena.systems.interface import Kind
from podium.arena.workspace import locked
from podium.files import InputError, Problem
from podium.files.atomic import replace_file
from podium.files.folders import json_files
from podium.quizbowl.run_rows import MANIFEST

JOURNAL = "calls.jsonl"
LOG = "system.log"
MAX_LOG_BYTES = 1_000_000

# With less room than this, an answer might be given and then have nowhere to go.
_HEADROOM_BYTES = 5_000_000
_OUTPUTS = {"tossup": "run_outputs", "bonus": "part_outputs"}
_encode = json.JSONEncoder(allow_nan=False).encode

Replica = Callable[[str, bytes], None]

Point = tuple[Kind, int, int]
"""A kind of question, its place among them from 0, and a token position or a part's number."""


class RunFolder:
    """`known` has the outcomes of any question that was begun and has no row yet."""

    def __init__(
        self, path: Path, manifest: Manifest, held: ExitStack, replica: Replica | None
    ) -> None:
        self.path, self._held = path, held
        self._replica = replica or (lambda name, data: None)
        self.manifest = self._lock_and_check(manifest)
        self.totals = Totals(manifest.limits)
        self.played = {kind: sum(1 for _ in self._lines(f"{kind}.jsonl")) for kind in KINDS}
        self.known: dict[Point, Outcome | None] = {}
        self._descriptors: dict[str, int] = {}
        self._replay()

    def enter(self, point: Point) -> None:
        self._append(JOURNAL, b'{"point": ["%b", %d, %d]}\n' % (point[0].encode(), *point[1:]))

    def record(self, point: Point, outcome: Outcome) -> None:
        self._append(JOURNAL, _line({"point": point, **outcome._asdict()}))
        self.totals.add(outcome)

    def finish(self, kind: Kind, qid: str, outputs: list[dict[str, object]]) -> None:
        self._append(f"{kind}.jsonl", _line({"qid": qid, _OUTPUTS[kind]: outputs}))
        self.played[kind] += 1

    def log(self, heading: str, printed: bytes) -> None:
        if printed and (room := MAX_LOG_BYTES - os.fstat(self._open(LOG)).st_size) > 0:
            entry = b"== %b\n%b\n" % (heading.encode(errors="replace"), printed.rstrip(b"\n"))
            self._append(LOG, entry if len(entry) < room else entry[:room] + b"\n== log is full\n")

    def check_room(self) -> None:
        if shutil.disk_usage(self.path).free < _HEADROOM_BYTES:
            raise OSError(errno.ENOSPC, "the disk is nearly full", str(self.path))

    def checkpoint(self, summary: RunSummary) -> None:
        """Bring the manifest up to date, and put all that came before it safely on the disk."""
        for descriptor in self._descriptors.values():
            os.fsync(descriptor)
        self._replica(MANIFEST, contents := self.manifest.to_json(summary).encode())
        replace_file(self.path / MANIFEST, contents)

    def _lock_and_check(self, manifest: Manifest) -> Manifest:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._held.enter_context(locked(self.path))
        except (FileExistsError, NotADirectoryError):
            raise InputError(Problem("is a file; a run needs a folder", self.path)) from None
        except TimeoutError:
            raise InputError(Problem("is being written by another run", self.path)) from None
        if not (self.path / MANIFEST).exists():
            if found := json_files(self.path, (*KINDS, "calls")):
                cause = f"holds a {found[0].name} but no {MANIFEST}; choose another folder"
                raise InputError(Problem(cause, self.path))
            return manifest
        earlier = read_manifest(self.path / MANIFEST)
        if differences := "; ".join(manifest.differences(earlier)):
            cause = f"holds a run with {differences}. Choose another folder, or delete this one"
            raise InputError(Problem(cause, self.path))
        return manifest.continuing(earlier)

    def _replay(self) -> None:
        for number, line in enumerate(self._lines(JOURNAL), 1):
            try:
                fields = json.loads(line)
                kind, place, at = fields.pop("point")
                outcome = Outcome(**fields) if fields else None
                if outcome:
                    self.totals.add(outcome)
                if place >= self.played[kind]:
                    self.known[kind, place, at] = outcome
            except (ValueError, LookupError, TypeError, AttributeError):
                cause = "is damaged, so the run cannot be resumed"
                raise InputError(Problem(cause, self.path / JOURNAL, number)) from None
        if any(self.played.values()) and not (self.path / JOURNAL).exists():
            raise InputError(Problem(f"has no {JOURNAL}, so the run cannot be resumed", self.path))

    def _lines(self, name: str) -> Iterator[bytes]:
        """A file's whole lines. Half a line at its end, left by a kill, is cut off."""
        if not (self.path / name).exists():
            return
        with (self.path / name).open("r+b") as file:
            for line in file:
                if line.endswith(b"\n"):
                    yield line
                else:
                    file.truncate(file.tell() - len(line))

    def _open(self, name: str) -> int:
        if name not in self._descriptors:
            flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
            self._descriptors[name] = os.open(self.path / name, flags, 0o666)
            self._held.callback(os.close, self._descriptors[name])
        return self._descriptors[name]

    def _append(self, name: str, line: bytes) -> None:
        descriptor = self._open(name)
        if (written := os.write(descriptor, line)) < len(line):
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - written)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.path / name))
        self._replica(name, line)


def _line(fields: dict[str, object]) -> bytes:
    return _encode(fields).encode() + b"\n"
