"""Writing the log: deciding cases, undoing decisions, and suspending those on a changed answer."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F

from podium.files import Problems, quote
from podium.quizbowl import Adjudication, Verdict
from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.referee import with_packet_qid
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication import protests, queue, tallies
from podium.server.quizbowl.adjudication.cases import guess_of
from podium.server.quizbowl.adjudication.decisions import (
    REVERSED,
    answer_hash,
    answer_to,
    case_key,
    is_outdated,
    log_of,
    next_to_undo,
    not_undone,
    standing_decisions,
)
from podium.server.quizbowl.adjudication.models import Decision, Guess
from podium.server.quizbowl.key import read_key
from podium.server.web.refusals import Refusal

LONGEST_REASON = 2_000
LAST_POSITION = 1_000_000
MOST_AT_ONCE = 10_000

_PLAIN_REASONS = {
    "accept": "Equivalent to the answer.",
    "reject": "Not equivalent to the answer.",
    REVERSED: "The decision is withdrawn.",
}
_SUSPENDED = "The answer was corrected, so the decision does not count until it is confirmed."


def decide(
    phase: Phase,
    case: str,
    verdict: str,
    *,
    by: int | None,
    reason: str = "",
    last_position: int | None = None,
    seen: int | None = None,
    answer_seen: str = "",
) -> Decision:
    """Add a line to the log, and change the scores that it touches. `by` is an account's id.

    `seen` is the last line that the decider's page knew of. With it, a form that is sent twice
    counts once, and nobody overrules a colleague unawares. `answer_seen` is the hash of the answer
    that the page showed.
    """
    with phase.unfinalised() as phase:
        guess = guess_of(phase, case)
        if last_position and guess.part != TOSSUP:
            raise Refusal("only a tossup has positions", status=422)
        earlier = log_of(phase).filter(case=case, last_position=last_position).last()
        if earlier and seen is not None and earlier.pk > seen:
            if (earlier.decided_by_id, earlier.verdict) == (by, verdict):
                return earlier
            raise Refusal("that case has been decided since your page was loaded; reload it")
        if verdict == REVERSED and not (
            earlier and (earlier.verdict != REVERSED or earlier.suspends_id)
        ):
            raise Refusal("that case has no decision to reverse")
        line = _line(phase, guess, verdict, reason, last_position=last_position, decided_by_id=by)
        if answer_seen not in ("", line.answer_hash):
            raise Refusal("that answer has been corrected since your page was loaded; reload it")
        _record(phase, [line])
        return line


def decide_all(phase: Phase, adjudications: Sequence[Adjudication], *, by: int) -> int:
    """Log the decisions of a file, all or none, and count those that were not already in force."""
    if len(adjudications) > MOST_AT_ONCE:
        raise Refusal(f"a file may hold {MOST_AT_ONCE:,} decisions at most", status=413)
    with phase.unfinalised() as phase:
        questions, lines = read_key(phase.edition.key), []
        with Problems() as problems:
            for each in (with_packet_qid(each, questions) for each in adjudications):
                guess = Decision(
                    phase=phase,
                    case=case_key(each.case),
                    qid=each.qid,
                    part=each.part,
                    guess=each.guess,
                )
                verdict = "accept" if each.verdict is Verdict.ACCEPT else "reject"
                more = {"last_position": each.last_position, "decided_by_id": by}
                lines.append(line := _line(phase, guess, verdict, each.reason, **more))
                if fault := _fault(phase, line):
                    problems.add(f"{quote(each.guess)} on {each.qid} part {each.part}: {fault}")
        held = set(
            standing_decisions(phase).values_list("case", "last_position", "verdict", "reason")
        )
        new = [d for d in lines if (d.case, d.last_position, d.verdict, d.reason) not in held]
        _record(phase, new)
        return len(new)


def undo(phase: Phase, line: int, *, by: int) -> Decision:
    """Put a case back as it was before an organiser's last line, by adding another."""
    with phase.unfinalised() as phase:
        if done := log_of(phase).filter(undoes=line).first():
            return done
        last = next_to_undo(phase, by)
        if last is None or last.pk != line:
            raise Refusal("that is no longer your last decision; reload the desk")
        on_case = not_undone(phase).filter(case=last.case, last_position=last.last_position)
        before = on_case.filter(pk__lt=last.pk).last()
        if before and before.suspends:
            restored = _suspension(phase, before.suspends)
        elif before is None or before.verdict == REVERSED:
            restored = _line(phase, last, REVERSED)
        elif is_outdated(phase, before):
            restored = _suspension(phase, before)
        else:
            restored = _line(phase, last, before.verdict, before.reason)
        restored.last_position = last.last_position
        restored.undoes, restored.decided_by_id = last, by
        _record(phase, [restored], restoring=before)
        return restored


def suspend_outdated(phase: Phase) -> int:
    """Take back the decisions on answers that have changed, in a locked phase with no guesses."""
    lines = [_suspension(phase, d) for d in standing_decisions(phase) if is_outdated(phase, d)]
    protests.settle(phase, Decision.objects.bulk_create(lines))
    return len(lines)


def _record(phase: Phase, lines: Sequence[Decision], restoring: Decision | None = None) -> None:
    """All that follows from new lines, in the transaction that holds the phase's lock."""
    if lines:
        Decision.objects.bulk_create(lines)
        Phase.objects.filter(pk=phase.pk).update(revision=F("revision") + 1)
        protests.settle(phase, lines, made_before=restoring.decided_at if restoring else None)
        tallies.apply_decisions(phase, {line.case for line in lines})
        queue.review_again(phase, lines)


def _line(phase: Phase, guess: Guess, verdict: str, reason: str = "", **more: Any) -> Decision:
    answer = answer_to(phase, guess)
    return Decision(
        **guess.naming,
        answer_line=answer.line if answer else "",
        answer_hash=answer_hash(answer) if answer else "",
        verdict=verdict,
        reason=reason.strip() or _PLAIN_REASONS[verdict],
        **more,
    )


def _suspension(phase: Phase, held: Decision) -> Decision:
    return _line(phase, held, REVERSED, _SUSPENDED, last_position=held.last_position, suspends=held)


def _fault(phase: Phase, line: Decision) -> str | None:
    if answer_to(phase, line) is None:
        return "this phase has no such question"
    if not line.guess.strip():
        return "an empty guess is always wrong"
    if len(line.reason) > LONGEST_REASON:
        return f"a reason may have {LONGEST_REASON:,} characters at most"
    if (line.last_position or 0) > LAST_POSITION:
        return f"`last_position` may be {LAST_POSITION:,} at most"
    return None
