"""An entry, checked and measured without being unpacked or run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from podium.arena.artifacts.archives import Listing, list_archive
from podium.arena.artifacts.dependencies import (
    Dependency,
    counted_runtime_bytes,
    measure_base_model,
    measure_runtime,
)
from podium.arena.artifacts.hub import HubRevision
from podium.arena.artifacts.members import Member, folder_members, space_taken
from podium.arena.artifacts.settings import (
    PIPELINE_FILE,
    PIPELINE_RUNTIME,
    SETTINGS_FILE,
    ArtifactSettings,
    pipeline_kinds,
)
from podium.arena.images.image import Image
from podium.arena.images.manifests import IMAGE_MARKERS, is_image
from podium.arena.limits import DEFAULT_LIMITS, Limits
from podium.arena.served.settings import ServedModel, offered_name
from podium.arena.workflows.entry import WorkflowEntry, read_lone_workflow, read_workflows
from podium.files import InputError, Problem, Problems, quote, some
from podium.files.settings import MAX_SETTINGS_BYTES, parse_settings
from podium.quizbowl.rules import DEFAULT_RULES, Rules

_MARKERS = (SETTINGS_FILE, PIPELINE_FILE, *IMAGE_MARKERS)


@dataclass(frozen=True)
class OwnPlayer:
    """One of Podium's players, packed just now in `folder`. An upgrade may change its code."""

    folder: Path
    weights: Path
    first_release_bytes: int
    """Its size with the code of release 0.1.0, whose runs record no hash of the weights."""


@dataclass(frozen=True)
class Artifact:
    """What `inspect_artifact` found. `contents` gives its own bytes by top-level file or folder.

    `runtime_bytes` is what its runtime adds to its size, which may be less than the runtime weighs.
    """

    path: Path
    settings: ArtifactSettings
    contents: Mapping[str, int]
    runtime: Dependency | None = None
    base_models: tuple[Dependency, ...] = ()
    served_models: Mapping[str, ServedModel] = field(default_factory=dict)
    workflow: WorkflowEntry | None = field(default=None, repr=False)
    kinds: frozenset[str] = field(default=frozenset({"tossup", "bonus"}), repr=False)
    wrapper: str = field(default="", repr=False)
    runtime_bytes: int = 0
    origin: HubRevision | None = None
    own_player: OwnPlayer | None = field(default=None, repr=False)
    image: Image | None = field(default=None, repr=False)

    @property
    def dependencies(self) -> list[Dependency]:
        return list(filter(None, (self.runtime, *self.base_models)))

    @property
    def size_bytes(self) -> int:
        """S in the rules: its own files, its runtime, its base models and its served models."""
        own = sum(self.contents.values()) + sum(model.size_bytes for model in self.base_models)
        return own + self.runtime_bytes + sum(model.size for model in self.served_models.values())


def inspect_artifact(
    path: str | Path,
    *,
    runtimes: Mapping[str, str | Path] | None = None,
    base_models: Mapping[str, str | Path] | None = None,
    served_models: Mapping[str, ServedModel] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    rules: Rules = DEFAULT_RULES,
) -> Artifact:
    """Check and measure a folder, zip, tar, workflow or image, given what the organiser offers.

    Raises InputError if the artifact is at fault, and HostError if an offered folder is.
    """
    artifact, offered = read_artifact(Path(path), limits), (runtimes or {}, base_models or {})
    check_offered(artifact, *offered, served_models)
    return with_dependencies(with_served_models(artifact, served_models or {}), *offered, rules)


def read_artifact(path: Path, limits: Limits) -> Artifact:
    """The artifact alone, before its runtime and base models are found or its image unpacked."""
    if not (path.is_dir() or path.is_file()):
        raise InputError(Problem("is not a file" if path.exists() else "does not exist", path))
    if workflow := read_lone_workflow(path):
        return _workflow_artifact(path, path.stem, workflow)
    members, wrapper, files = listing = (
        _list_folder(path) if path.is_dir() else list_archive(path, limits.artifact_bytes, _MARKERS)
    )
    if link := next((member for member in members if member.leads_outside), None):
        cause = f"the link {quote(link.path)} leaves the artifact; put the file itself there"
        raise InputError(Problem(cause, path))
    if is_image(files):
        image = Image(path, listing, limits.artifact_bytes)
        kinds = frozenset(image.settings.tasks)
        return Artifact(path, image.settings, image.packed_contents, kinds=kinds, image=image)
    if SETTINGS_FILE in files:
        settings = parse_settings(files[SETTINGS_FILE], path / SETTINGS_FILE, ArtifactSettings)
    else:
        protocol = "pipeline" if PIPELINE_FILE in files else "workflow"
        name = path.resolve().name.strip()[:200] or protocol
        settings = ArtifactSettings(name=name, protocol=protocol)
    if settings.protocol == "workflow":
        names = (member.path for member in members if member.kind != "folder")
        if (workflow := read_workflows(path, names, limits.artifact_bytes)) is None:
            raise _no_artifact(path)
        return _workflow_artifact(path, settings.name, workflow)
    kinds = frozenset(settings.tasks)
    artifact = Artifact(path, settings, space_taken(members), kinds=kinds, wrapper=wrapper)
    return _pipeline_artifact(artifact, files) if settings.protocol == "pipeline" else artifact


