"""A system's answers and chains of reasoning, checked against the items of a phase."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from podium.audio.benchmark import Benchmark, Filled, stem
from podium.audio.rules import PUBLISHED, Rules
from podium.files import InputError, Problem, Problems, Record, Row, Text, quote, read_records, some


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a system said about one item."""

    answer: str
    chain: str


@dataclass(frozen=True)
class Submission:
    """Predictions by item id. The warnings tell nothing about which answers are right."""

    name: str
    predictions: Mapping[str, Prediction]
    warnings: tuple[str, ...] = ()


class PredictionRow(Row):
    """A line of a submission's file."""

    id: Filled
    thinking_prediction: Text
    answer_prediction: Text


def read_submission(
    path: str | Path,
    benchmark: Benchmark,
    *,
    lenient: bool = False,
    rules: Rules = PUBLISHED,
    name: str | None = None,
) -> Submission:
    """Read JSONL, alone or in a zip, or raise an InputError that lists every fault.

    `lenient` cuts long chains and skips broken lines instead, with a warning for each. The name
    is the file's stem unless one is given.
    """
    path = Path(path)
    phase = set(benchmark.ids)
    predictions: dict[str, Prediction] = {}
    foreign: list[str] = []
    warnings: list[Problem] = []
    with Problems() as problems:
        broken = Problems() if lenient else problems
        for record, row in _distinct_rows(path, broken):
            if row.id not in phase:
                foreign.append(row.id)
                continue
            chain = row.thinking_prediction
            if len(chain) >= rules.chain_limit:
                cause = f"the chain of {quote(row.id)} has {len(chain):,} characters"
                chain = chain[: rules.chain_limit - 1]
                if lenient:
                    warnings.append(Problem(f"{cause}; cut to {len(chain):,}", path, record.line))
                else:
                    record.report(f"{cause}; it must be under {rules.chain_limit:,}", problems)
            predictions[row.id] = Prediction(row.answer_prediction, chain)
        if not predictions and (foreign or not broken.found):
            broken.add(_nothing_to_score(foreign, benchmark), path)
    if not predictions:
        raise InputError(*broken.found)
    warnings += (Problem(f"{p.cause}; line skipped", p.file, p.line) for p in broken.found)
    warnings.sort(key=lambda warning: warning.line or 0)
    warnings += (Problem(cause, path) for cause in _gaps(benchmark, predictions, foreign))
    return Submission(name or stem(path), predictions, tuple(map(str, warnings)))


def read_submissions(
    paths: Iterable[Path], benchmark: Benchmark, rules: Rules, *, lenient: bool = False
) -> list[Submission]:
    """Read several, or raise an InputError that lists the faults of them all."""
    submissions = []
    with Problems() as problems:
        for path in paths:
            with problems.gather():
                submissions.append(read_submission(path, benchmark, lenient=lenient, rules=rules))
    return submissions


def _distinct_rows(path: Path, broken: Problems) -> Iterator[tuple[Record, PredictionRow]]:
    line_of: dict[str, int] = {}
    for record in read_records(path, broken, member="result.jsonl"):
        if (row := record.parse(PredictionRow, broken)) is None:
            continue
        if row.id in line_of:
            record.report(f"id {quote(row.id)} is also on line {line_of[row.id]}", broken)
        else:
            line_of[row.id] = record.line
            yield record, row


def _nothing_to_score(foreign: list[str], benchmark: Benchmark) -> str:
    if not foreign:
        return "has no predictions"
    return (
        f"none of its ids is in the benchmark: it has {some(map(quote, foreign))}, "
        f"where the benchmark has {some(map(quote, benchmark.ids))}"
    )


def _gaps(
    benchmark: Benchmark, predictions: Mapping[str, Prediction], foreign: list[str]
) -> Iterator[str]:
    if missing := [item.id for item in benchmark.items if item.id not in predictions]:
        share = f"{len(missing):,} of {len(benchmark.items):,} items"
        yield f"{share} missing, and counted as wrong: {some(map(quote, missing))}"
    if foreign:
        count = "1 id is" if len(foreign) == 1 else f"{len(foreign):,} ids are"
        yield f"{count} not in the benchmark, and ignored: {some(map(quote, sorted(foreign)))}"
