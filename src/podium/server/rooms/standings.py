"""The human awards of a phase, from the rooms that count."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from podium.quizbowl.human_awards import Estimate, Influence, Said, Showing, influences
from podium.quizbowl.runs import Output
from podium.server.models import Consultation, Phase, Submission, Suggestion
from podium.server.rooms.opening import judging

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
    seen = phase.submissions.filter(pk__in={each.system for each in showings}, disqualification="")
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


def winners(rows: list[Standing], award: str) -> list[tuple[Standing, Estimate]]:
    """Those with the best exact figure; none if no system has had enough play."""
    entered = [(row, found) for row in rows if (found := getattr(row.influence, award))]
    best = max((found.value for _, found in entered), default=None)
    return [(row, found) for row, found in entered if found.value == best]
