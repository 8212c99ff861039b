"""An artifact on the user's own machine, where no organiser offers runtimes and base models."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from podium.arena.artifacts.artifact import (
    Artifact,
    read_artifact,
    with_dependencies,
    with_served_models,
)
from podium.arena.artifacts.settings import PIPELINE_RUNTIME
from podium.arena.limits import DEFAULT_LIMITS, Limits
from podium.arena.runtimes import runtime_folder
from podium.arena.served.settings import ServedModel
from podium.files import Problems, quote
from podium.quizbowl.packets import question_files

logger = logging.getLogger("podium.arena")


def inspect_local_artifact(
    path: Path,
    runtime: Path | None,
    base_models: Mapping[str, Path],
    limits: Limits = DEFAULT_LIMITS,
    sandbox: bool = True,
    served_models: Mapping[str, ServedModel] | None = None,
) -> Artifact:
    """Its runtime is the one given, else the user's of that name, else (with no sandbox) none."""
    artifact = read_artifact(path, limits)
    name = artifact.settings.runtime
    if runtime and not name:
        logger.warning("%s names no `runtime` in its podium.toml, so --runtime is not used", path)
    if name and not runtime and runtime_folder(name).is_dir():
        runtime = runtime_folder(name)
    with Problems() as problems:
        for model in artifact.settings.base_models:
            if model not in base_models:
                problems.add(f"needs a base model; add --base-model {model}=DIR", path)
        if name and not runtime and sandbox:
            build = "build it with `podium quizbowl runtime`, or " * (name == PIPELINE_RUNTIME)
            problems.add(f"needs the runtime {quote(name)}; {build}give --runtime DIR", path)
        remedy = "none is served; name its endpoint in a TOML file, and add --models FILE"
        artifact = with_served_models(artifact, served_models or {}, remedy)
    return with_dependencies(artifact, {name: runtime} if name and runtime else {}, base_models)


def check_secrets_unmounted(artifact: Artifact, questions: Iterable[Path], run: Path) -> None:
    """Refuse questions, or a run's folder, that lie where the system can read them."""
    mounted = [artifact.path.resolve(), *(part.folder for part in artifact.dependencies)]
    with Problems() as problems:
        for path in (*(file for given in questions for file in question_files(given)), run):
            for folder in filter(path.resolve().is_relative_to, mounted):
                problems.add(f"lies in {folder}, which the system can read; move it out", path)
