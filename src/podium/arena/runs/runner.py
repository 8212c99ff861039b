"""Playing a run: which points are asked, and what is written down for each."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from podium.arena.failures import CallError, Cause, host_faults
from podium.arena.runs.folder import Point, Replica, RunFolder
from podium.arena.runs.manifest import new_manifest
from podium.arena.runs.redaction import KINDS, RedactedQuestion, Spool
from podium.arena.runs.reveal import Reveal
from podium.arena.runs.totals import Outcome, RunSummary
from podium.arena.systems.interface import Kind, OpenSystem, Reply
from podium.arena.systems.objects import System
from podium.arena.systems.opening import open_object
from podium.quizbowl.questions import Bonus, Questions, Tossup
from podium.quizbowl.rules import DEFAULT_RULES, Rules

_CHECKPOINT_SECONDS = 5
_KEPT_CHARACTERS = 2_000
_MOST_WARNINGS = 100

logger = logging.getLogger("podium.arena")


def play(
    system: OpenSystem | System,
    questions: Questions | Iterable[Tossup | Bonus],
    out: str | Path,
    *,
    rules: Rules = DEFAULT_RULES,
    every_point: bool = False,
    stop_after: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    replica: Replica | None = None,
) -> RunSummary:
    """Play the tossups and then the bonuses into the folder `out`, resuming what is there.

    `stop_after` plays at most that many more questions. `progress` gets the number played and
    the total, between questions, where an exception from it stops the run with nothing lost.
    `replica` gets (file name, bytes) for each write, before play goes on, so that a copy of the
    run can resume on another machine: the manifest whole, and what is appended to the others.
    A system's failures are recorded and never raised. Raises HostError for this machine's, and
    InputError if `out` holds a run of another system, other questions or other settings.
    """
    if isinstance(questions, Questions):
        questions = chain(questions.tossups.values(), questions.bonuses.values())
    with ExitStack() as held:
        if not isinstance(system, OpenSystem):
            system = held.enter_context(open_object(system))
        with host_faults("write the run"):
            spool = held.enter_context(closing(Spool(rules)))
            spool.add(questions)
            folder = RunFolder(
                Path(out), new_manifest(system, spool, rules, every_point), held, replica
            )
            runner = _Runner(system, spool, folder, rules)
            runner.checkpoint()
        report = progress or (lambda played, total: None)
        try:
            report(runner.played, runner.total)
            for kind, question in islice(runner.remaining(), stop_after):
                with host_faults("write the run"):
                    runner.play(kind, question)
                report(runner.played, runner.total)
        except BaseException:
            # It may be in the middle of a call, whose late reply must not pass for the next one's.
            system.stop()
            with suppress(OSError):
                runner.checkpoint()
            raise
        with host_faults("write the run"):
            return runner.checkpoint()


class _Runner:
    def __init__(self, system: OpenSystem, spool: Spool, folder: RunFolder, rules: Rules) -> None:
        self._system, self._spool, self._folder = system, spool, folder
        self._kept = max(_KEPT_CHARACTERS, rules.longest_guess)
        self._warnings = list(folder.manifest.warnings)
        self._checkpointed = time.monotonic()
        self.total = sum(spool.counts.values())
        if spool.missing and not self.played:
            more = spool.missing - len(spool.first_missing)
            names = ", ".join(spool.first_missing) + (f" and {more:,} more" if more else "")
            self._warn(f"the text plays without the pictures that are missing: {names}")

    @property
    def played(self) -> int:
        return sum(self._folder.played.values())

    def remaining(self) -> Iterator[tuple[Kind, RedactedQuestion]]:
        for kind in KINDS:
            for question in self._spool.read(kind, self._folder.played[kind]):
                yield kind, question

    def checkpoint(self) -> RunSummary:
        summary = self._folder.totals.summary(self.total, self.played, tuple(self._warnings))
        self._folder.checkpoint(summary)
        self._checkpointed = time.monotonic()
        return summary

    def play(self, kind: Kind, question: RedactedQuestion) -> None:
        self._folder.check_room()
        reveal = Reveal(kind, question, self._system, self._warn)
        outputs: list[dict[str, Any]] = []
        committed = False
        try:
            for index, clue in enumerate(question.clues):
                last = index == len(question.clues) - 1
                if committed and not last and not self._folder.manifest.every_point:
                    continue
                point = (kind, self._folder.played[kind], clue.at)
                said = self._outcome(point, question.qid, reveal, index).output
                if kind == "tossup":
                    place = {"run_idx": index + 1, "token_position": clue.at}
                    outputs.append({**said, "buzz": said.get("buzz", False), **place})
                    committed = committed or outputs[-1]["buzz"]
                else:
                    outputs.append({"number": clue.at, **said})
        finally:
            reveal.clear()
        self._folder.finish(kind, question.qid, outputs)
        if time.monotonic() - self._checkpointed > _CHECKPOINT_SECONDS:
            self.checkpoint()

    def _outcome(self, point: Point, qid: str, reveal: Reveal, index: int) -> Outcome:
        folder = self._folder
        if point in folder.known:
            if outcome := folder.known.pop(point):
                return outcome
            outcome = Outcome(_failed(Cause.INTERRUPTED))
        elif reason := folder.totals.exhausted():
            outcome = Outcome(_failed(Cause.NOT_ASKED), detail=reason)
            self._system.stop()
        else:
            outcome = self._ask(point, reveal, index)
        cause = outcome.output.get("failure")
        first_of_its_kind = outcome.detail and cause and not folder.totals.has_seen(cause)
        folder.record(point, outcome)
        printed = self._system.log.take()
        if printed or first_of_its_kind:
            where = f"{qid}, {'token' if point[0] == 'tossup' else 'part'} {point[2]}"
            folder.log(where, printed)
            if first_of_its_kind:
                logger.warning("%s: failed call (%s): %s", where, cause, outcome.detail)
        return outcome

    def _ask(self, point: Point, reveal: Reveal, index: int) -> Outcome:
        """The system starts before a picture is put out, and both before the point is entered."""
        kind, left = point[0], self._folder.totals.seconds_left
        began = time.monotonic()
        try:
            self._system.prepare(kind, left)
        except CallError as error:
            return Outcome(_failed(error.cause), 0.0, _since(began), error.detail)
        starting = _since(began)
        call = reveal.through(index)
        self._folder.enter(point)
        began = time.monotonic()
        try:
            reply = self._system.ask(call, max(left - starting, 0.001))
        except CallError as error:
            return Outcome(_failed(error.cause), _since(began), starting, error.detail)
        return Outcome(self._output(kind, reply), _since(began), starting)

    def _output(self, kind: Kind, reply: Reply) -> dict[str, Any]:
        output: dict[str, Any] = {"guess": self._cut(reply.answer)}
        if reply.confidence is not None:
            output["confidence"] = reply.confidence
        if kind == "tossup":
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


def _failed(cause: Cause) -> dict[str, Any]:
    return {"guess": "", "failure": cause.value}


def _since(began: float) -> float:
    return round(time.monotonic() - began, 6)
