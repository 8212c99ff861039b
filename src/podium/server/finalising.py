"""Setting a phase's final ranks and awards."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils import timezone

from podium.server import scores
from podium.server.adjudicating import cases
from podium.server.kinds import kind_of
from podium.server.models import Division, Phase, Status
from podium.server.models.submissions import UNFINISHED
from podium.server.phases import unfinalised
from podium.server.refusals import Refusal

_DIVISION_AWARDS = {
    Division.ACADEMIC: "Best system from an academic team",
    Division.UNDERGRADUATE: "Best system from undergraduates",
    Division.SECONDARY: "Best system from secondary education",
}


def obstacles(phase: Phase) -> Iterator[str]:
    if phase.released_at is None:
        yield "The phase must be closed and released first."
    pending = phase.submissions.filter(Q(status__in=UNFINISHED) | Q(stale=True))
    if count := pending.filter(disqualification="").count():
        yield f"Submissions still being scored: {count:,}."


def warnings(phase: Phase) -> Iterator[str]:
    if count := cases(phase, only_open=True).count():
        yield f"Cases still open at the desk: {count:,}. The present verdicts on them would stand."
    if kind_of(phase).adjudicated and phase.protests_end and phase.takes_protests:
        yield f"Teams can protest until {phase.protests_end:%Y-%m-%d %H:%M} UTC."
    if count := phase.submissions.filter(status=Status.FAILED).count():
        yield f"Evaluations that the site failed, which would go unranked: {count:,}."
    if (judge := phase.edition.judge) and judge["estimate"]:
        yield f"The judge, {judge['name']}, gives only estimates. Prizes need a stronger one."


def finalise(phase: Phase, *, despite_warnings: bool = False) -> None:
    with unfinalised(phase) as phase:
        if reasons := [*obstacles(phase), *(() if despite_warnings else warnings(phase))]:
            raise Refusal(*reasons)
        phase.frozen_at, phase.hidden = None, None
        scores.choose_best(phase)
        phase.awards, phase.finalised_at = list(_awards(phase)), timezone.now()
        phase.save()


def reopen(phase: Phase) -> None:
    Phase.objects.filter(pk=phase.pk).update(finalised_at=None, awards=[])


def _awards(phase: Phase) -> Iterator[dict[str, str | list[str]]]:
    tracks, boards = phase.competition.track_titles, kind_of(phase).boards(phase.edition)
    for track, track_title in tracks.items():
        ranked = phase.scores.filter(track=track, best=True).order_by("-merit", "received_at")
        contests = [(f"Winner, {board.title}", ranked.filter(board=board.slug)) for board in boards]
        contests += [
            (title, ranked.filter(board=board.slug, submission__enrolment__team__division=division))
            for board in boards
            if board.division_awards
            for division, title in _DIVISION_AWARDS.items()
        ]
        for title, entries in contests:
            if (top := entries.first()) is not None:
                equals = entries.filter(merit=top.merit)
                teams = equals.values_list("submission__enrolment__team__name", flat=True)
                prefix = f"{track_title}: " if len(tracks) > 1 else ""
                yield {"track": track, "title": prefix + title, "teams": list(teams)}
