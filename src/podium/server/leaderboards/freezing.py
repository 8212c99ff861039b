"""Freezing a phase's boards, by taking the copy of its scores that the public is then shown."""

from django.utils import timezone

from podium.server.competitions.models import Phase
from podium.server.leaderboards import scores
from podium.server.leaderboards.models import FrozenScore, Score
from podium.server.web.refusals import Refusal

_BATCH = 500


def freeze(phase: Phase) -> None:
    """For a locked phase."""
    if phase.frozen_at:
        return
    if count := scores.outdated(phase).count():
        raise Refusal(
            f"the board is not whole, with {count:,} still to be rescored; "
            "wait for that, or hide the scores"
        )
    keys = list(phase.scores.values_list("pk", flat=True))
    for start in range(0, len(keys), _BATCH):
        rows = Score.objects.filter(pk__in=keys[start : start + _BATCH]).values()
        FrozenScore.objects.bulk_create(FrozenScore(**row | {"id": None}) for row in rows)
    phase.frozen_at, phase.frozen_edition = timezone.now(), phase.edition
    phase.save()


def unfreeze(phase: Phase) -> None:
    """For a locked phase."""
    phase.frozenscores.all().delete()
    phase.frozen_at, phase.frozen_edition = None, None
    phase.save()
