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
from podium.server.models import Consultation, Phase, Room, Submission, Suggestion, Team
from podium.server.rooms import opening, records, standings
from podium.server.rooms.script import LONGEST_ANSWER, Cue, one_line

FORMAT = 1
MOST_ROWS = 50_000
_REQUIRED = ("team", "qid", "part", "first_answer", "final_answer", "system")


def _probability(text: str) -> float:
    number = text.removesuffix("%").strip().replace(",", ".")
    if not number.replace(".", "", 1).replace("e-", "", 1).isdecimal():
        raise ValueError(f"should be a number from 0 to 1, or a percentage, not {quote(text)}")
    return float(number) / (100 if text.endswith("%") else 1)


_Name = Annotated[str, Field(max_length=80), AfterValidator(lambda name: one_line(name, 80))]
_Answer = Annotated[str, Field(max_length=LONGEST_ANSWER)]
_Verdict = Annotated[bool, BeforeValidator(lambda word: verdict_word(word) == "accept")]


class _SheetRow(Row):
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


def write_sheet(stream: TextIO, phase: Phase) -> None:
    write_table(stream, list(_SheetRow.model_fields), _rows(phase))


def _rows(phase: Phase) -> Iterator[Sequence[object]]:
    rooms = dict(phase.rooms.counted().values_list("pk", "name"))
    names = {s.pk: opening.label(s) for s in phase.submissions.select_related("enrolment__team")}
    word = {True: "accept", False: "reject"}
    for each in standings.judged(phase):
        asked = each.consultation
        answers = [cell for said in (each.first, each.final) for cell in (said[0], word[said[1]])]
        shown: list[Sequence[object]] = [
            (
                *(names[one.submission_id], str(one.submission_id)),
                *(said.guess, word[said.correct], one.confidence, one.explanation),
            )
            for one, said in each.suggestions
        ]
        for cells in shown or [(None,) * 6]:
            yield rooms[asked.room_id], asked.team, asked.qid, asked.part, *answers, *cells, FORMAT


@dataclass
class _Heard:
    """The rows of one team on one part. `row` is the first, on `line`."""

    row: _SheetRow
    line: int
    consultation: Consultation
    suggestions: list[Suggestion] = field(default_factory=list)


def read_sheet(path: Path, phase: Phase) -> tuple[int, int]:
    """Import all of a file or none, and count the records that are new and that are replaced."""
    reader = _Reader(phase)
    with Problems() as problems:
        for count, record in enumerate(read_table(path, _REQUIRED, problems), 1):
            if count > MOST_ROWS:
                raise InputError(Problem(f"has more than the limit of {MOST_ROWS:,} rows", path))
            if row := record.parse(_SheetRow, problems):
                try:
                    reader.add(row, record.line)
                except InputError as error:
                    record.report(str(error), problems)
    if not reader.heard:
        raise InputError(Problem("has no rows below its header", path))
    replaced = _store(list(reader.heard.values()), phase)
    return len(reader.heard) - replaced, replaced


class _Reader:
    def __init__(self, phase: Phase) -> None:
        self.heard: dict[tuple[str, str, str, int], _Heard] = {}
        self._judging = self._questions, _, self._referee = opening.judging(phase)
        self._runs: dict[Submission, Run] = {}
        self._named: defaultdict[str, list[Submission]] = defaultdict(list)
        for each in phase.submissions.exclude(record="").select_related("enrolment__team"):
            names = (str(each.pk), opening.label(each), each.name, each.enrolment.team.name)
            for name in set(map(Team.fold, names)):
                self._named[name].append(each)

    def add(self, row: _SheetRow, line: int) -> None:
        if row.format != FORMAT:
            raise InputError(f"format {row.format} needs a newer Podium")
        if (bonus := find(row.qid, self._questions.bonuses)) is None:
            raise InputError(f"this phase has no bonus {quote(row.qid)}")
        if row.part not in [part.number for part in bonus.parts]:
            raise InputError(f"bonus {bonus.qid} has no part {row.part}")
        cue = Cue(0, bonus.qid, row.part)
        key = Team.fold(row.room), Team.fold(row.team), cue.qid, cue.part
        heard = self.heard.setdefault(key, _Heard(row, line, self._consultation(row, cue)))
        if _answers(heard.consultation) != _answers(self._consultation(row, cue)):
            raise InputError(f"the team's answers or their verdicts differ from line {heard.line}")
        if row.system or row.submission or row.suggestion:
            system = self._system(row)
            if any(each.submission == system for each in heard.suggestions):
                raise InputError(f"{opening.label(system)} is given twice for this team and part")
            heard.suggestions.append(self._suggestion(row, cue, system))

    def _consultation(self, row: _SheetRow, cue: Cue) -> Consultation:
        return Consultation(
            team=row.team,
            qid=cue.qid,
            part=cue.part,
            first=row.first_answer,
            first_ruled=self._ruled(cue, row.first_answer, row.first_verdict),
            final=row.final_answer,
            final_ruled=self._ruled(cue, row.final_answer, row.final_verdict),
        )

    def _suggestion(self, row: _SheetRow, cue: Cue, system: Submission) -> Suggestion:
        guess, confidence, explanation = row.suggestion, row.confidence, row.explanation
        if guess is None:
            if system not in self._runs:
                self._runs[system] = opening.run_of(system, self._questions)
            said = opening.recorded(self._runs[system], cue, *self._judging)
            guess, confidence, explanation = said.guess, said.confidence, said.explanation
        ruled = self._ruled(cue, guess, row.suggestion_verdict)
        return Suggestion(
            submission=system,
            guess=guess,
            ruled=ruled,
            confidence=confidence,
            explanation=explanation,
        )

    def _ruled(self, cue: Cue, guess: str, given: bool | None) -> bool | None:
        """A verdict that the site would give anyway is not kept, and so follows adjudications."""
        own = standings.correct(self._questions, self._referee, cue.qid, cue.part, guess)
        return None if given == own else given

    def _system(self, row: _SheetRow) -> Submission:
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


def _answers(heard: Consultation) -> tuple[object, ...]:
    return folded(heard.first), heard.first_ruled, folded(heard.final), heard.final_ruled


@transaction.atomic
def _store(sheet: list[_Heard], phase: Phase) -> int:
    """A record takes the place of the same team's on the same part in the room of that name."""
    rooms = opening.named_rooms(phase)
    held = Consultation.objects.filter(room__in=rooms.values())
    known = {
        (room, Team.fold(team), qid, part): pk
        for pk, room, team, qid, part in held.values_list("pk", "room", "team", "qid", "part")
    }
    replaced = []
    for each in sheet:
        if (name := Team.fold(each.row.room)) not in rooms:
            rooms[name] = Room.objects.create(
                phase=phase,
                edition=phase.edition,
                name=each.row.room,
                practice=False,
                by_organiser=True,
            )
        new = each.consultation
        new.room = rooms[name]
        if pk := known.get((new.room.pk, Team.fold(new.team), new.qid, new.part)):
            replaced.append(pk)
    Consultation.objects.filter(pk__in=replaced).delete()
    records.add((each.consultation, each.suggestions) for each in sheet)
    return len(replaced)
