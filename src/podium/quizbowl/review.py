"""The doubtful guesses, for a person to decide."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from podium.files import InputError, Problem, write_table
from podium.files.atomic import replacing_text
from podium.quizbowl.adjudications import (
    ADJUDICATIONS_FORMAT,
    TOSSUP,
    Adjudication,
    Case,
    read_adjudications,
)
from podium.quizbowl.answers import Ruling
from podium.quizbowl.questions import Answer, Questions
from podium.quizbowl.referee import Call, with_packet_qid
from podium.quizbowl.scoring import Results

_COLUMNS = (
    *("qid", "part", "answer_line", "guess", "verdict", "reason", "last_position"),
    *("points", "systems", "positions", "matcher", "matcher_reason", "question", "format"),
)


@dataclass(frozen=True)
class ReviewRow:
    """An undecided case, with the points of all the systems that hang on it."""

    case: Case
    guess: str
    ruling: Ruling
    points: Fraction
    systems: int
    positions: tuple[int, ...]


def review_rows(results: Results) -> list[ReviewRow]:
    """The close calls and prompts that await a decision, those that move most points first."""
    stakes: defaultdict[Case, list[tuple[Call, Fraction]]] = defaultdict(list)
    for card in results.systems.values():
        for call, worth in card.stakes():
            if call.adjudication is None:
                stakes[call.case].append((call, worth))
    found = [
        ReviewRow(
            case=case,
            guess=doubtful.output.guess,
            ruling=doubtful.ruling,
            points=sum((worth for _, worth in calls), Fraction(0)),
            systems=len(calls),
            positions=tuple(sorted({call.position for call, _ in calls if call.position})),
        )
        for case, calls in stakes.items()
        if (doubtful := next((call for call, _ in calls if call.doubtful), None))
    ]
    return sorted(found, key=lambda each: (-each.points, each.case))


def write_review(path: str | Path, results: Results) -> int:
    """Write the doubtful guesses as CSV, and return how many there are.

    The adjudications that were in force follow them, so one file can go round many times.
    """
    path, decided = Path(path), results.referee.adjudications
    _refuse_to_lose_decisions(path, decided, results.questions)
    open_cases = review_rows(results)
    with replacing_text(path) as table:
        write_table(table, _COLUMNS, _rows(open_cases, decided, results.questions))
    return len(open_cases)


def asked(questions: Questions, qid: str, part: int) -> tuple[str, Answer] | None:
    """The text and answer of a tossup or a bonus part."""
    if part == TOSSUP:
        tossup = questions.tossups.get(qid)
        return (tossup.text, tossup.answer) if tossup else None
    bonus = questions.bonuses.get(qid)
    for each in bonus.parts if bonus else ():
        if bonus and each.number == part:
            return f"{bonus.leadin} {each.text}".strip(), each.answer
    return None


def _refuse_to_lose_decisions(
    path: Path, carried: tuple[Adjudication, ...], questions: Questions
) -> None:
    if path.is_file() and path.stat().st_size:
        held = {with_packet_qid(each, questions) for each in read_adjudications(path)}
        if held.difference(carried):
            cause = "holds verdicts that would be lost; give it as the adjudications too"
            raise InputError(Problem(cause, path))


def _rows(
    open_cases: list[ReviewRow], decided: tuple[Adjudication, ...], questions: Questions
) -> Iterator[list[object]]:
    def row(qid: str, part: int, **cells: object) -> list[object]:
        cells |= {"qid": qid, "part": part, "format": ADJUDICATIONS_FORMAT}
        if found := asked(questions, qid, part):
            cells |= {"question": found[0], "answer_line": found[1].line}
        return [cells.get(column, "") for column in _COLUMNS]

    for each in open_cases:
        yield row(
            each.case.qid,
            each.case.part,
            guess=each.guess,
            points=float(each.points),
            systems=each.systems,
            positions=" and ".join(map(str, each.positions)),
            matcher=each.ruling.verdict.value,
            matcher_reason=each.ruling.reason,
        )
    for decision in decided:
        yield row(
            decision.qid,
            decision.part,
            guess=decision.guess,
            verdict=decision.verdict.value,
            reason=decision.reason,
            last_position=decision.last_position or "",
        )
