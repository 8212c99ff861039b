"""What `score`, `tune` and `compare` share."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from podium.files import InputError, Problem, Problems, some

if TYPE_CHECKING:
    from podium.quizbowl import Adjudication, Questions, Rules, Run


class Inputs(NamedTuple):
    questions: "Questions"
    rules: "Rules"
    adjudications: "list[Adjudication]"


@contextmanager
def quick_run() -> Iterator[None]:
    """Skip garbage collection, since every row lives to the end, and NumPy's threads, which take
    longer to start than its sums do.
    """
    threads = "OPENBLAS_NUM_THREADS"
    chosen = threads in os.environ
    os.environ.setdefault(threads, "1")
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        if not chosen:
            del os.environ[threads]


def read_inputs(
    questions: Sequence[Path], rules: Path | None, adjudications: Path | None, problems: Problems
) -> Inputs:
    from podium import quizbowl
    from podium.quizbowl.rules import DEFAULT_RULES, read_rules

    settings, decisions = DEFAULT_RULES, []
    with problems.gather():
        settings = read_rules(rules)
    with problems.gather():
        decisions = quizbowl.read_adjudications(adjudications) if adjudications else []
    return Inputs(quizbowl.read_questions(*questions), settings, decisions)


def read_one_run(questions: "Questions", path: Path) -> "Run":
    from podium.quizbowl import read_runs

    runs = read_runs(questions, path)
    if len(runs) > 1:
        cause = f"holds {len(runs):,} runs ({some(run.name for run in runs)}); give one of them"
        raise InputError(Problem(cause, path))
    return runs[0]
