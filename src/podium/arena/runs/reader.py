"""Reading questions to a system: which points are asked, and what is written down for each."""

import logging
import time
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from podium.arena.failures import CallError, Cause, LostTooOftenError, ends_the_process
from podium.arena.runs.folder import RunFolder
from podium.arena.runs.journal import MOST_LOSSES, Point
from podium.arena.runs.redaction import KINDS, PLURALS, RedactedQuestion, Spool
from podium.arena.runs.reveal import Reveal
from podium.arena.runs.scheduling import Pending
from podium.arena.runs.totals import Outcome, RunSummary
from podium.arena.systems.interface import Call, Kind, OpenSystem, Reply
from podium.errors import HostError
from podium.models import Usage
from podium.quizbowl.rules import Rules

_CHECKPOINT_SECONDS = 5
_KEPT_CHARACTERS = 2_000
_MOST_WARNINGS = 100

logger = logging.getLogger("podium.arena")


class Row(NamedTuple):
    kind: Kind
    qid: str
    outputs: list[dict[str, Any]]


Calls = Generator[Pending, None, Row]
"""One question. It yields each call to make, and goes on once that has been recorded."""


class Reader:
    def __init__(
        self,
        system: OpenSystem,
        spool: Spool,
        folder: RunFolder,
        rules: Rules,
        between_calls: Callable[[], None],
    ) -> None:
        self._system, self._folder, self._between_calls = system, folder, between_calls
        self._journal, self._totals = folder.journal, folder.journal.totals
        self._kept = max(_KEPT_CHARACTERS, rules.longest_guess)
        self._warnings = list(folder.manifest.warnings)
        self._checkpointed = time.monotonic()
        self._usage = dict(system.usage)
        self.kinds = [kind for kind in KINDS if kind in system.kinds]
        self.total = sum(spool.counts[kind] for kind in self.kinds)
        for kind in KINDS:
            if spool.counts[kind] and kind not in self.kinds:
                self._warn(f"the system does not play {PLURALS[kind]}, so they are left out")
        if spool.missing and not self.played:
            more = spool.missing - len(spool.first_missing)
            names = ", ".join(spool.first_missing) + (f" and {more:,} more" if more else "")
            self._warn(f"the text plays without the pictures that are missing: {names}")

    @property
    def played(self) -> int:
        return sum(self._folder.played[kind] for kind in self.kinds)

    def checkpoint(self) -> RunSummary:
        self._count_tokens()
        summary = self._totals.summary(self.total, self.played, tuple(self._warnings))
        self._folder.checkpoint(summary)
        self._checkpointed = time.monotonic()
        return summary

    def read(self, kind: Kind, place: int, question: RedactedQuestion) -> Calls:
        self._folder.check_room()
        reveal = Reveal(kind, question, self._system, self._warn)
        outputs: list[dict[str, Any]] = []
        forgotten: list[int] = []
        committed = False
        try:
            for index, clue in enumerate(question.clues):
                last = index == len(question.clues) - 1
                if committed and not last and not self._folder.manifest.every_point:
                    continue
                point = (kind, place, clue.at)
                if outcome := self._journal.known.pop(point, None):
                    ended = outcome.failure and ends_the_process(outcome.failure)
                    forgotten = [] if ended else [*forgotten, index]
                else:
                    ready = self._begin(point, question.qid, reveal, index, forgotten)
                    if isinstance(ready, Outcome):
                        outcome = self._record(point, question.qid, ready)
                    else:
                        yield ready
                        outcome = ready.outcome
                said = outcome.output
                if kind == "tossup":
                    where = {"run_idx": index + 1, "token_position": clue.at}
                    outputs.append({**said, "buzz": said.get("buzz", False), **where})
                    committed = committed or outputs[-1]["buzz"]
                else:
                    outputs.append({"number": clue.at, **said})
        finally:
            reveal.clear()
        return Row(kind, question.qid, outputs)

    def finish(self, row: Row) -> None:
        self._folder.finish(*row)
        if time.monotonic() - self._checkpointed > _CHECKPOINT_SECONDS:
            self.checkpoint()

    def _begin(
        self, point: Point, qid: str, reveal: Reveal, index: int, forgotten: list[int]
    ) -> "_Asking | Outcome":
        """The system starts before a picture is put out, and both before the point is entered."""
        self._between_calls()
        if reason := self._totals.exhausted():
            self._system.stop()
            return Outcome(_failed(Cause.NOT_ASKED), detail=reason)
        self._check_losses(point, qid)
        if forgotten:
            self._remind(reveal, point[0], forgotten)
        left, began = self._totals.seconds_left, self._system.now()
        try:
            self._system.prepare(point[0], left)
        except CallError as error:
            self._check_not_stopped(error)
            return Outcome(_failed(error.cause), 0.0, _since(began, self._system), error.detail)
        starting, call = _since(began, self._system), reveal.through(index)
        self._folder.enter(point)

        def settle(result: Reply | BaseException, seconds: float) -> Outcome:
            if isinstance(result, Reply):
                return self._record(
                    point, qid, Outcome(self._output(call, result), seconds, starting)
                )
            if isinstance(result, CallError):
                self._check_not_stopped(result)
                outcome = Outcome(_failed(result.cause), seconds, starting, result.detail)
                return self._record(point, qid, outcome)
            if isinstance(result, HostError | OSError):
                self._check_losses(point, qid, f" ({result})")
            raise result

        return _Asking(self._system, call, max(left - starting, 0.001), settle)

    def _remind(self, reveal: Reveal, kind: Kind, forgotten: list[int]) -> None:
        """Bring a new process to where the last one was in this question, at no cost to it.

        An entry may keep what it worked out at the earlier points. It hears them again in order,
        and what it says is dropped. Anything outside the sandbox can remember them by itself.
        """
        if self._system.sandboxed and self._system.concurrency == 1:
            for index in forgotten:
                try:
                    self._system.prepare(kind, self._totals.seconds_left)
                    self._system.ask(reveal.through(index), self._totals.seconds_left)
                except CallError as error:
                    if ends_the_process(error.cause):
                        break
                self._between_calls()
            self._system.log.take()
        forgotten.clear()

    def _check_not_stopped(self, error: CallError) -> None:
        """A service manager that stops Podium signals the entry too, which looks like a crash."""
        if error.cause in (Cause.CRASH, Cause.START):
            self._between_calls()

    def _check_losses(self, point: Point, qid: str, why: str = "") -> None:
        if self._journal.lost_too_often(point):
            self._folder.fail(point)
            raise LostTooOftenError(
                f"the call at {_where(point, qid)} was lost {MOST_LOSSES} times{why}. Nothing "
                "counts against the entry. Find what stops this machine, and then resume the run"
            )

    def _record(self, point: Point, qid: str, outcome: Outcome) -> Outcome:
        cause = outcome.failure
        first_of_its_kind = outcome.detail and cause and not self._totals.has_seen(cause)
        self._count_tokens()
        self._folder.record(point, outcome)
        if printed := self._system.log.take():
            self._folder.log(_where(point, qid), printed)
        for warning in self._system.warnings:
            self._warn(warning)
        if first_of_its_kind:
            logger.warning("%s: failed call (%s): %s", _where(point, qid), cause, outcome.detail)
        return outcome

    def _count_tokens(self) -> None:
        if (usage := self._system.usage) != self._usage:
            before, self._usage = self._usage, dict(usage)
            self._folder.spend(
                {name: _less(used, before.get(name, Usage())) for name, used in self._usage.items()}
            )

    def _output(self, call: Call, reply: Reply) -> dict[str, Any]:
        output: dict[str, Any] = {"guess": self._cut(reply.answer)}
        if reply.confidence is not None:
            output["confidence"] = reply.confidence
        if call.kind == "tossup":
            output["buzz"] = reply.commit
        else:
            output["explanation"] = self._cut(reply.explanation)
        return output

    def _cut(self, text: str) -> str:
        """A guess that is cut is still too long to be right."""
        return text if len(text) <= self._kept else f"{text[: self._kept]}…"

    def _warn(self, warning: str) -> None:
        if warning not in self._warnings and len(self._warnings) < _MOST_WARNINGS:
            self._warnings.append(warning)
            logger.warning("%s", warning)


class _Asking:
    """One call, from the journal's entry for it to its outcome."""

    outcome: Outcome
    _result: Reply | BaseException

    def __init__(
        self,
        system: OpenSystem,
        call: Call,
        seconds_left: float,
        settle: Callable[[Reply | BaseException, float], Outcome],
    ) -> None:
        self._system, self._call, self._left, self._settle = system, call, seconds_left, settle

    def ask(self) -> None:
        began = self._system.now()
        try:
            self._result = self._system.ask(self._call, self._left)
        except BaseException as error:
            self._result = error
        self._seconds = _since(began, self._system)

    def record(self) -> None:
        self.outcome = self._settle(self._result, self._seconds)


def _where(point: Point, qid: str) -> str:
    return f"{qid}, {'token' if point[0] == 'tossup' else 'part'} {point[2]}"


def _failed(cause: Cause) -> dict[str, Any]:
    return {"guess": "", "failure": cause.value}


def _less(now: Usage, before: Usage) -> Usage:
    return Usage(now.calls - before.calls, now.sent - before.sent, now.received - before.received)


def _since(began: float, system: OpenSystem) -> float:
    return round(system.now() - began, 6)
