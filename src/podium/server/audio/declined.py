"""Chains that the judge's service declined for their content. Only organisers are told."""

from podium.server.competitions.models import Phase
from podium.server.submissions.models import Submission


def declined_chains(phase: Phase) -> list[tuple[Submission, int]]:
    """Each standing submission that has some, the best first, and how many it has."""
    scores = phase.scores.standing().filter(columns__declined__gt=0).defer("resamples")
    return [
        (score.submission, score.columns["declined"])
        for score in scores.select_related("submission__enrolment__team")
    ]
