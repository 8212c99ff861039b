"""Freezing a phase's boards, by taking the copy of its scores that the public is then shown."""

from django.utils import timezone

from podium.server.competitions.models import Phase
from podium.server.leaderboards.models import FrozenScore


def freeze(phase: Phase) -> None:
    """For a locked phase."""
    if phase.frozen_at:
        return
    phase.scores.copy_to(FrozenScore)
    phase.frozen_at, phase.frozen_edition = timezone.now(), phase.edition_shown(live=True)
    phase.save()


def unfreeze(phase: Phase) -> None:
    """For a locked phase."""
    phase.frozenscores.all().delete()
    phase.latescores.all().delete()
    phase.frozen_at, phase.frozen_edition = None, None
    phase.save()
