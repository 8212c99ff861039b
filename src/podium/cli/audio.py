"""`podium audio`: check and score submissions to the audio reasoning competition."""

import json
import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from podium import extras
from podium.cli.destinations import check_outputs
from podium.cli.output import complain, print_json, progress_bar, say, warn
from podium.files import Problems, read_settings

if TYPE_CHECKING:
    from podium.audio import Benchmark, Judge, Rules

app = typer.Typer(no_args_is_help=True, help="Check and score audio reasoning submissions.")


class JudgeKind(StrEnum):
    local = "local"
    none = "none"


class Protocol(StrEnum):
    rules = "rules"
    official = "official"


BenchmarkFile = Annotated[
    Path, typer.Argument(metavar="BENCHMARK", help="The items, as JSONL or a JSON list.")
]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="Settings to change, as TOML.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@app.command()
def validate(
    benchmark_file: BenchmarkFile,
    submission_file: Annotated[
        Path, typer.Argument(metavar="SUBMISSION", help="JSONL, alone or in a zip.")
    ],
    rules_file: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a submission would be accepted, without scoring it."""
    from podium import audio

    rules = _rules(rules_file)
    benchmark = audio.read_benchmark(benchmark_file)
    entry = audio.read_submission(submission_file, benchmark, rules=rules)
    warn(entry.warnings)
    answered, items = len(entry.predictions), len(benchmark.items)
    if as_json:
        counts = {"items": items, "answered": answered}
        print_json({"name": entry.name, **counts, "warnings": entry.warnings})
    else:
        print(f"The submission is valid, and answers {answered:,} of {items:,} items.")


@app.command()
def score(
    benchmark_file: BenchmarkFile,
    submission_files: Annotated[
        list[Path], typer.Argument(metavar="SUBMISSION...", help="JSONL, alone or in a zip.")
    ],
    judge_kind: Annotated[
        JudgeKind | None,
        typer.Option("--judge", help="Who scores the reasoning. [default: local, if installed]"),
    ] = None,
    protocol: Annotated[
        Protocol | None,
        typer.Option(help="The written rules, or the organisers' scripts. [default: rules]"),
    ] = None,
    lenient: Annotated[
        bool, typer.Option("--lenient", help="Cut long chains and skip broken lines.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed of the five runs. [default: 0]")
    ] = None,
    rules_file: RulesFile = None,
    items: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each item's result, as JSONL.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score submissions against a benchmark, and rank them."""
    from podium import audio
    from podium.report.audio_tables import print_audio

    rules = _rules(rules_file, protocol=protocol and protocol.value, seed=seed)
    submissions = []
    with Problems() as problems:
        check_outputs([items, html], [benchmark_file, *submission_files, rules_file], problems)
        benchmark = audio.read_benchmark(benchmark_file)
        for path in submission_files:
            with problems.gather():
                entry = audio.read_submission(path, benchmark, lenient=lenient, rules=rules)
                submissions.append(entry)
    warn(warning for entry in submissions for warning in entry.warnings)

    judge = _judge(judge_kind, benchmark)
    try:
        if judge is None:
            results = audio.score(benchmark, submissions, rules=rules)
        else:
            with progress_bar("Judging") as progress:
                results = audio.score(
                    benchmark, submissions, judge=judge, rules=rules, progress=progress
                )
    except audio.JudgeError as error:
        complain([error])
        say("Nothing was scored. Run it again to resume, or with `--judge none` for accuracy.")
        raise typer.Exit(1) from None

    if items:
        with items.open("w", encoding="utf-8") as stream:
            stream.writelines(f"{json.dumps(row)}\n" for row in results.item_rows())
    if html:
        from podium.report import write_html

        write_html(html, audio=results)
    if as_json:
        print_json(results.to_json())
    else:
        print_audio(results)


def _rules(path: Path | None, **flags: object) -> "Rules":
    """The published rules, changed by the file and then by the flags that were given."""
    from podium.audio import Rules

    rules = Rules() if path is None else read_settings(path, Rules)
    return rules.model_copy(update={key: flag for key, flag in flags.items() if flag is not None})


def _judge(kind: JudgeKind | None, benchmark: "Benchmark") -> "Judge | None":
    if kind is JudgeKind.none:
        return None
    if kind is None and not any(item.rubric or item.rationale for item in benchmark.items):
        say("Accuracy only: the benchmark has no `rubric` or `thinking` to judge a chain against.")
        return None
    if kind is None and not extras.installed("judge"):
        command = extras.install_command("judge")
        say(f"Accuracy only. For the reasoning score, run this in a clone of Podium: {command}")
        return None
    from podium.judge import CachedJudge, LocalJudge

    # The libraries' own bars would fight with ours for the terminal's last line.
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    return CachedJudge(LocalJudge())
