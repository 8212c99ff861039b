"""The review as a CSV file, which a person fills in and gives back as adjudications."""

from collections.abc import Iterator
from pathlib import Path

from podium.files import InputError, Problem, write_table
from podium.files.atomic import replacing_text
from podium.quizbowl.adjudications import ADJUDICATIONS_FORMAT, read_adjudications
from podium.quizbowl.referee import with_packet_qid
from podium.quizbowl.review import asked
from podium.quizbowl.scoring import Results

_COLUMNS = (
    *("qid", "part", "answer_line", "guess", "verdict", "reason", "last_position"),
    *("why", "could_change_rank", "points", "systems", "positions"),
    *("matcher", "matcher_reason", "question", "format"),
)


def write_review(path: str | Path, results: Results) -> int:
    """Write the undecided rows as CSV, and return how many there are.

    The adjudications that were in force follow them, so one file can go round many times.
    """
    path, rows = Path(path), list(_rows(results))
    # Checked last, since the reviewer may have saved the file again while the runs were scored.
    _refuse_to_lose_decisions(path, results)
    with replacing_text(path) as table:
        write_table(table, _COLUMNS, rows)
    return results.review.undecided


def _refuse_to_lose_decisions(path: Path, results: Results) -> None:
    if path.is_file() and path.stat().st_size:
        held = {with_packet_qid(each, results.questions) for each in read_adjudications(path)}
        if held.difference(results.referee.adjudications):
            cause = "holds verdicts that would be lost; give it as the adjudications too"
            raise InputError(Problem(cause, path))


def _rows(results: Results) -> Iterator[list[object]]:
    def row(qid: str, part: int, **cells: object) -> list[object]:
        cells |= {"qid": qid, "part": part, "format": ADJUDICATIONS_FORMAT}
        if found := asked(results.questions, qid, part):
            cells |= {"question": found[0], "answer_line": found[1].line}
        return [cells.get(column, "") for column in _COLUMNS]

    for each in results.review.rows:
        yield row(
            each.case.qid,
            each.case.part,
            guess=each.example.guess.strip(),
            why=each.why,
            could_change_rank="yes" if each.could_change_rank else "no",
            points=each.points,
            systems=each.systems,
            positions=" and ".join(map(str, each.positions)),
            matcher=each.example.verdict,
            matcher_reason=each.example.reason,
        )
    for decision in results.referee.adjudications:
        yield row(
            decision.qid,
            decision.part,
            guess=decision.guess,
            verdict=decision.verdict.value,
            reason=decision.reason,
            last_position=decision.last_position or "",
        )
