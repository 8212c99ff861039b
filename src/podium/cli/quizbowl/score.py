"""`podium quizbowl score`."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from podium.cli.destinations import check_outputs
from podium.cli.output import print_json, say, warn
from podium.cli.quizbowl import options
from podium.files import Problems, quote
from podium.files.byte_counts import byte_count

_VERDICTS = "Judge with the matcher, or trust each row's `correct`."


def _file(help: str) -> object:
    return typer.Option(metavar="FILE", help=help)


@contextmanager
def _quick_run() -> Iterator[None]:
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


@_quick_run()
def score(
    questions: options.Questions,
    runs: Annotated[
        list[Path], typer.Option(metavar="DIR...", help="Run folders, or folders of runs.")
    ],
    verdicts: Annotated[Literal["matcher", "recorded"], typer.Option(help=_VERDICTS)] = "matcher",
    adjudications: Annotated[Path | None, _file("A CSV of decisions on guesses.")] = None,
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=BYTES", help="A system's size, such as tiny=120MB."),
    ] = None,
    rules: Annotated[
        Path | None, _file("A TOML file of other rules: points, size classes and more.")
    ] = None,
    human_buzzes: Annotated[Path | None, _file("A CSV of human buzzes, for the report.")] = None,
    review: Annotated[Path | None, _file("Write the verdicts to review as CSV.")] = None,
    html: Annotated[Path | None, _file("Write the report as one HTML page.")] = None,
    as_json: options.Json = False,
) -> None:
    """Score and rank recorded runs."""
    from podium import quizbowl
    from podium.quizbowl.human_buzzes import with_human_buzzes
    from podium.quizbowl.rules import read_rules
    from podium.report import write_html
    from podium.report.quizbowl_tables import print_quizbowl

    with Problems() as problems:
        # A review may replace the adjudications, since it carries them on.
        renewed = review and adjudications and review.resolve() == adjudications.resolve()
        kept = [*questions, rules, human_buzzes, None if renewed else adjudications]
        check_outputs([review, html], kept, problems)
        sizes = _sizes(size or (), problems)
        with problems.gather():
            settings = read_rules(rules)
        with problems.gather():
            decisions = quizbowl.read_adjudications(adjudications) if adjudications else []
        asked = quizbowl.read_questions(*questions)
        with problems.gather():
            asked = with_human_buzzes(asked, human_buzzes) if human_buzzes else asked
        played = quizbowl.read_runs(asked, *runs)
    results = quizbowl.score(
        asked, played, sizes=sizes, adjudications=decisions, verdicts=verdicts, rules=settings
    )
    warn(results.warnings)
    if review:
        say(f"Wrote the review to {review}: {quizbowl.write_review(review, results):,} to decide")
    if html:
        write_html(html, quizbowl=results)
        say(f"Wrote the report to {html}")
    if as_json:
        print_json(results.to_json())
    else:
        print_quizbowl(results)


def _sizes(pairs: Iterable[str], problems: Problems) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for pair in pairs:
        name, _, amount = pair.rpartition("=")
        if (size := byte_count(amount)) is None or not name:
            problems.add(f"--size takes NAME=BYTES, such as tiny=120MB, not {quote(pair)}")
        elif sizes.setdefault(name, size) != size:
            problems.add(f"--size gives {name} two sizes")
    return sizes
