"""`podium audio validate`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.audio import options
from podium.cli.output import print_json, warn


def validate(
    benchmark_file: options.BenchmarkFile,
    submission_file: Annotated[
        Path, typer.Argument(metavar="SUBMISSION", help="JSONL, alone or in a zip.")
    ],
    rules_file: options.RulesFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Say whether a submission would be accepted, and what it is sure to lose."""
    from podium import audio
    from podium.audio.benchmark import read_questions
    from podium.audio.validation import check_predictions
    from podium.files.names import stem

    rules = audio.read_rules(rules_file)
    benchmark = audio.Benchmark(stem(benchmark_file), read_questions(benchmark_file))
    entry = audio.read_submission(submission_file, benchmark, rules=rules)
    findings = check_predictions(benchmark, entry)
    warnings = [*entry.warnings, *findings.warnings(entry)]
    warn(warnings)
    answered, items = len(entry.predictions), len(benchmark.items)
    if as_json:
        counts = {"items": items, "answered": answered}
        print_json({"name": entry.name, **counts, **findings.to_json(), "warnings": warnings})
    else:
        print(f"The submission is valid, and answers {answered:,} of {items:,} items.")
        if (most := findings.official_at_most) < answered:
            print(f"By the organisers' rule, its accuracy can be at most {most / items:.3f}.")
