"""`podium audio audit`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.audio import options
from podium.cli.audio.judging import judging
from podium.cli.output import print_json, warn
from podium.files import InputError, Problems


def audit(
    benchmark_file: options.BenchmarkFile,
    submission_files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SUBMISSION]...", help="Real chains, and those that are labelled."),
    ] = None,
    labels_file: Annotated[
        Path | None,
        typer.Option("--labels", metavar="FILE", help="JSONL of id, submission and criteria."),
    ] = None,
    judge_choice: options.Judge = None,
    model: options.JudgeModel = None,
    revision: options.Revision = None,
    concurrency: options.Concurrency = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many items to make chains for.")
    ] = 60,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed of the sample. [default: 0]")
    ] = None,
    lenient: options.Lenient = False,
    rules_file: options.RulesFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure how far a judge agrees with labels, and how hard it is to fool."""
    from podium import audio
    from podium.audio.judging import ask_all
    from podium.judge import choose_judge, open_judge
    from podium.judge.audit import Audit
    from podium.judge.labels import read_labels
    from podium.report.audit_table import print_audit

    rules = audio.read_rules(rules_file, seed=seed)
    with Problems() as problems:
        with problems.gather():
            settings = choose_judge(judge_choice or "local", model, revision, concurrency)
        benchmark = audio.read_benchmark(benchmark_file)
        entries = audio.read_submissions(submission_files or [], benchmark, rules, lenient=lenient)
        warn(warning for entry in entries for warning in entry.warnings)
        labels = labels_file and read_labels(labels_file, benchmark, entries, rules.criteria)
    if settings is None or (judge := open_judge(settings)) is None:
        raise InputError("an audit needs a judge, not `none`")

    plan = Audit(judge.info, benchmark, entries, labels or [], rules=rules, sample=sample)
    with judging(judge, plan.cases) as progress:
        replies = ask_all(judge, plan.cases, rules.attempts, progress)
    result = plan.result(replies, calibrate=settings.is_pretrained and not settings.calibration)
    if as_json:
        print_json(result.to_json())
    else:
        print_audit(result)
