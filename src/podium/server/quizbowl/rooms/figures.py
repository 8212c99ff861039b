"""What a drafting team is told of each system, from the scores that the site holds."""

from collections.abc import Iterator
from statistics import fmean

from podium.quizbowl import Verdict
from podium.quizbowl.adjudications import TOSSUP
from podium.server.quizbowl.key import read_key
from podium.server.quizbowl.rooms.script import Figures
from podium.server.submissions.models import Status, Submission


def figures_of(submission: Submission) -> Iterator[Figures]:
    """Its own, and those of the same file in other phases, for when its own are still secret."""
    twins = submission.enrolment.submissions.filter(sha256=submission.sha256, status=Status.SCORED)
    others = twins.exclude(sha256="").exclude(phase=submission.phase_id).order_by("received_at")
    for each in (submission, *{twin.phase_id: twin for twin in others}.values()):
        if score := each.scores.first():
            tossups = read_key(each.phase.edition.key).tossups
            buzzes = [
                (buzz.position / len(tossups[buzz.qid].tokens), buzz.verdict != Verdict.ACCEPT)
                for buzz in each.guesses.filter(part=TOSSUP, points__gt=0)
                if buzz.position and buzz.qid in tossups
            ]
            has_bonuses = bool(read_key(each.phase.edition.key).bonuses)
            yield Figures(
                phase=each.phase_id,
                tossup_accuracy=score.columns["raw_accuracy"],
                bonus_accuracy=score.columns["bonus_accuracy"] if has_bonuses else None,
                buzzes_at=fmean(read for read, _ in buzzes) if buzzes else None,
                buzzes_wrong=fmean(wrong for _, wrong in buzzes) if buzzes else None,
            )
