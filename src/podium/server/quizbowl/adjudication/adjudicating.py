"""What the rest of the site calls on to keep the desk in step with the scores."""

from collections.abc import Iterator

from podium.server.competitions.kinds import Outcome, Submitted
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import Adjudicated, WarnsOfFinalising
from podium.server.quizbowl.adjudication import desk, protests, queue, tallies
from podium.server.quizbowl.adjudication.case_totals import counted, current_index
from podium.server.quizbowl.adjudication.decisions import suspensions
from podium.server.quizbowl.adjudication.models import (
    CaseIndex,
    CaseTotal,
    QueuedCase,
    ScoredGuess,
    Tally,
)
from podium.server.submissions.models import UNFINISHED

_MOST_REVIEWED_UNASKED = 1_000
"""The review compares every pair of submissions, and a long practice phase may never need it."""


class Adjudicating(Adjudicated, WarnsOfFinalising):
    def save_cases(self, phase: Phase, submission: Submitted, outcome: Outcome) -> None:
        tallies.save_tally(phase, submission, outcome)
        current_index(phase)

    def reset_cases(self, phase: Phase) -> list[str]:
        for table in (ScoredGuess, CaseTotal, QueuedCase, CaseIndex):
            table.objects.filter(phase=phase).delete()
        Tally.objects.filter(submission__phase=phase).delete()
        count = desk.suspend_outdated(phase)
        note = f"{count:,} adjudications on a changed answer wait at the desk to be confirmed"
        return [note] if count else []

    def tend_cases(self, phase: Phase) -> None:
        protests.email_teams(phase)
        busy = phase.submissions.filter(status__in=UNFINISHED).exists()
        if not (busy or phase.finalised_at) and counted(phase).count() <= _MOST_REVIEWED_UNASKED:
            queue.put_in_order(phase)

    def finalising_warnings(self, phase: Phase) -> Iterator[str]:
        if not queue.put_in_order(phase, hurried=True) or queue.OpenCases(phase):
            # It also puts the desk in order again, which is why the count comes after it.
            found = queue.review_all(phase)
            if count := len(queue.OpenCases(phase)):
                waiting = f"Cases still open at the desk: {count:,}."
                yield f"{waiting} The present verdicts on them would stand."
                yield from queue.ranks_at_stake(phase, found)
        if count := suspensions(phase).count():
            yield f"Decisions on a corrected answer that count only if you confirm them: {count:,}."
        if phase.released_at and not phase.announced_at:
            yield "No team could protest: the board has been hidden or frozen since the release."
        if phase.protests_end and phase.in_days_for_protests:
            end = f"{phase.protests_end:%Y-%m-%d %H:%M} UTC"
            if phase.takes_protests:
                yield f"Teams can protest until {end}."
            else:
                yield f"Teams have until {end} to protest, but cannot while results are held back."
