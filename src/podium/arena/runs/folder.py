"""A run's folder, written so that Podium may be killed between any two bytes.

Each call goes into the journal, and a question's row is appended once its last point is in.
"""

import errno
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from podium.arena.runs.journal import JOURNAL, Journal, Point, json_line
from podium.arena.runs.manifest import Manifest, read_manifest, resumable_manifest
from podium.arena.runs.redaction import KINDS
from podium.arena.runs.totals import Outcome, RunSummary
from podium.arena.systems.interface import Kind
from podium.arena.workspace import locked
from podium.files import InputError, Problem
from podium.files.atomic import replace_file
from podium.files.folders import json_files
from podium.models import Usage
from podium.quizbowl.run_rows import FINGERPRINTS, MANIFEST

LOG = "system.log"
MAX_LOG_BYTES = 1_000_000

# With less room than this, an answer might be given and then have nowhere to go.
_HEADROOM_BYTES = 5_000_000
_OUTPUTS = {"tossup": "run_outputs", "bonus": "part_outputs"}
_LINES_A_WRITE = 500

Replica = Callable[[str, bytes], None]


class RunFolder:
    def __init__(
        self, path: Path, manifest: Manifest, held: ExitStack, replica: Replica | None
    ) -> None:
        self.path, self._held, self._replica = path, held, replica
        self._descriptors: dict[str, int] = {}
        self._lock()
        self.manifest = self._settled(manifest)
        self.played = {kind: sum(1 for _ in self._lines(f"{kind}.jsonl")) for kind in KINDS}
        self.journal = Journal(self.manifest.limits)
        self._read_journal()

    def enter(self, point: Point) -> None:
        self._append(JOURNAL, self.journal.enter(point))

    def record(self, point: Point, outcome: Outcome) -> None:
        self._append(JOURNAL, self.journal.record(point, outcome))

    def spend(self, tokens: Mapping[str, Usage]) -> None:
        self._append(JOURNAL, self.journal.spend(tokens))

    def fail(self, point: Point) -> None:
        self._append(JOURNAL, self.journal.fail(point))

    def finish(self, kind: Kind, qid: str, outputs: list[dict[str, object]]) -> None:
        self._append(f"{kind}.jsonl", json_line({"qid": qid, _OUTPUTS[kind]: outputs}))
        self.played[kind] += 1

    def keep_fingerprints(self, lines: Iterable[bytes]) -> None:
        """Write those of the questions' fingerprints that are not there yet."""
        unwritten = islice(lines, sum(1 for _ in self._lines(FINGERPRINTS)), None)
        while some := b"".join(islice(unwritten, _LINES_A_WRITE)):
            self._append(FINGERPRINTS, some)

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
        contents = self.manifest.to_json(summary).encode()
        if self._replica:
            self._replica(MANIFEST, contents)
        replace_file(self.path / MANIFEST, contents)

    def _lock(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._held.enter_context(locked(self.path))
        except (FileExistsError, NotADirectoryError):
            raise InputError(Problem("is a file; a run needs a folder", self.path)) from None
        except TimeoutError:
            raise InputError(Problem("is being written by another run", self.path)) from None

    def _settled(self, manifest: Manifest) -> Manifest:
        """The manifest to go on under: that of the run in the folder, or else the new one."""
        if not (self.path / MANIFEST).exists():
            if found := json_files(self.path, (*KINDS, "calls")):
                cause = f"holds a {found[0].name} but no {MANIFEST}; choose another folder"
                raise InputError(Problem(cause, self.path))
            return manifest
        earlier = read_manifest(self.path / MANIFEST)
        differences = "; ".join(manifest.differences(earlier))
        # A replica can only be added to.
        if (differences or earlier.complete) and not self._replica and self._holds_no_answer():
            for name in (*(f"{kind}.jsonl" for kind in KINDS), JOURNAL, LOG, FINGERPRINTS):
                (self.path / name).unlink(missing_ok=True)
            return manifest
        if differences:
            cause = f"holds a run with {differences}. Choose another folder, or delete this one"
            raise InputError(Problem(cause, self.path))
        return manifest.continuing(earlier)

    def _holds_no_answer(self) -> bool:
        journal_lost = json_files(self.path, KINDS) and not (self.path / JOURNAL).exists()
        return not journal_lost and resumable_manifest(self.path) is None

    def _read_journal(self) -> None:
        for number, line in enumerate(self._lines(JOURNAL), 1):
            try:
                self.journal.read(line, self.played)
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
        if self._replica:
            self._replica(name, line)
