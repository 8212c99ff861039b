"""The points and systems of each case, kept as running sums so that no page adds them up."""

from collections import Counter
from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.db.models import Count, QuerySet

from podium.quizbowl.totals import MILLION
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.models import CaseIndex, CaseTotal, ScoredGuess
from podium.server.services.bulk import batches
from podium.server.submissions.models import Status, Submission


def counted(phase: Phase) -> QuerySet[Submission]:
    """The submissions whose guesses make up the cases."""
    return phase.submissions.standing().filter(status=Status.SCORED).order_by()


def case_totals(phase: Phase) -> QuerySet[CaseTotal]:
    """Those that move most points first."""
    current_index(phase)
    return CaseTotal.objects.filter(phase=phase).order_by("-millionths", "case")


def current_index(phase: Phase) -> CaseIndex:
    """Bring the totals up to date with whoever has been scored, disqualified or reinstated."""
    # A phase with no entries gets no row, which would keep a load from removing the phase.
    index = CaseIndex.objects.filter(phase=phase).first() or CaseIndex(queued=[])
    if index.totalled == _ids(phase):
        return index
    with transaction.atomic():
        phase.locked()
        index, _ = CaseIndex.objects.get_or_create(phase=phase)
        before, index.totalled = set(index.totalled), _ids(phase)
        _add(phase, set(index.totalled) - before, 1)
        _add(phase, before - set(index.totalled), -1)
        index.save()
    return index


def _ids(phase: Phase) -> list[str]:
    return sorted(pk.hex for pk in counted(phase).values_list("pk", flat=True))


def _add(phase: Phase, submissions: Collection[str], sign: int) -> None:
    millionths, systems = Counter[str](), Counter[str]()
    for ids in batches(map(UUID, submissions)):
        guesses = ScoredGuess.objects.filter(submission__in=ids, points__gt=0)
        for case, points, count in guesses.values_list("case", "points").annotate(Count("pk")):
            millionths[case] += sign * count * round(points * MILLION)
            systems[case] += sign * count
    for batch in batches(systems):
        known = CaseTotal.objects.filter(phase=phase, case__in=batch)
        for case, total, count in known.values_list("case", "millionths", "systems"):
            millionths[case] += total
            systems[case] += count
        known.delete()
        CaseTotal.objects.bulk_create(
            CaseTotal(phase=phase, case=case, millionths=millionths[case], systems=systems[case])
            for case in batch
            if systems[case]
        )
