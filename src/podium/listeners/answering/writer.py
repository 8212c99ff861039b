"""A submission and its log, written so that Podium may be killed between any two bytes.

An attempt goes into the log first, and then into the submission. The log only grows, so an item's
last line there is the one that counts.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from podium.audio import Item
from podium.audio.benchmark import Filled
from podium.audio.submission import PredictionRow
from podium.files import InputError, Problem, Problems, Record, Row, quote, some
from podium.files.atomic import replace_file
from podium.files.records import parse_records
from podium.files.text import read_text
from podium.listeners.evidence import Reply

FORMAT = 1

_KIND = "podium audio answer"
_START_AGAIN = "Choose another name for --out, or delete this file to start again"
# These change how long an answer takes, and never what it is.
_SPEED_SETTINGS = ("retries", "timeout")


class _Attempt(Row):
    id: Filled
    question_sha256: str
    audio_sha256: str | None
    error: str | None


def log_path(submission: Path) -> Path:
    """Not a `.jsonl` name, so that `score *.jsonl` does not take it for an entry."""
    return submission.with_name(f"{submission.name}.log")


def check_appendable(path: Path, problems: Problems) -> None:
    if path.suffix.lower() in (".gz", ".zip"):
        problems.add("is written line by line, so it cannot be an archive; end it in .jsonl", path)
    elif path.exists() and not path.is_file():
        problems.add("cannot be written: it is not an ordinary file", path)


@contextmanager
def open_writer(
    path: Path, track: str, settings: Mapping[str, object], items: Sequence[Item]
) -> Iterator["SubmissionWriter"]:
    """Start a submission, or take up one that the same contestant began on the same questions."""
    real = path.resolve()
    try:
        lock = FileLock(real.with_name(f".{real.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise InputError(Problem("is being written by another run", path)) from None
    with lock:
        yield SubmissionWriter(path, track, settings, items)


class SubmissionWriter:
    def __init__(
        self, path: Path, track: str, settings: Mapping[str, object], items: Sequence[Item]
    ) -> None:
        self.path, self.log = path, log_path(path)
        self._header: dict[str, Any] = {
            "kind": _KIND,
            "format": FORMAT,
            "track": track,
            "settings": _loggable(settings),
        }
        self._answers: dict[str, PredictionRow] = {}
        self._attempts: dict[str, _Attempt] = {}
        self._logged: list[Mapping[str, object]] = []
        self._begun = False
        self._resume({item.id: _fingerprint(item) for item in items})

    def tried(self, item: Item) -> bool:
        return item.id in self._answers

    def answered(self, item: Item, digest: Callable[[Item], str | None]) -> bool:
        """Whether the contestant answered this audio. A clip that has gone changes nothing."""
        attempt = self._attempts.get(item.id) if self.tried(item) else None
        return bool(attempt and not attempt.error and digest(item) in (None, attempt.audio_sha256))

    def record(self, item: Item, reply: Reply, facts: Mapping[str, object]) -> None:
        """Enter an attempt. `facts` has at least its `audio_sha256` and its `error`."""
        if not self._begun:
            self._begin()
        if self._answers.pop(item.id, None):
            # It goes first, or a kill could leave the old answer under the new line of the log.
            self._rewrite()
        entry = {"id": item.id, "question_sha256": _fingerprint(item), **facts}
        _append(self.log, {**reply.log, **entry})
        self._attempts[item.id] = _Attempt.model_validate(entry)
        self._answers[item.id] = PredictionRow(
            id=item.id, thinking_prediction=reply.thinking, answer_prediction=reply.answer
        )
        _append(self.path, self._answers[item.id].model_dump())

    def _resume(self, questions: Mapping[str, str]) -> None:
        headers = self._read_log()
        if not _has_content(self.path):
            self._logged, self._attempts = [], {}
            return
        if not headers:
            cause = f"exists, and has no {self.log.name} to resume from. {_START_AGAIN}"
            raise InputError(Problem(cause, self.path))
        records, whole = _read(self.path)
        with Problems() as problems:
            answers = [record.parse(PredictionRow, problems) for record in records]
        self._answers = {answer.id: answer for answer in answers if answer}
        lost = {name for name, attempt in self._attempts.items() if attempt.error}
        changes = some(_changes(headers[-1], self._header))
        # With every item lost there is nothing to mix, and other settings may be the cure.
        if changes and lost.issuperset(self._answers):
            self._answers = {}
        elif changes:
            raise InputError(Problem(f"was begun with {changes}. {_START_AGAIN}", self.path))
        asked = {name: attempt.question_sha256 for name, attempt in self._attempts.items()}
        if others := [name for name in self._answers if asked.get(name, "") != questions.get(name)]:
            cause = f"holds answers to other questions: {some(map(quote, others))}. {_START_AGAIN}"
            raise InputError(Problem(cause, self.path))
        if not whole:
            self._rewrite()

    def _read_log(self) -> list[dict[str, Any]]:
        """Keep the log's lines, and return the headers among them: one for each start."""
        if not _has_content(self.log):
            return []
        with self.log.open("rb") as file:
            if _KIND.encode() not in file.readline(100):
                cause = "is where the log would go, and is no log of Podium's; choose another --out"
                raise InputError(Problem(cause, self.log))
        records, _ = _read(self.log)
        self._logged = [record.fields for record in records]
        headers = [record.fields for record in records if "id" not in record.fields]
        if any(header.get("format") != FORMAT for header in headers):
            raise InputError(Problem("was written by a later Podium; upgrade to resume", self.log))
        with Problems() as problems:
            attempts = [r.parse(_Attempt, problems) for r in records if "id" in r.fields]
        self._attempts = {attempt.id: attempt for attempt in attempts if attempt}
        return headers

    def _begin(self) -> None:
        """Put off until there is an answer, so that a run that cannot start leaves nothing."""
        started = datetime.now(UTC).isoformat(timespec="seconds")
        header = {**self._header, "podium": version("podium"), "started": started}
        replace_file(self.log, b"".join(map(_line, [*self._logged, header])))
        self._rewrite()
        self._begun, self._logged = True, []

    def _rewrite(self) -> None:
        replace_file(self.path, b"".join(_line(row.model_dump()) for row in self._answers.values()))


