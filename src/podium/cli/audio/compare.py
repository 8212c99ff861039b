"""`podium audio compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.audio import options
from podium.cli.audio.scoring import read_inputs, score_inputs
from podium.cli.output import print_json
from podium.files import Problems


def compare(
    benchmark_file: options.BenchmarkFile,
    first: Annotated[Path, typer.Argument(metavar="FIRST", help="The submission to beat.")],
    second: Annotated[Path, typer.Argument(metavar="SECOND", help="The changed submission.")],
    judge_choice: options.Judge = None,
    model: options.JudgeModel = None,
    revision: options.Revision = None,
    concurrency: options.Concurrency = None,
    protocol: options.ProtocolChoice = None,
    lenient: options.Lenient = False,
    seed: options.Seed = None,
    rules_file: options.RulesFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Say how much the second submission gains on the first, and on which items."""
    from podium import audio
    from podium.report.audio_tables import print_audio_board
    from podium.report.comparison import print_changes, print_verdict

    rules = audio.read_rules(rules_file, protocol=protocol, seed=seed)
    files = [first] if first.resolve() == second.resolve() else [first, second]
    judge = judge_choice, model, revision, concurrency
    with Problems() as problems:
        inputs = read_inputs(benchmark_file, files, judge, rules, problems, lenient=lenient)
    results = score_inputs(inputs, rules)
    cards = {card.name: card for card in results.submissions}
    comparison = audio.compare(cards[inputs.entries[0].name], cards[inputs.entries[-1].name])
    if as_json:
        warnings = [*results.warnings, *results.judge_warnings]
        made_by = {"judge": results.judge and asdict(results.judge), "warnings": warnings}
        print_json(comparison.to_json() | made_by)
    else:
        print_changes(comparison, "item")
        print_audio_board(results)
        print_verdict(comparison, "item")
