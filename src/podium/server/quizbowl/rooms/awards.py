"""The human awards of a phase, from the rooms that count."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from podium.quizbowl.human_awards import (
    FEWEST_PARTS,
    FEWEST_TO_FIT,
    Draft,
    Influence,
    Said,
    Showing,
    influences,
)
from podium.quizbowl.runs import Output
from podium.ranking import leaders
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import entries
from podium.server.quizbowl.rooms.entries import AnyRecord, Entry
from podium.server.quizbowl.rooms.models import Consultation, DraftEntry, TeamBuzz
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
class Standing:
    submission: Submission
    accuracy: Fraction | None
    influence: Influence


class PartJudge:
    """Judges recorded bonus parts afresh, so that they follow adjudications and corrections."""

    def __init__(self, phase: Phase) -> None:
        self._questions, _, self._referee = judging(phase)
        self._parts = {
            (qid, part.number): (bonus, part)
            for qid, bonus in self._questions.bonuses.items()
            for part in bonus.parts
        }

    def still_asks(self, record: AnyRecord) -> bool:
        """A record drops out with its question."""
        if isinstance(record, Consultation):
            return (record.qid, record.part) in self._parts
        return not isinstance(record, TeamBuzz) or record.qid in self._questions.tossups

    def answers(self, entry: Entry) -> dict[object, Said]:
        if not (isinstance(on := entry.record, Consultation) and self.still_asks(on)):
            return {}
        found = {}
        for slot, each in entry.answers.items():
            call = self._referee.part(*self._parts[on.qid, on.part], Output(on.part, each.guess))
            found[slot] = Said(each.guess, call.correct_human if each.ruled is None else each.ruled)
        return found


def standings(phase: Phase) -> list[Standing]:
    """Every system that a team was shown or offered, if it still stands, best boost first."""
    judge, showings, offers = PartJudge(phase), [], []
    for entry in entries.stored(phase.rooms.counted()):
        if isinstance(on := entry.record, DraftEntry):
            offers.append(on)
        elif isinstance(on, Consultation) and (said := judge.answers(entry)):
            first, final = said.pop("first"), said.pop("final")
            showings += [
                Showing(str(system), on.pk, on.qid, on.part, first, suggestion, final)
                for system, suggestion in said.items()
            ]
    known = {each.system for each in showings} | {str(each.submission_id) for each in offers}
    seen = phase.submissions.standing().filter(pk__in=known)
    systems = {str(each.pk): each for each in seen.select_related("enrolment__team")}
    # The column is a float, and a share of whole parts: this gives the share back exactly.
    accuracy = {
        str(pk): Fraction(columns["bonus_accuracy"]).limit_denominator(10**7)
        for pk, columns in phase.scores.filter(submission__in=seen).values_list(
            "submission", "columns"
        )
    }
    standing = (each for each in showings if each.system in systems)
    found = influences(standing, accuracy, _drafts(offers, systems))
    rows = [Standing(systems[each.system], accuracy.get(each.system), each) for each in found]
    rows.sort(key=lambda row: row.submission.received_at)
    return sorted(rows, key=lambda row: -row.influence.boost.value if row.influence.boost else 2)


def human_awards(phase: Phase) -> dict[str, Any]:
    """For the awards page. An award has no winner until some system has had enough play."""
    rows, awards = standings(phase), []
    for key, (title, format) in AWARDS.items():
        entered = [(row, found) for row in rows if (found := getattr(row.influence, key))]
        awards.append((key, title, format, leaders(entered, key=lambda pair: pair[1].value)))
    drafted = DraftEntry.objects.filter(room__in=phase.rooms.counted(), pick__isnull=False).exists()
    limits = {"fewest": FEWEST_PARTS, "to_fit": FEWEST_TO_FIT}
    return {"rows": rows, "awards": awards, "drafted": drafted, **limits}


def _drafts(offers: Iterable[DraftEntry], standing: Collection[str]) -> list[Draft]:
    """A pick of a system that no longer stands was still a pick for which others were on offer."""
    rooms = defaultdict(list)
    for each in sorted(offers, key=lambda each: each.pick or 0):
        rooms[each.room_id].append((str(each.submission_id), each.pick))
    return [
        Draft([system for system, _ in own if system in standing], picks)
        for own in rooms.values()
        if (picks := [system for system, pick in own if pick])
    ]