def _fingerprint(item: Item) -> str:
    return hashlib.sha256(json.dumps([item.question, item.choices]).encode()).hexdigest()


def _loggable(settings: Mapping[str, object]) -> dict[str, object]:
    """A server's address stays out of a log that is handed in, and may change between starts."""
    described = {name: value for name, value in settings.items() if name not in _SPEED_SETTINGS}
    described.pop("audio_url", None)
    if "url" in described:
        described["endpoint"] = described.pop("url") is not None
    return described


def _changes(earlier: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    """A setting that only one of the two has came or went with an upgrade, and is no change."""
    old, new = ({"track": h.get("track"), **h.get("settings", {})} for h in (earlier, now))
    for name in ["track"] if old["track"] != new["track"] else new:
        if old.get(name, new[name]) != new[name]:
            yield f"`{name}` {quote(old[name])}, not {quote(new[name])}"


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _read(path: Path) -> tuple[list[Record], bool]:
    """A file's rows, less half a line left at its end by a kill, and whether it ended whole."""
    text, broken = read_text(path), Problems()
    records = list(parse_records(text, path, broken))
    unfinished = text.count("\n") + 1 if text.rpartition("\n")[2].startswith("{") else None
    if damage := [problem for problem in broken.found if problem.line != unfinished]:
        raise InputError(*damage)
    # In bytes, so that a file saved as UTF-16 is written again before a row is added to it.
    return records, path.read_bytes().endswith(b"}\n")


def _line(row: Mapping[str, object]) -> bytes:
    # All ASCII, so that a kill cannot cut a character in two.
    return json.dumps(row).encode() + b"\n"


def _append(path: Path, row: Mapping[str, object]) -> None:
    with path.open("ab") as file:
        file.write(_line(row))
        file.flush()
        os.fsync(file.fileno())