def _pipeline_artifact(artifact: Artifact, files: Mapping[str, bytes]) -> Artifact:
    path, settings = artifact.path, artifact.settings
    if PIPELINE_FILE not in files:
        raise InputError(Problem(f"is a pipeline, and so needs a {PIPELINE_FILE}", path))
    kinds = artifact.kinds & pipeline_kinds(files[PIPELINE_FILE], path / PIPELINE_FILE)
    if not kinds:
        raise InputError(Problem(f"its {PIPELINE_FILE} has no pipeline for its `tasks`", path))
    return replace(
        artifact,
        settings=settings.model_copy(update={"runtime": settings.runtime or PIPELINE_RUNTIME}),
        kinds=kinds,
    )


def _workflow_artifact(path: Path, name: str, entry: WorkflowEntry) -> Artifact:
    settings = ArtifactSettings(name=name.strip()[:200] or "workflow", protocol="workflow")
    kinds = frozenset(workflow.kind for workflow in entry.workflows)
    return Artifact(path, settings, entry.contents, workflow=entry, kinds=kinds)


def check_offered(
    artifact: Artifact,
    runtimes: Mapping[str, str | Path],
    base_models: Mapping[str, str | Path],
    served_models: Mapping[str, ServedModel] | None = None,
) -> None:
    """Refuse an artifact that names a runtime or a model that is not on offer."""
    runtime, models = artifact.settings.runtime, dict.fromkeys(artifact.settings.base_models)
    needs = [("runtime", runtime, runtimes)] if runtime else []
    needs += [("base model", name, base_models) for name in models]
    with Problems() as problems:
        for what, name, offered in needs:
            if name not in offered:
                choice = f"the choice is {some(offered, 10)}" if offered else "none is offered"
                problems.add(f"needs the {what} {quote(name)}, but {choice}", artifact.path)
        with_served_models(artifact, served_models or {})


def with_served_models(
    artifact: Artifact, offered: Mapping[str, ServedModel], remedy: str = "none is offered"
) -> Artifact:
    """The artifact with the served models that it calls, under the organiser's names for them."""
    choice = f"the choice is {some(offered, 10)}" if offered else remedy
    if artifact.workflow:
        return replace(artifact, served_models=artifact.workflow.served_models(offered, choice))
    found = {}
    with Problems() as problems:
        for wanted in artifact.settings.served_models:
            if name := offered_name(wanted, offered):
                found[name] = offered[name]
            else:
                problems.add(f"calls the model {quote(wanted)}, but {choice}", artifact.path)
    return replace(artifact, served_models=found)


def with_dependencies(
    artifact: Artifact,
    runtimes: Mapping[str, str | Path],
    base_models: Mapping[str, str | Path],
    rules: Rules,
) -> Artifact:
    """The artifact with the base models that it names, and its runtime if that is given.

    An image has neither, and is measured here, unpacked.
    """
    if artifact.image:
        return replace(artifact, contents=artifact.image.unpacked.contents)
    runtime, models = artifact.settings.runtime or "", dict.fromkeys(artifact.settings.base_models)
    found = measure_runtime(runtime, Path(runtimes[runtime])) if runtime in runtimes else None
    return replace(
        artifact,
        runtime=found,
        runtime_bytes=counted_runtime_bytes(artifact.settings, found, rules),
        base_models=tuple(measure_base_model(name, Path(base_models[name])) for name in models),
    )


def _list_folder(folder: Path) -> Listing:
    if not any((folder / name).exists() for name in _MARKERS):
        # It may be any folder at all, so only its top is searched for workflows.
        top = [Member(file.name, "file") for file in folder.glob("*") if file.is_file()]
        return Listing(top, "", {})
    members, files = folder_members(folder), {}
    for member in members:
        if member.path in _MARKERS and member.kind == "file":
            with (folder / member.path).open("rb") as file:
                files[member.path] = file.read(MAX_SETTINGS_BYTES + 1)
    return Listing(members, "", files)


def _no_artifact(path: Path) -> InputError:
    others = f"the {PIPELINE_FILE} of a pipeline folder, nor a workflow or a container image"
    cause = f"has no {SETTINGS_FILE} at its top, nor {others}"
    return InputError(Problem(cause, path))
