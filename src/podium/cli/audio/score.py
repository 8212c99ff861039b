"""`podium audio`: make, check and score submissions to the audio reasoning competition."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from podium.cli.audio import judges
from podium.cli.destinations import check_outputs
from podium.cli.output import print_json, warn
from podium.files import InputError, Problems, read_settings
from podium.files.atomic import replace_file

if TYPE_CHECKING:
    from podium.audio import Benchmark, Rules, Submission


class Protocol(StrEnum):
    rules = "rules"
    official = "official"


BenchmarkFile = Annotated[
    Path, typer.Argument(metavar="BENCHMARK", help="The items, as JSONL or a JSON list.")
]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="Settings to change, as TOML.")
]
Lenient = Annotated[bool, typer.Option("--lenient", help="Cut long chains and skip broken lines.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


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
    from podium.audio.benchmark import read_questions, stem

    rules = _rules(rules_file)
    benchmark = audio.Benchmark(stem(benchmark_file), read_questions(benchmark_file))
    entry = audio.read_submission(submission_file, benchmark, rules=rules)
    warn(entry.warnings)
    answered, items = len(entry.predictions), len(benchmark.items)
    if as_json:
        counts = {"items": items, "answered": answered}
        print_json({"name": entry.name, **counts, "warnings": entry.warnings})
    else:
        print(f"The submission is valid, and answers {answered:,} of {items:,} items.")


def score(
    benchmark_file: BenchmarkFile,
    submission_files: Annotated[
        list[Path], typer.Argument(metavar="SUBMISSION...", help="JSONL, alone or in a zip.")
    ],
    judge_choice: judges.Choice = None,
    model: judges.Model = None,
    revision: judges.Revision = None,
    concurrency: judges.Concurrency = None,
    protocol: Annotated[
        Protocol | None,
        typer.Option(help="The written rules, or the organisers' scripts. [default: rules]"),
    ] = None,
    lenient: Lenient = False,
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
    from podium.audio.scoring import cases_of, check_gradable
    from podium.report.audio_tables import print_audio

    rules = _rules(rules_file, protocol=protocol and protocol.value, seed=seed)
    with Problems() as problems:
        check_outputs([items, html], [benchmark_file, *submission_files, rules_file], problems)
        with problems.gather():
            settings = judges.chosen(judge_choice, model, revision, concurrency)
        benchmark = audio.read_benchmark(benchmark_file)
        submissions = _submissions(submission_files, benchmark, rules, lenient=lenient)

    judge = judges.opened(settings) if settings else judges.default(benchmark)
    if judge is None:
        results = audio.score(benchmark, submissions, rules=rules)
    else:
        check_gradable(benchmark, rules)
        cases = cases_of(benchmark, submissions, judge.info, rules)
        with judges.at_work(judge, cases) as progress:
            results = audio.score(
                benchmark, submissions, judge=judge, rules=rules, progress=progress
            )

    if items:
        replace_file(items, "".join(f"{json.dumps(row)}\n" for row in results.item_rows()))
    if html:
        from podium.report import write_html

        write_html(html, audio=results)
    if as_json:
        print_json(results.to_json())
    else:
        print_audio(results)


def audit(
    benchmark_file: BenchmarkFile,
    submission_files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SUBMISSION]...", help="Real chains, and those that are labelled."),
    ] = None,
    labels_file: Annotated[
        Path | None,
        typer.Option("--labels", metavar="FILE", help="JSONL of id, submission and criteria."),
    ] = None,
    judge_choice: judges.Choice = None,
    model: judges.Model = None,
    revision: judges.Revision = None,
    concurrency: judges.Concurrency = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many items to make chains for.")
    ] = 60,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed of the sample. [default: 0]")
    ] = None,
    lenient: Lenient = False,
    rules_file: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Measure how far a judge agrees with labels, and how hard it is to fool."""
    from podium import audio
    from podium.audio.judging import ask_all
    from podium.judge.audit import Audit
    from podium.judge.labels import read_labels
    from podium.judge.settings import names_a_model
    from podium.report.audit_table import print_audit

    rules = _rules(rules_file, seed=seed)
    with Problems() as problems:
        with problems.gather():
            settings = judges.chosen(judge_choice or "local", model, revision, concurrency)
        benchmark = audio.read_benchmark(benchmark_file)
        submissions = _submissions(submission_files or [], benchmark, rules, lenient=lenient)
        labels = labels_file and read_labels(labels_file, benchmark, submissions, rules.criteria)
    if settings is None or (judge := judges.opened(settings)) is None:
        raise InputError("an audit needs a judge, not `none`")

    plan = Audit(judge.info, benchmark, submissions, labels or [], rules=rules, sample=sample)
    with judges.at_work(judge, plan.cases) as progress:
        replies = ask_all(judge, plan.cases, rules.attempts, progress)
    uncalibrated = settings.kind == "local" and names_a_model(settings) and not settings.calibration
    findings = plan.result(replies, calibrate=uncalibrated)
    if as_json:
        print_json(findings.to_json())
    else:
        print_audit(findings)


def _submissions(
    paths: list[Path], benchmark: "Benchmark", rules: "Rules", *, lenient: bool
) -> list["Submission"]:
    from podium.audio import read_submission

    submissions = []
    with Problems() as problems:
        for path in paths:
            with problems.gather():
                submissions.append(read_submission(path, benchmark, lenient=lenient, rules=rules))
    warn(warning for entry in submissions for warning in entry.warnings)
    return submissions


def _rules(path: Path | None, **flags: object) -> "Rules":
    """The published rules, changed by the file and then by the flags that were given."""
    from podium.audio import Rules

    rules = Rules() if path is None else read_settings(path, Rules)
    return rules.model_copy(update={key: flag for key, flag in flags.items() if flag is not None})
