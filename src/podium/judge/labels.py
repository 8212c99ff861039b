"""Verdicts on real chains, by which a judge is trained or measured."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from podium.audio import Benchmark, Case, Submission
from podium.audio.benchmark import Filled
from podium.audio.judging import answer_to_judge
from podium.files import InputError, Problem, Problems, Row, quote, read_records


@dataclass(frozen=True)
class Label:
    """Which criteria one submission's chain meets."""

    submission: str
    case: Case
    met: tuple[int, ...]


class _LabelRow(Row):
    id: Filled
    submission: Filled
    criteria: list[Literal[0, 1]]


def read_labels(
    path: Path, benchmark: Benchmark, submissions: Iterable[Submission], criteria: int = 5
) -> list[Label]:
    """Rows of `id`, `submission` and `criteria`, or an InputError that lists every fault."""
    items = {item.id: item for item in benchmark.items}
    entries = {entry.name: entry.predictions for entry in submissions}
    labels: dict[tuple[str, str], Label] = {}
    absent: set[str] = set()
    with Problems() as problems:
        for record in read_records(path, problems):
            if (row := record.parse(_LabelRow, problems)) is None or row.submission in absent:
                continue
            name = quote(row.submission)
            if row.submission not in entries:
                absent.add(row.submission)
                cause = f"the submission {name} is labelled, but was not given"
                record.report(f"{cause}; name its file after the benchmark", problems)
            elif row.id not in items:
                record.report(f"the benchmark has no item {quote(row.id)}", problems)
            elif row.id not in entries[row.submission]:
                record.report(f"{name} has no chain for {quote(row.id)}", problems)
            elif len(row.criteria) != criteria:
                record.report(f"`criteria` must have {criteria} verdicts", problems)
            elif (row.id, row.submission) in labels:
                record.report(
                    f"the chain of {name} for {quote(row.id)} is labelled twice", problems
                )
            else:
                item, said = items[row.id], entries[row.submission][row.id]
                answer = answer_to_judge(said.answer, item)
                case = Case(item=item, chain=said.chain, answer=answer, criteria=criteria)
                met = tuple(map(int, row.criteria))
                labels[row.id, row.submission] = Label(row.submission, case, met)
    if not labels:
        raise InputError(Problem("has no labels", path))
    return [labels[key] for key in sorted(labels)]
