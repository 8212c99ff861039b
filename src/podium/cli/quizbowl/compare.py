"""`podium quizbowl compare`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import print_json, warn
from podium.cli.quizbowl import options
from podium.cli.quizbowl.scoring import quick_run, read_inputs, read_one_run
from podium.files import InputError, Problems

_RUNS = "The run to beat, and then the changed run."


@quick_run()
def compare(
    questions: options.Questions,
    runs: Annotated[list[Path] | None, typer.Argument(metavar="FIRST SECOND", help=_RUNS)] = None,
    verdicts: options.Verdicts = "matcher",
    adjudications: options.Adjudications = None,
    rules: options.Rules = None,
    as_json: options.Json = False,
) -> None:
    """Say how much the second run gains on the first, and on which questions."""
    from podium import quizbowl
    from podium.quizbowl import comparison
    from podium.quizbowl.selection import on_shared_questions
    from podium.report.comparison import print_changes, print_verdict
    from podium.report.quizbowl_tables import print_undeflated

    # `--questions` takes every path that follows it, and so the runs too.
    paths = [*questions, *(runs or ())]
    if len(paths) < 3 or len(runs or ()) > 2:
        raise InputError("give the questions and then two runs: --questions PATH... FIRST SECOND")
    *questions, old, new = paths
    with Problems() as problems:
        asked, settings, decisions = read_inputs(questions, rules, adjudications, problems)
        played = []
        for path in [old] if old.resolve() == new.resolve() else [old, new]:
            with problems.gather():
                played.append(read_one_run(asked, path))
    if len(played) > len({run.name for run in played}):
        played = [
            replace(run, name=str(path)) for run, path in zip(played, (old, new), strict=True)
        ]
    results = quizbowl.score(
        asked,
        on_shared_questions(played),
        adjudications=decisions,
        verdicts=verdicts,
        rules=settings,
    )
    warn(results.warnings)
    first, second = (results.systems[played[index].name] for index in (0, -1))
    found = comparison.compare(first, second)
    if as_json:
        counts = {"tossups": len(first.tossups), "bonuses": len(first.bonuses)}
        more = {"sample": results.sampled, **counts, "warnings": list(results.warnings)}
        print_json(found.to_json() | more)
    else:
        print_changes(found, "question")
        print_undeflated(results)
        print_verdict(found, "question")
