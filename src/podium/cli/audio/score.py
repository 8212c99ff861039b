"""`podium audio score`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.audio import options
from podium.cli.audio.judging import judging
from podium.cli.destinations import check_outputs
from podium.cli.output import print_json, say, warn
from podium.files import Problems
from podium.files.atomic import replace_file


class Protocol(StrEnum):
    rules = "rules"
    official = "official"


def score(
    benchmark_file: options.BenchmarkFile,
    submission_files: Annotated[
        list[Path], typer.Argument(metavar="SUBMISSION...", help="JSONL, alone or in a zip.")
    ],
    judge_choice: options.Judge = None,
    model: options.JudgeModel = None,
    revision: options.Revision = None,
    concurrency: options.Concurrency = None,
    protocol: Annotated[
        Protocol | None,
        typer.Option(help="The written rules, or the organisers' scripts. [default: rules]"),
    ] = None,
    lenient: options.Lenient = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed of the five runs. [default: 0]")
    ] = None,
    rules_file: options.RulesFile = None,
    items: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each item's result, as JSONL.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Score submissions against a benchmark, and rank them."""
    from podium import audio
    from podium.audio.scoring import cases_of, check_gradable
    from podium.judge import choose_judge, default_judge, open_judge
    from podium.report.audio_tables import print_audio

    rules = audio.read_rules(rules_file, protocol=protocol and protocol.value, seed=seed)
    with Problems() as problems:
        check_outputs([items, html], [benchmark_file, *submission_files, rules_file], problems)
        with problems.gather():
            settings = choose_judge(judge_choice, model, revision, concurrency)
        benchmark = audio.read_benchmark(benchmark_file)
        entries = audio.read_submissions(submission_files, benchmark, rules, lenient=lenient)
        warn(warning for entry in entries for warning in entry.warnings)

    judge = open_judge(settings) if settings else default_judge(benchmark, say)
    if judge is None:
        results = audio.score(benchmark, entries, rules=rules)
    else:
        check_gradable(benchmark, rules)
        with judging(judge, cases_of(benchmark, entries, judge.info, rules)) as progress:
            results = audio.score(benchmark, entries, judge=judge, rules=rules, progress=progress)

    if items:
        replace_file(items, "".join(f"{json.dumps(row)}\n" for row in results.item_rows()))
    if html:
        from podium.report import write_html

        write_html(html, audio=results)
    if as_json:
        print_json(results.to_json())
    else:
        print_audio(results)
