"""`podium quizbowl tune`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.destinations import check_outputs
from podium.cli.output import print_json, say, warn
from podium.cli.quizbowl import options
from podium.cli.quizbowl.scoring import quick_run, read_inputs, read_one_run
from podium.files import Problems


@quick_run()
def tune(
    questions: options.Questions,
    run: Annotated[Path, typer.Option(metavar="DIR", help="A run played with --every-point.")],
    verdicts: options.Verdicts = "matcher",
    adjudications: options.Adjudications = None,
    rules: options.Rules = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the plot as one HTML page.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Find the confidence at which a system should commit."""
    from podium import quizbowl
    from podium.quizbowl import tuning
    from podium.report.tuning import print_tuning, write_tuning_html

    with Problems() as problems:
        check_outputs([html], [*questions, run, rules, adjudications], problems)
        asked, settings, decisions = read_inputs(questions, rules, adjudications, problems)
        played = read_one_run(asked, run)
    # Bonuses play no part in it, so they are neither judged nor missed.
    settings = settings.model_copy(update={"tossups_only": bool(asked.tossups)})
    decisions = [each for each in decisions if not each.part]
    results = quizbowl.score(
        asked, [played], adjudications=decisions, verdicts=verdicts, rules=settings
    )
    found = tuning.tune(results, played.name)
    warn(found.warnings)
    if html:
        write_tuning_html(html, found)
        say(f"Wrote the plot to {html}")
    if as_json:
        print_json(found.to_json())
    else:
        print_tuning(found)
