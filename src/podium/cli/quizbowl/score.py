"""`podium quizbowl score`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.destinations import check_outputs
from podium.cli.output import print_json, say, warn
from podium.cli.quizbowl import options
from podium.cli.quizbowl.scoring import quick_run, read_inputs
from podium.files import Problems, quote
from podium.files.atomic import replace_file
from podium.files.byte_counts import byte_count


def _file(help: str) -> object:
    return typer.Option(metavar="FILE", help=help)


@quick_run()
def score(
    questions: options.Questions,
    runs: Annotated[
        list[Path], typer.Option(metavar="DIR...", help="Run folders, or folders of runs.")
    ],
    verdicts: options.Verdicts = "matcher",
    adjudications: options.Adjudications = None,
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=BYTES", help="A system's size, such as tiny=120MB."),
    ] = None,
    rules: options.Rules = None,
    human_buzzes: Annotated[Path | None, _file("A CSV of human buzzes, for the report.")] = None,
    review: Annotated[Path | None, _file("Write the verdicts to review as CSV.")] = None,
    items: Annotated[Path | None, _file("Write each tossup's and part's result, as JSONL.")] = None,
    html: Annotated[Path | None, _file("Write the report as one HTML page.")] = None,
    as_json: options.Json = False,
) -> None:
    """Score and rank recorded runs."""
    from podium import quizbowl
    from podium.quizbowl.human_buzzes import with_human_buzzes
    from podium.report import write_html
    from podium.report.loss_tables import print_losses
    from podium.report.quizbowl_tables import print_quizbowl

    with Problems() as problems:
        # A review may replace the adjudications, since it carries them on.
        renewed = review and adjudications and review.resolve() == adjudications.resolve()
        kept = [*questions, *runs, rules, human_buzzes, None if renewed else adjudications]
        check_outputs([review, items, html], kept, problems)
        sizes = _sizes(size or (), problems)
        asked, settings, decisions = read_inputs(questions, rules, adjudications, problems)
        with problems.gather():
            asked = with_human_buzzes(asked, human_buzzes) if human_buzzes else asked
        played = quizbowl.read_runs(asked, *runs)
    results = quizbowl.score(
        asked, played, sizes=sizes, adjudications=decisions, verdicts=verdicts, rules=settings
    )
    warn(results.warnings)
    if review:
        say(f"Wrote the review to {review}: {quizbowl.write_review(review, results):,} to decide")
    if items:
        replace_file(items, "".join(f"{json.dumps(row)}\n" for row in results.item_rows()))
        say(f"Wrote the items to {items}")
    if html:
        write_html(html, quizbowl=results)
        say(f"Wrote the report to {html}")
    if as_json:
        print_json(results.to_json())
    else:
        print_quizbowl(results)
        print()
        print_losses(results)


def _sizes(pairs: Iterable[str], problems: Problems) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for pair in pairs:
        name, _, amount = pair.rpartition("=")
        if (size := byte_count(amount)) is None or not name:
            problems.add(f"--size takes NAME=BYTES, such as tiny=120MB, not {quote(pair)}")
        elif sizes.setdefault(name, size) != size:
            problems.add(f"--size gives {name} two sizes")
    return sizes
