"""What `score` and `compare` share, so that they cannot disagree."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from podium.cli.audio.judging import judging
from podium.cli.output import say, warn
from podium.files import Problems

if TYPE_CHECKING:
    from podium.audio import Benchmark, Judge, Results, Rules, Submission
    from podium.judge import JudgeSettings


class Inputs(NamedTuple):
    benchmark: "Benchmark"
    entries: list["Submission"]
    judge: "JudgeSettings | Judge | None"
    """None leaves the choice to Podium."""


def read_inputs(
    benchmark_file: Path,
    submission_files: Sequence[Path],
    judge_options: tuple[str | None, str | None, str | None, int | None],
    rules: "Rules",
    problems: Problems,
    *,
    lenient: bool,
) -> Inputs:
    """Read the files and the judge's options. Chains are needed only if a judge is asked for."""
    from podium import audio
    from podium.judge import JudgeSettings, choose_judge
    from podium.judge.recorded import read_replies

    judge: JudgeSettings | Judge | None = None
    with problems.gather():
        choice = judge_options[0] or ""
        recorded = choice.endswith(".json") and "://" not in choice
        judge = read_replies(Path(choice)) if recorded else choose_judge(*judge_options)
    benchmark = audio.read_benchmark(benchmark_file)
    need_chains = isinstance(judge, JudgeSettings) and judge.kind != "none"
    entries = audio.read_submissions(
        submission_files, benchmark, rules, lenient=lenient, need_chains=need_chains
    )
    warn(warning for entry in entries for warning in entry.warnings)
    return Inputs(benchmark, entries, judge)


def score_inputs(inputs: Inputs, rules: "Rules") -> "Results":
    from podium import audio
    from podium.audio.scoring import cases_of, check_gradable
    from podium.judge import JudgeSettings, default_judge, open_judge

    benchmark, entries, chosen = inputs
    if isinstance(chosen, JudgeSettings):
        judge = open_judge(chosen)
    else:
        judge = chosen or default_judge(benchmark, entries, say)
    if judge is None:
        return audio.score(benchmark, entries, rules=rules)
    check_gradable(benchmark, rules)
    with judging(judge, cases_of(benchmark, entries, judge.info, rules)) as progress:
        results = audio.score(benchmark, entries, judge=judge, rules=rules, progress=progress)
    warn(results.judge_warnings)
    return results
