"""Opening the back end that the settings name. The command line and the site both come this way."""

from collections.abc import Callable, Iterable
from pathlib import Path

from podium import extras
from podium.audio import Benchmark, Judge, Submission
from podium.files import some
from podium.judge.cache import CachedJudge
from podium.judge.endpoint import EndpointJudge
from podium.judge.local import HEAD, LocalJudge
from podium.judge.pretrained import PretrainedJudge
from podium.judge.settings import JudgeSettings


def open_judge(settings: JudgeSettings, *, cache: str | Path | None = None) -> Judge | None:
    """The judge that the settings describe, with its replies kept on disk; None for `none`.

    No model is loaded or called until the first chain that is not in the `cache` folder.
    """
    if settings.kind == "none":
        return None
    return CachedJudge(_uncached(settings), folder=cache)


def default_judge(
    benchmark: Benchmark, submissions: Iterable[Submission], say: Callable[[str], object]
) -> Judge | None:
    """The local judge if it can be used. Otherwise None, and `say` is told why."""
    if not any(item.rubric or item.rationale for item in benchmark.items):
        say("Accuracy only: the benchmark has no `rubric` or `thinking` to judge a chain against.")
        return None
    if bare := [entry.name for entry in submissions if not entry.has_chains]:
        say(f"Accuracy only: there are no chains to judge in {some(bare)}.")
        return None
    if not extras.installed("judge"):
        command = extras.install_command("judge")
        say(f"Accuracy only. For the reasoning score, run this in a clone of Podium: {command}")
        return None
    return open_judge(JudgeSettings())


def _uncached(settings: JudgeSettings) -> Judge:
    if settings.kind == "endpoint":
        return EndpointJudge(settings)
    if settings.is_pretrained:
        return PretrainedJudge(settings)
    head = Path(settings.model).expanduser() if settings.model else HEAD
    return LocalJudge(head=head, reads_answer=settings.reads_answer)
