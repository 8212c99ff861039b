"""The human awards of a phase, from the rooms that count."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from podium.quizbowl.human_awards import (
    FEWEST_PARTS,
    FEWEST_TO_FIT,
    Influence,
    Said,
    Showing,
    influences,
)
from podium.quizbowl.runs import Output
from podium.ranking import leaders
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms.models import Consultation, Suggestion
from podium.server.quizbowl.rooms.opening import judging
from podium.server.submissions.models import Submission

AWARDS = {
    "boost": ("Best boosted human accuracy", "change"),
    "boost_adjusted": ("Best boosted human accuracy, adjusted", "change"),
    "chosen": ("Most chosen by human teams", "share"),
    "chosen_adjusted": ("Most chosen by human teams, adjusted", "change"),
}
"""Each figure's award, and the format in which it is shown."""


@dataclass(frozen=True)
class Judged:
    consultation: Consultation
    first: Said
    final: Said
    suggestions: list[tuple[Suggestion, Said]]


@dataclass(frozen=True)
class Standing:
    submission: Submission
    accuracy: Fraction | None
    influence: Influence


def judged(phase: Phase) -> Iterator[Judged]:
    """Judged afresh, so they follow adjudications and corrections. A dropped question drops out."""
    questions, _, referee = judging(phase)
    asked = {
        (qid, part.number): (bonus, part)
        for qid, bonus in questions.bonuses.items()
        for part in bonus.parts
    }

    def said(on: Consultation, guess: str, ruled: bool | None) -> Said:
        call = referee.part(*asked[on.qid, on.part], Output(on.part, guess))
        return Said(guess, call.correct_human if ruled is None else ruled)

    counted = Consultation.objects.filter(room__in=phase.rooms.counted())
    for each in counted.prefetch_related("suggestions").iterator(500):
        if (each.qid, each.part) in asked:
            yield Judged(
                each,
                said(each, each.first, each.first_ruled),
                said(each, each.final, each.final_ruled),
                [(one, said(each, one.guess, one.ruled)) for one in each.suggestions.all()],
            )


def standings(phase: Phase) -> list[Standing]:
    """Every system that a team was shown and that is not disqualified, best boost first."""
    showings = [
        Showing(
            str(one.submission_id), asked.pk, asked.qid, asked.part, each.first, said, each.final
        )
        for each in judged(phase)
        for asked in [each.consultation]
        for one, said in each.suggestions
    ]
    seen = phase.submissions.standing().filter(pk__in={each.system for each in showings})
    systems = {str(each.pk): each for each in seen.select_related("enrolment__team")}
    # The column is a float, and a share of whole parts: this gives the share back exactly.
    accuracy = {
        str(pk): Fraction(columns["bonus_accuracy"]).limit_denominator(10**7)
        for pk, columns in phase.scores.filter(submission__in=seen).values_list(
            "submission", "columns"
        )
    }
    found = influences((each for each in showings if each.system in systems), accuracy)
    rows = [Standing(systems[each.system], accuracy.get(each.system), each) for each in found]
    rows.sort(key=lambda row: row.submission.received_at)
    return sorted(rows, key=lambda row: -row.influence.boost.value if row.influence.boost else 2)


def human_awards(phase: Phase) -> dict[str, Any]:
    """For the awards page. An award has no winner until some system has had enough play."""
    rows, awards = standings(phase), []
    for key, (title, format) in AWARDS.items():
        entered = [(row, found) for row in rows if (found := getattr(row.influence, key))]
        awards.append((title, format, leaders(entered, key=lambda pair: pair[1].value)))
    return {"rows": rows, "awards": awards, "fewest": FEWEST_PARTS, "to_fit": FEWEST_TO_FIT}
