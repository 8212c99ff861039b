"""Records of human play as CSV: out of the site, and in from an event."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TextIO

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from podium.files import InputError, Problem, Problems, Row, quote, read_table, some, write_table
from podium.quizbowl import Run
from podium.quizbowl.adjudications import folded, verdict_word
from podium.quizbowl.human_rules import TEAMS
from podium.quizbowl.questions import find
from podium.quizbowl.runs import Output
from podium.server.accounts.models import Team
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import entries, opening
from podium.server.quizbowl.rooms.awards import PartJudge
from podium.server.quizbowl.rooms.entries import Entry
from podium.server.quizbowl.rooms.models import (
    Consultation,
    DraftEntry,
    Suggestion,
    TeamBuzz,
    TeamTotal,
)
from podium.server.quizbowl.rooms.script import LONGEST_ANSWER, QuestionRef, one_line
from podium.server.submissions.models import Submission

FORMAT = 2
MOST_ROWS = 50_000
WORDS = {True: "accept", False: "reject"}
_REQUIRED = ("team", "qid", "part", "first_answer", "final_answer", "system")
_NEEDED = {
    "bonus": ("team", "qid", "part"),
    "buzz": ("team", "qid"),
    "draft": (),
    "total": ("team", "points"),
}


def _probability(text: str) -> float:
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        raise ValueError(f"should be from 0 to 1, or a percentage, not {quote(text)}") from None
    return number / 100 if text.endswith("%") else number


def _points(text: str) -> str:
    if re.search(r"\d,\d{3}(?!\d)", text):
        raise ValueError(f"{quote(text)} can be read in two ways; write it with no comma")
    return text.replace("−", "-").replace(",", ".")


_Name = Annotated[str, Field(max_length=80), AfterValidator(lambda name: one_line(name, 80))]
_Answer = Annotated[str, Field(max_length=LONGEST_ANSWER)]
_Verdict = Annotated[bool, BeforeValidator(lambda word: verdict_word(word) == "accept")]
_Count = Annotated[int, Field(ge=1, le=1_000_000)]


class _CsvRow(Row):
    """Format 2 adds the columns from `record` on. A `judged` cell is read only to be checked."""

    room: _Name = "Imported"
    team: _Name = ""
    qid: str = ""
    part: _Count | None = None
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
    format: PositiveInt | None = None
    first_judged: _Verdict | None = None
    final_judged: _Verdict | None = None
    suggestion_judged: _Verdict | None = None
    record: _Name = ""
    kind: Annotated[Literal["bonus", "buzz", "draft", "total"], BeforeValidator(folded)] = "bonus"
    position: _Count | None = None
    answer: _Answer = ""
    verdict: _Verdict | None = None
    pick: _Count | None = None
    points: Annotated[float, Field(gt=-1e9, lt=1e9), BeforeValidator(_points)] | None = None


def write_records(stream: TextIO, phase: Phase) -> None:
    """A `verdict` is a moderator's word. The site's own is for reading, and is never imported."""
    columns = list(_CsvRow.model_fields)
    rows = ([_cell(row.get(column)) for column in columns] for row in _rows(phase))
    write_table(stream, columns, rows)


def _cell(value: object) -> object:
    return WORDS[value] if isinstance(value, bool) else value


def _rows(phase: Phase) -> Iterator[dict[str, Any]]:
    judge, rooms = PartJudge(phase), dict(phase.rooms.counted().values_list("pk", "name"))
    names = {s.pk: opening.label(s) for s in phase.submissions.select_related("enrolment__team")}
    for entry in entries.stored(phase.rooms.counted()):
        if not judge.still_asks(record := entry.record):
            continue
        judged = {slot: said.correct for slot, said in judge.answers(entry).items()}
        for row in entry.rows():
            system = row.get("submission")
            yield row | {
                "room": rooms[record.room_id],
                "record": record.uid,
                "format": FORMAT,
                "submission": system and str(system),
                "system": system and names[system],
                "first_judged": judged.get("first"),
                "final_judged": judged.get("final"),
                "suggestion_judged": judged.get(system),
            }


class JudgedCell(NamedTuple):
    """A `judged` cell of a file. `slot` is its answer's key in `Entry.answers`."""

    line: int
    answer: str
    slot: object
    correct: bool


@dataclass(eq=False)
class FileEntry:
    """A record as a file has it, from `line` on."""

    entry: Entry
    room: str
    line: int
    exported: bool
    """It came from a site, and so gives its format."""
    judged: list[JudgedCell] = field(default_factory=list)


def read_entries(path: Path, phase: Phase) -> list[FileEntry]:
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
    if not (found := list(reader.found.values())):
        raise InputError(Problem("has no rows below its header", path))
    if faults := [Problem(cause, path, line) for cause, line in _clashes(found)]:
        raise InputError(*faults)
    return found


