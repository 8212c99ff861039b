"""An artifact on the user's own machine, where no organiser offers runtimes and base models."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from podium.arena.artifacts.artifact import (
    Artifact,
    OwnPlayer,
    read_artifact,
    with_dependencies,
    with_served_models,
)
from podium.arena.artifacts.hub import HubRevision
from podium.arena.artifacts.settings import PIPELINE_RUNTIME, SETTINGS_FILE, ArtifactSettings
from podium.arena.limits import DEFAULT_LIMITS, Limits
from podium.arena.runtimes import runtime_folder
from podium.arena.served.settings import ServedModel
from podium.files import InputError, Problems, quote
from podium.files.problems import causes
from podium.quizbowl.question_files import question_files
from podium.quizbowl.rules import DEFAULT_RULES, Rules

logger = logging.getLogger("podium.arena")


def inspect_local_artifact(
    source: Path | HubRevision | OwnPlayer,
    runtime: Path | None,
    base_models: Mapping[str, Path],
    limits: Limits = DEFAULT_LIMITS,
    sandbox: bool = True,
    served_models: Mapping[str, ServedModel] | None = None,
    rules: Rules = DEFAULT_RULES,
    size_only: bool = False,
) -> Artifact:
    """Its runtime is the one given, else the user's of that name, else (with no sandbox) none.

    For its `size_only`, the transformers runtime need not be here, since its price is fixed.
    """
    if isinstance(source, HubRevision):
        artifact = _read_hub_entry(source, base_models, limits)
    elif isinstance(source, OwnPlayer):
        artifact = replace(read_artifact(source.folder, limits), own_player=source)
    else:
        artifact = read_artifact(source, limits)
    name, path = artifact.settings.runtime, artifact.path
    if runtime and not name:
        logger.warning("%s names no `runtime` in its podium.toml, so --runtime is not used", path)
    if base_models and not artifact.settings.base_models:
        logger.warning("%s lists no `base_models` in a podium.toml, so none is given to it", path)
    if name and not runtime and runtime_folder(name).is_dir():
        runtime = runtime_folder(name)
    with Problems() as problems:
        for model in artifact.settings.base_models:
            if model not in base_models:
                problems.add(f"needs a base model; add --base-model {model}=DIR", path)
        if name and not runtime and sandbox and not (size_only and name == PIPELINE_RUNTIME):
            build = "build it with `podium quizbowl runtime`, or " * (name == PIPELINE_RUNTIME)
            problems.add(f"needs the runtime {quote(name)}; {build}give --runtime DIR", path)
        remedy = "none is served; name its endpoint in a TOML file, and add --models FILE"
        artifact = with_served_models(artifact, served_models or {}, remedy)
    runtimes = {name: runtime} if name and runtime else {}
    return with_dependencies(artifact, runtimes, base_models, rules)


def _read_hub_entry(revision: HubRevision, base_models: Iterable[str], limits: Limits) -> Artifact:
    """A bare pipeline cannot name its base models, so it gets those that the user gives."""
    artifact = replace(read_artifact(revision.folder, limits), origin=revision)
    if SETTINGS_FILE in artifact.contents:
        return artifact
    try:
        fields = dict(artifact.settings) | {"base_models": tuple(base_models)}
        return replace(artifact, settings=ArtifactSettings.model_validate(fields))
    except ValidationError as error:
        raise InputError(*causes(error)) from None


def check_secrets_unmounted(artifact: Artifact, questions: Iterable[Path], run: Path) -> None:
    """Refuse questions, or a run's folder, that lie where the system can read them."""
    if artifact.workflow:
        return
    mounted = [artifact.path.resolve(), *(part.folder for part in artifact.dependencies)]
    with Problems() as problems:
        for path in (*(file for given in questions for file in question_files(given)), run):
            for folder in filter(path.resolve().is_relative_to, mounted):
                problems.add(f"lies in {folder}, which the system can read; move it out", path)
