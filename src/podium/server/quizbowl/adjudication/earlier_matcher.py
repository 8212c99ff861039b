"""The verdicts of a phase that was scored before an upgrade, such as one that is final."""

from collections.abc import Iterable

from podium.quizbowl import Adjudication, Verdict
from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.answers import matcher_version
from podium.quizbowl.referee import Referee
from podium.quizbowl.runs import Output
from podium.server.competitions.kinds import Submitted
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.models import ScoredGuess
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key

_REASON = "The verdict of the matcher that scored this phase."


def kept_verdicts(phase: Phase, submissions: Iterable[Submitted]) -> list[Adjudication]:
    """The adjudications that make today's matcher give the scores that are on the board."""
    if phase.matchers[-1:] in ([], [matcher_version()]):
        return []
    questions = read_key(phase.edition.key)
    referee = Referee(questions, Settings.of(phase.edition).scoring, "matcher", ())
    stored = ScoredGuess.objects.filter(
        submission__in=[each.pk for each in submissions], points__gt=0, adjudicated=False
    )
    rows = {(each.case, each.position): each for each in stored.order_by("pk")}.values()

    def accepted_now(row: ScoredGuess) -> bool:
        if row.part == TOSSUP and row.position:
            output = Output(row.position, row.guess)
            return referee.tossup(questions.tossups[row.qid], output, row.position).correct
        bonus = questions.bonuses[row.qid]
        part = next(each for each in bonus.parts if each.number == row.part)
        return referee.part(bonus, part, Output(row.part, row.guess)).correct

    changed = {row.case for row in rows if accepted_now(row) != (row.verdict == Verdict.ACCEPT)}
    # An adjudication also covers earlier positions, so each position of a case gets its own.
    return [
        Adjudication(
            row.qid,
            row.part,
            row.guess,
            Verdict.ACCEPT if row.verdict == Verdict.ACCEPT else Verdict.REJECT,
            _REASON,
            row.position,
        )
        for row in rows
        if row.case in changed
    ]
