"""Consultations as CSV, a row for each suggestion shown: out of the site, and in from an event."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TextIO

from django.db import transaction
from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from podium.files import InputError, Problem, Problems, Row, quote, read_table, some, write_table
from podium.quizbowl import Run
from podium.quizbowl.adjudications import folded, verdict_word
from podium.quizbowl.questions import find
from podium.server.accounts.models import Team
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import awards, opening, records
from podium.server.quizbowl.rooms.models import Consultation, Suggestion
from podium.server.quizbowl.rooms.script import LONGEST_ANSWER, QuestionRef, one_line
from podium.server.submissions.models import Submission

FORMAT = 1
MOST_ROWS = 50_000
_REQUIRED = ("team", "qid", "part", "first_answer", "final_answer", "system")


def _probability(text: str) -> float:
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        raise ValueError(f"should be from 0 to 1, or a percentage, not {quote(text)}") from None
    return number / 100 if text.endswith("%") else number


_Name = Annotated[str, Field(max_length=80), AfterValidator(lambda name: one_line(name, 80))]
_Answer = Annotated[str, Field(max_length=LONGEST_ANSWER)]
_Verdict = Annotated[bool, BeforeValidator(lambda word: verdict_word(word) == "accept")]


class _CsvRow(Row):
    room: _Name = "Imported"
    team: _Name
    qid: str
    part: PositiveInt
    first_answer: _Answer = ""
    first_verdict: _Verdict | None = None
    final_answer: _Answer = ""
    final_verdict: _Verdict | None = None
    system: str = ""
    submission: str = ""
    suggestion: _Answer | None = None
    suggestion_verdict: _Verdict | None = None
    confidence: Annotated[float, Field(ge=0, le=1), BeforeValidator(_probability)] | None = None
    explanation: Annotated[str, Field(max_length=2_000)] = ""
    format: PositiveInt = FORMAT


def write_records(stream: TextIO, phase: Phase) -> None:
    """A `verdict` is a moderator's word. The site's own is for reading, and is never imported."""
    judged = ("first_judged", "final_judged", "suggestion_judged")
    write_table(stream, [*_CsvRow.model_fields, *judged], _rows(phase))


def _rows(phase: Phase) -> Iterator[Sequence[object]]:
    rooms = dict(phase.rooms.counted().values_list("pk", "name"))
    names = {s.pk: opening.label(s) for s in phase.submissions.select_related("enrolment__team")}
    word = {True: "accept", False: "reject", None: None}
    for each in awards.judged(phase):
        asked = each.consultation
        own = (
            *(rooms[asked.room_id], asked.team, asked.qid, asked.part),
            *(asked.first, word[asked.first_ruled], asked.final, word[asked.final_ruled]),
        )
        last = FORMAT, word[each.first.correct], word[each.final.correct]
        if not each.suggestions:
            yield *own, *[None] * 6, *last, None
        for one, said in each.suggestions:
            system = names[one.submission_id], str(one.submission_id)
            offered = one.guess, word[one.ruled], one.confidence, one.explanation
            yield *own, *system, *offered, *last, word[said.correct]


@dataclass
class _TeamRows:
    """The rows of one team on one part. `row` is the first, on `line`."""

    row: _CsvRow
    line: int
    consultation: Consultation
    suggestions: list[Suggestion] = field(default_factory=list)


def import_records(path: Path, phase: Phase, *, replace: bool) -> tuple[int, int]:
    """Import all of a file or none, and count its records and those that they replace."""
    reader = _Reader(phase)
    with Problems() as problems:
        for count, record in enumerate(read_table(path, _REQUIRED, problems), 1):
            if count > MOST_ROWS:
                raise InputError(Problem(f"has more than the limit of {MOST_ROWS:,} rows", path))
            if row := record.parse(_CsvRow, problems):
                try:
                    reader.add(row, record.line)
                except InputError as error:
                    record.report(str(error), problems)
    if not reader.groups:
        raise InputError(Problem("has no rows below its header", path))
    return len(reader.groups), _store(list(reader.groups.values()), phase, replace)


class _Reader:
    def __init__(self, phase: Phase) -> None:
        self.groups: dict[tuple[str, str, str, int], _TeamRows] = {}
        self._judging = self._questions, _, _ = opening.judging(phase)
        self._runs: dict[Submission, Run] = {}
        self._named: defaultdict[str, list[Submission]] = defaultdict(list)
        for each in phase.submissions.exclude(record="").select_related("enrolment__team"):
            names = (str(each.pk), opening.label(each), each.name, each.enrolment.team.name)
            for name in set(map(Team.fold, names)):
                self._named[name].append(each)

    def add(self, row: _CsvRow, line: int) -> None:
        if row.format != FORMAT:
            raise InputError(f"format {row.format} needs a newer Podium")
        if (bonus := find(row.qid, self._questions.bonuses)) is None:
            raise InputError(f"this phase has no bonus {quote(row.qid)}")
        if row.part not in [part.number for part in bonus.parts]:
            raise InputError(f"bonus {bonus.qid} has no part {row.part}")
        ref = QuestionRef(0, bonus.qid, row.part)
        key = Team.fold(row.room), Team.fold(row.team), ref.qid, ref.part
        group = self.groups.setdefault(key, _TeamRows(row, line, self._consultation(row, ref)))
        if _answers(group.consultation) != _answers(self._consultation(row, ref)):
            raise InputError(f"the team's answers or their verdicts differ from line {group.line}")
        if row.system or row.submission or row.suggestion:
            system = self._system(row)
            if any(each.submission == system for each in group.suggestions):
                raise InputError(f"{opening.label(system)} is given twice for this team and part")
            group.suggestions.append(self._suggestion(row, ref, system))

    def _consultation(self, row: _CsvRow, ref: QuestionRef) -> Consultation:
        return Consultation(
            team=row.team,
            qid=ref.qid,
            part=ref.part,
            first=row.first_answer,
            first_ruled=row.first_verdict,
            final=row.final_answer,
            final_ruled=row.final_verdict,
        )

    def _suggestion(self, row: _CsvRow, ref: QuestionRef, system: Submission) -> Suggestion:
        guess, confidence, explanation = row.suggestion, row.confidence, row.explanation
        if guess is None:
            if system not in self._runs:
                self._runs[system] = opening.run_of(system, self._questions)
            said = opening.recorded(self._runs[system], ref, *self._judging)
            guess, confidence, explanation = said.guess, said.confidence, said.explanation
        return Suggestion(
            submission=system,
            guess=guess,
            ruled=row.suggestion_verdict,
            confidence=confidence,
            explanation=explanation,
        )

    def _system(self, row: _CsvRow) -> Submission:
        by_id, by_name = (self._named.get(Team.fold(n), []) for n in (row.submission, row.system))
        if by_id and by_name and by_id[0] not in by_name:
            raise InputError("`system` and `submission` name different entries")
        found, name = by_id or by_name, quote(row.system or row.submission)
        if not found:
            known = sorted({opening.label(each[0]) for each in self._named.values()})
            raise InputError(
                f"no entry of this phase is named {name}; it has {some(known) or 'none'}"
            )
        if len(found) > 1:
            choice = some(f"{each.pk} ({opening.label(each)})" for each in found)
            raise InputError(f"{name} fits several entries; give one as `submission`: {choice}")
        return found[0]


def _answers(each: Consultation) -> tuple[object, ...]:
    return folded(each.first), each.first_ruled, folded(each.final), each.final_ruled


@transaction.atomic
def _store(groups: list[_TeamRows], phase: Phase, replace: bool) -> int:
    """A file holds the whole of each room that it names, so no play can be counted twice."""
    known = opening.named_rooms(phase)
    names = {Team.fold(each.row.room): each.row.room for each in reversed(groups)}
    rooms = {name: known[name] for name in names if name in known}
    with Problems() as problems:
        for room in rooms.values():
            if room.withdrawn:
                problems.add(f"the room {quote(room.name)} is withdrawn; restore it first")
            elif not replace and room.consultations.exists():
                remedy = "tick Replace, or give another name in the `room` column"
                problems.add(f"the room {quote(room.name)} already has records; {remedy}")
    held = Consultation.objects.filter(room__in=rooms.values())
    replaced = held.count()
    held.delete()
    for each in groups:
        if (name := Team.fold(each.row.room)) not in rooms:
            rooms[name] = phase.rooms.create(
                edition=phase.edition, name=names[name], practice=False, by_organiser=True
            )
        each.consultation.room = rooms[name]
    records.add((each.consultation, each.suggestions) for each in groups)
    return replaced
