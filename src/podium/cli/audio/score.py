"""`podium audio score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.audio import options
from podium.cli.audio.scoring import read_inputs, score_inputs
from podium.cli.destinations import check_outputs
from podium.cli.output import print_json
from podium.files import Problems
from podium.files.atomic import replace_file


def score(
    benchmark_file: options.BenchmarkFile,
    submission_files: Annotated[
        list[Path], typer.Argument(metavar="SUBMISSION...", help="JSONL, alone or in a zip.")
    ],
    judge_choice: options.Judge = None,
    model: options.JudgeModel = None,
    revision: options.Revision = None,
    concurrency: options.Concurrency = None,
    protocol: options.ProtocolChoice = None,
    lenient: options.Lenient = False,
    seed: options.Seed = None,
    rules_file: options.RulesFile = None,
    items: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each item's result, as JSONL.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Score submissions against a benchmark, and rank them."""
    from podium import audio
    from podium.report.audio_tables import print_audio

    rules = audio.read_rules(rules_file, protocol=protocol, seed=seed)
    with Problems() as problems:
        check_outputs([items, html], [benchmark_file, *submission_files, rules_file], problems)
        judge = judge_choice, model, revision, concurrency
        inputs = read_inputs(
            benchmark_file, submission_files, judge, rules, problems, lenient=lenient
        )
    results = score_inputs(inputs, rules)

    if items:
        replace_file(items, "".join(f"{json.dumps(row)}\n" for row in results.item_rows()))
    if html:
        from podium.report import write_html

        write_html(html, audio=results)
    if as_json:
        print_json(results.to_json())
    else:
        print_audio(results)
