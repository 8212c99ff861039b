"""The review of a phase: the same one as `podium quizbowl score --review`, from stored rows."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from podium.files import some
from podium.quizbowl import review
from podium.quizbowl.rules import deflations
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.models import ScoredGuess
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key

_TEAMS_NAMED = 50


def review_of(phase: Phase) -> review.Review:
    """It tells of hidden scores and of answers, so its reasons and ranks are for organisers."""
    entries = (
        phase.scores.standing()
        .order_by("received_at", "submission")
        .values_list(
            "pk",
            "submission",
            "submission__enrolment",
            "track",
            "columns__size_bytes",
            "columns__penalties_risked",
        )
    )
    return _review(phase, phase.revision, tuple(entries))


def ranks_at_stake(phase: Phase) -> Iterator[str]:
    """A sentence for each board on which the undecided cases could change a rank."""
    names = dict(phase.competition.enrolments.values_list("pk", "team__name"))
    tracks, ranges = phase.competition.track_titles, review_of(phase).rank_ranges
    for track, track_title in tracks.items():
        for board in kind_of(phase).boards(phase.edition):
            on_board = ranges.get(f"{track}/{board.slug}", {})
            if teams := [
                f"{names[int(team)]} ({ranks})"
                for team, ranks in sorted(on_board.items(), key=lambda each: each[1])
                if not ranks.settled
            ]:
                title = f"{track_title}, {board.title}" if len(tracks) > 1 else board.title
                yield f"Ranks that they could change in {title}: {some(teams, _TEAMS_NAMED)}."


# Scoring a submission writes new rows of scores, so `revision` and `scores` name one state.
@lru_cache(maxsize=4)
def _review(phase: Phase, revision: int, scores: tuple[tuple[Any, ...], ...]) -> review.Review:
    rules = Settings.of(phase.edition).scoring
    guesses = defaultdict(list)
    rows = ScoredGuess.objects.filter(phase=phase).order_by("pk")
    for submission, *row in rows.values_list("submission", *review.ScoredGuess._fields[:-1]):
        guesses[submission].append(review.ScoredGuess(*row))
    entries = {
        submission: review.Entry(
            str(enrolment),
            {f"{track}/{board}": share for board, share in deflations(size, rules).items()},
            guesses[submission],
            penalties or 0,
        )
        for _, submission, enrolment, track, size, penalties in scores
    }
    lines = review.answer_lines(read_key(phase.edition.key))
    return review.Review(list(entries.values()), lines, rules)
