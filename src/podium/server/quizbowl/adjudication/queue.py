"""The desk's queue: the review of `podium quizbowl score --review`, from stored rows.

The whole review is needed only when the entries change. A decision reviews its own question again.
The queue tells of hidden scores and of answers, so its reasons and ranks are for organisers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import transaction
from django.db.models import Q

from podium.files import some
from podium.quizbowl import review
from podium.quizbowl.adjudications import Case
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.case_totals import counted, current_index
from podium.server.quizbowl.adjudication.decisions import answer_to, case_key, log_of, suspensions
from podium.server.quizbowl.adjudication.models import (
    CaseIndex,
    CaseTotal,
    Guess,
    Protest,
    QueuedCase,
    ScoredGuess,
)
from podium.server.quizbowl.adjudication.tallies import UNDEFLATED, shares_of
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key

_TEAMS_NAMED = 50
_MOST_ANSWERS_IN_A_HURRY = 10_000
"""Entries times questions. So many take about a second to review."""
_MOST_REVIEWED_ALONE = 100
"""With more questions than this, the whole review is the cheaper."""


class OpenCases:
    """The keys of the cases that await the desk, as a list of which only a slice is ever read.

    Protests and suspended decisions come first, and then the last whole review in its order.
    """

    def __init__(self, phase: Phase) -> None:
        waiting = [*Protest.objects.filter(phase=phase, decision=None), *suspensions(phase)]
        asked = {each.case for each in waiting if answer_to(phase, each)}
        totals = CaseTotal.objects.filter(phase=phase, case__in=asked)
        points = dict(totals.values_list("case", "millionths"))
        self._first = sorted(asked, key=lambda case: (-points.get(case, 0), case))
        self._rest = QueuedCase.objects.filter(phase=phase, open=True).exclude(case__in=asked)

    def __len__(self) -> int:
        return len(self._first) + self._rest.count()

    def __getitem__(self, span: slice) -> list[str]:
        start, stop = (max(0, end - len(self._first)) for end in (span.start, span.stop))
        rest = self._rest.order_by("-priority", "pk").values_list("case", flat=True)
        return [*self._first[span], *rest[start:stop]]

    def place(self, case: str) -> int | None:
        """How many come before a case, if it is open."""
        if case in self._first:
            return self._first.index(case)
        if (own := self._rest.filter(case=case).first()) is None:
            return None
        ahead = Q(priority__gt=own.priority) | Q(pk__lt=own.pk)
        return len(self._first) + self._rest.filter(ahead, priority__gte=own.priority).count()


def put_in_order(phase: Phase, *, hurried: bool = False) -> bool:
    """Make the queue again if the entries have changed, and say whether it is up to date.

    A `hurried` caller leaves a large phase to the workers.
    """
    index = current_index(phase)
    if index.queued != index.totalled and not phase.rescoring:
        if hurried and len(index.totalled) * phase.question_count > _MOST_ANSWERS_IN_A_HURRY:
            return False
        review_all(phase)
    return True


def is_made(phase: Phase) -> bool:
    """Whether there is a queue to work through, though it may lack the latest entries."""
    return CaseIndex.objects.filter(phase=phase, queued__isnull=False).exists()


def review_all(phase: Phase) -> review.Review:
    """Review every guess, and store the queue. The lock is held only for the storing."""
    index, latest = current_index(phase), log_of(phase).last()
    lines = review.answer_lines(read_key(phase.edition.key))
    found = review.Review(_entries(phase), lines, Settings.of(phase.edition).scoring)
    rows = [_queued(phase, row, found.ordering) for row in found.rows]
    with transaction.atomic():
        held = phase.locked()
        same_round = CaseIndex.objects.filter(pk=index.pk)
        if not held.rescoring and same_round.update(queued=index.totalled, ordering=found.ordering):
            QueuedCase.objects.filter(phase=phase).delete()
            QueuedCase.objects.bulk_create(rows)
            review_again(held, log_of(phase).filter(pk__gt=latest.pk if latest else 0))
    return found


def review_again(phase: Phase, decided: Iterable[Guess]) -> None:
    """Bring the queue of a locked phase up to date on the questions of some new decisions."""
    questions = {(each.qid, each.part): answer_to(phase, each) for each in decided}
    index = CaseIndex.objects.filter(phase=phase)
    if len(questions) > _MOST_REVIEWED_ALONE:
        index.update(queued=None)
    elif ordering := index.values_list("ordering", flat=True).first():
        for (qid, part), answer in questions.items():
            if answer:
                line = review.with_alternatives(answer)
                _review_question(phase, qid, part, line, review.Ordering(*ordering))


def ranks_at_stake(phase: Phase, found: review.Review) -> Iterator[str]:
    """A sentence for each board on which the undecided cases could change a rank."""
    names = dict(phase.competition.enrolments.values_list("pk", "team__name"))
    tracks = phase.competition.track_titles
    for track, track_title in tracks.items():
        for board in (*kind_of(phase).boards(phase.edition), UNDEFLATED):
            on_board = found.rank_ranges.get(f"{track}/{board.slug}", {})
            if teams := [
                f"{names[int(team)]} ({ranks})"
                for team, ranks in sorted(on_board.items(), key=lambda each: each[1])
                if not ranks.settled
            ]:
                title = f"{track_title}, {board.title}" if len(tracks) > 1 else board.title
                yield f"Ranks that they could change in {title}: {some(teams, _TEAMS_NAMED)}."


def _entries(phase: Phase) -> list[review.Entry]:
    rules = Settings.of(phase.edition).scoring
    guesses = defaultdict(list)
    rows = ScoredGuess.objects.filter(phase=phase).order_by("pk")
    for submission, *row in rows.values_list("submission", *review.ScoredGuess._fields):
        guesses[submission].append(review.ScoredGuess._make(row))
    scores = (
        phase.scores.filter(submission__in=counted(phase))
        .order_by("received_at", "submission")
        .values_list(
            "submission", "enrolment", "track", "columns__size_bytes", "columns__penalties_risked"
        )
    )
    entries = {
        submission: review.Entry(
            str(enrolment),
            {f"{track}/{board}": share for board, share in shares_of(size, rules).items()},
            guesses[submission],
            penalties or 0,
        )
        for submission, enrolment, track, size, penalties in scores
    }
    return list(entries.values())


def _review_question(
    phase: Phase, qid: str, part: int, line: str, ordering: review.Ordering
) -> None:
    stored = ScoredGuess.objects.filter(
        phase=phase, qid=qid, part=part, submission__in=counted(phase)
    )
    fields = "submission__enrolment", "track_record", *review.ScoredGuess._fields[2:]
    guesses: list[Any] = [
        (str(team), review.ScoredGuess(qid, part, *row), record)
        for team, record, *row in stored.values_list(*fields)
    ]
    cases = {Case.of(qid, part, text) for text in {guess.guess for _, guess, _ in guesses}}
    keys = {case_key(case): case for case in cases}
    known = {row.case: row for row in QueuedCase.objects.filter(phase=phase, case__in=keys)}
    effects = {keys[key]: row.effect for key, row in known.items()}
    rules = Settings.of(phase.edition).scoring
    rows = [
        _queued(phase, row, ordering)
        for row in review.review_question(guesses, line, effects, ordering, rules)
    ]
    closed = known.keys() - {row.case for row in rows}
    QueuedCase.objects.filter(phase=phase, case__in=closed).update(open=False)
    QueuedCase.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=("phase", "case"),
        update_fields=("open", "priority", "why"),
    )


def _queued(phase: Phase, row: review.ReviewRow, ordering: review.Ordering) -> QueuedCase:
    return QueuedCase(
        phase_id=phase.pk,
        case=case_key(row.case),
        open=True,
        priority=ordering.priority(row),
        effect=row.effect,
        why=row.why,
    )
