"""Opening the back end that the settings name. The command line and the site both come this way."""

from pathlib import Path

from podium.audio import Judge
from podium.judge.cache import CachedJudge
from podium.judge.endpoint import EndpointJudge
from podium.judge.local import LocalJudge
from podium.judge.pretrained import PretrainedJudge
from podium.judge.settings import JudgeSettings, names_a_model


def open_judge(settings: JudgeSettings, *, cache: str | Path | None = None) -> Judge | None:
    """The judge that the settings describe, with its replies kept on disk; None for `none`.

    No model is loaded or called until the first chain that is not in the `cache` folder.
    """
    if settings.kind == "none":
        return None
    return CachedJudge(_uncached(settings), folder=cache)


def _uncached(settings: JudgeSettings) -> Judge:
    if settings.kind == "endpoint":
        return EndpointJudge(settings)
    if names_a_model(settings):
        return PretrainedJudge(settings)
    return LocalJudge(head=Path(settings.model).expanduser()) if settings.model else LocalJudge()
