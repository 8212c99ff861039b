"""A system's answers and chains of reasoning, checked against the items of a phase."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field

from podium.audio.benchmark import ANSWER_KEYS, Benchmark, Filled
from podium.audio.rules import PUBLISHED, Rules
from podium.files import InputError, Problem, Problems, Record, Row, Text, quote, read_records, some
from podium.files.names import distinct_names, stem
from podium.files.problems import summarised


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
    has_chains: bool = True
    """False for a file of answers alone, which can be scored only for accuracy."""


class PredictionRow(Row):
    """A line of a submission's file."""

    id: Filled
    thinking_prediction: Text
    answer_prediction: Text


class _AnswerRow(PredictionRow):
    """A line of a file that has no chains."""

    thinking_prediction: Annotated[str, BeforeValidator(lambda null: "")] = ""
    answer_prediction: Text = Field(validation_alias=AliasChoices(*ANSWER_KEYS))


_NO_CHAINS = "no row has a `thinking_prediction`"


def read_submission(
    path: str | Path,
    benchmark: Benchmark,
    *,
    lenient: bool = False,
    rules: Rules = PUBLISHED,
    name: str | None = None,
    need_chains: bool = True,
) -> Submission:
    """Read JSONL, alone or in a zip, or raise an InputError that lists every fault.

    `lenient` cuts long chains and skips broken lines instead, with a warning for each. The name
    is the file's stem unless one is given. Without `need_chains`, a file may have no chain at all.
    """
    path = Path(path)
    phase = set(benchmark.ids)
    predictions: dict[str, Prediction] = {}
    foreign: list[str] = []
    warnings: list[Problem] = []
    with Problems() as problems:
        broken = Problems() if lenient else problems
        has_chains, records = _look_for_chains(read_records(path, broken, member="result.jsonl"))
        if need_chains and not has_chains:
            remedy = "a competition needs chains, and `audio score --judge none` does not"
            raise InputError(Problem(f"{_NO_CHAINS}; {remedy}", path))
        for record, row in _distinct_rows(records, has_chains, broken):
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
    warnings = list(summarised(sorted(warnings, key=lambda warning: warning.line or 0)))
    warnings += (Problem(cause, path) for cause in _gaps(benchmark, predictions, foreign))
    if not has_chains:
        warnings.append(Problem(f"{_NO_CHAINS}, so a competition would refuse it", path))
    return Submission(name or stem(path), predictions, tuple(map(str, warnings)), has_chains)


def read_submissions(
    paths: Iterable[Path],
    benchmark: Benchmark,
    rules: Rules,
    *,
    lenient: bool = False,
    need_chains: bool = True,
) -> list[Submission]:
    """Read several, or raise an InputError that lists the faults of them all."""
    paths, submissions = list(paths), []
    with Problems() as problems:
        for path, name in zip(paths, distinct_names(paths), strict=True):
            with problems.gather():
                entry = read_submission(
                    path,
                    benchmark,
                    lenient=lenient,
                    rules=rules,
                    name=name,
                    need_chains=need_chains,
                )
                submissions.append(entry)
    return submissions


def _look_for_chains(records: Iterator[Record]) -> tuple[bool, Iterator[Record]]:
    """False if the rows have answers and not one has a chain; and the rows, from the first."""
    ahead, records = tee(records)
    has_answers = False
    for record in ahead:
        if record.fields.get("thinking_prediction") is not None:
            return True, records
        has_answers = has_answers or any(key in record.fields for key in ANSWER_KEYS)
    return not has_answers, records


def _distinct_rows(
    records: Iterable[Record], has_chains: bool, broken: Problems
) -> Iterator[tuple[Record, PredictionRow]]:
    line_of: dict[str, int] = {}
    for record in records:
        if (row := record.parse(PredictionRow if has_chains else _AnswerRow, broken)) is None:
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