def _clashes(found: Sequence[FileEntry]) -> Iterator[tuple[str, int]]:
    lines: dict[object, int] = {}
    totals = defaultdict(list)
    for each in found:
        record, room = each.entry.record, Team.fold(each.room)
        if record.uid and (line := lines.setdefault(record.uid, each.line)) != each.line:
            yield f"line {line} has the same `record`; clear that cell in a new row", each.line
        if isinstance(record, DraftEntry) and record.pick:
            if (line := lines.setdefault((room, record.pick), each.line)) != each.line:
                yield f"line {line} has pick {record.pick} too", each.line
        elif isinstance(record, TeamTotal):
            totals[room].append(each)
    for own in totals.values():
        if len(own) != TEAMS:
            cause = f"a match has {TEAMS} totals, but the room {quote(own[0].room)} has {len(own)}"
            yield cause, own[0].line


class _Reader:
    def __init__(self, phase: Phase) -> None:
        self.found: dict[object, FileEntry] = {}
        self._judging = self._questions, _, self._referee = opening.judging(phase)
        self._runs: dict[Submission, Run] = {}
        self._named: defaultdict[str, list[Submission]] = defaultdict(list)
        for each in phase.submissions.exclude(record="").select_related("enrolment__team"):
            names = (str(each.pk), opening.label(each), each.name, each.enrolment.team.name)
            for name in set(map(Team.fold, names)):
                self._named[name].append(each)

    def add(self, row: _CsvRow, line: int) -> None:
        if (row.format or FORMAT) > FORMAT:
            raise InputError(f"format {row.format} needs a newer Podium")
        if missing := [name for name in _NEEDED[row.kind] if getattr(row, name) in ("", None)]:
            raise InputError("; ".join(f"`{name}` is missing" for name in missing))
        new = FileEntry(Entry(self._record(row)), row.room, line, exported=row.format is not None)
        whole = self.found.setdefault((Team.fold(row.room), new.entry.key), new)
        whole.entry.record.uid = whole.entry.record.uid or row.record
        if isinstance(part := new.entry.record, Consultation):
            self._add_to_part(row, line, whole, part)
        elif whole is not new:
            raise InputError(f"this {row.kind} row repeats line {whole.line}")

    def _add_to_part(self, row: _CsvRow, line: int, whole: FileEntry, part: Consultation) -> None:
        if _team_answers(whole.entry) != _team_answers(Entry(part)):
            raise InputError(f"the team's answers or their verdicts differ from line {whole.line}")
        slots: dict[str, object] = {"first": "first", "final": "final"}
        if row.system or row.submission or row.suggestion:
            system = self._system(row)
            if system.pk in whole.entry.answers:
                raise InputError(f"{opening.label(system)} is given twice for this team and part")
            ref, slots["suggestion"] = QuestionRef(0, part.qid, part.part), system.pk
            whole.entry.suggestions.append(self._suggestion(row, ref, system))
        for answer, slot in slots.items():
            if (correct := getattr(row, f"{answer}_judged")) is not None:
                whole.judged.append(JudgedCell(line, answer, slot, correct))

    def _record(self, row: _CsvRow) -> entries.AnyRecord:
        if row.kind == "total":
            return TeamTotal(team=row.team, points=row.points or 0.0)
        if row.kind == "draft":
            if bool(row.team) != bool(row.pick):
                raise InputError("give both `team` and `pick`, or neither if no team took it")
            return DraftEntry(team=row.team, pick=row.pick, submission=self._system(row))
        return self._buzz(row) if row.kind == "buzz" else self._consultation(row)

    def _buzz(self, row: _CsvRow) -> TeamBuzz:
        if any(name.startswith(("first_", "final_")) for name in row.model_fields_set):
            raise InputError("a buzz's words go under `answer`, and its verdict under `verdict`")
        if (tossup := find(row.qid, self._questions.tossups)) is None:
            raise InputError(f"this phase has no tossup {quote(row.qid)}")
        if (at := row.position or len(tossup.tokens)) > len(tossup.tokens):
            raise InputError(f"tossup {tossup.qid} ends at position {len(tossup.tokens)}")
        if (correct := row.verdict) is None:
            correct = self._referee.tossup(tossup, Output(at, row.answer), at).correct_human
        return TeamBuzz(
            team=row.team,
            qid=tossup.qid,
            position=row.position,
            submission=self._system(row) if row.system or row.submission else None,
            guess=row.answer,
            correct=correct,
        )

    def _consultation(self, row: _CsvRow) -> Consultation:
        if (bonus := find(row.qid, self._questions.bonuses)) is None:
            raise InputError(f"this phase has no bonus {quote(row.qid)}")
        if row.part is None or row.part not in [part.number for part in bonus.parts]:
            raise InputError(f"bonus {bonus.qid} has no part {row.part}")
        return Consultation(
            team=row.team,
            qid=bonus.qid,
            part=row.part,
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


def _team_answers(entry: Entry) -> list[tuple[str, bool | None]]:
    said = entry.answers
    return [(folded(said[slot].guess), said[slot].ruled) for slot in ("first", "final")]
