"""From an artifact, a URL or an object to a system that can be played."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from podium.arena.artifacts.archives import unpack
from podium.arena.artifacts.artifact import Artifact
from podium.arena.artifacts.dependencies import Dependency
from podium.arena.artifacts.members import content_hash
from podium.arena.failures import host_faults
from podium.arena.limits import DEFAULT_LIMITS, Limits, smallest_class
from podium.arena.sandbox.bubblewrap import Sandbox
from podium.arena.sandbox.launcher import Unsandboxed
from podium.arena.sandbox.log import Log
from podium.arena.sandbox.mounts import Mounts
from podium.arena.sandbox.process import Process
from podium.arena.systems.interface import Identity, OpenSystem
from podium.arena.systems.lines import LinesSystem, PipelineSystem
from podium.arena.systems.objects import ObjectSystem, System
from podium.arena.systems.programs import ProgramSystem
from podium.arena.workspace import workspace
from podium.errors import SandboxError
from podium.files import InputError, Problem
from podium.quizbowl.rules import DEFAULT_RULES, Rules


def open_system(
    source: Artifact | str,
    *,
    limits: Limits = DEFAULT_LIMITS,
    sandbox: bool = True,
    rules: Rules = DEFAULT_RULES,
) -> OpenSystem:
    """Open an inspected artifact, or the URL of a server. An artifact starts at its first call.

    Any limit that `limits` does not give is that of the system's size class under `rules`.
    Raises HostError if the sandbox does not work here, and InputError if an archive is damaged
    or a URL cannot be reached. `sandbox=False` gives an artifact all the rights of the user.
    """
    size = source.size_bytes if isinstance(source, Artifact) else None
    system = _open(source, limits.for_size(size, rules), sandbox)
    if isinstance(source, Artifact):
        system.kinds = source.kinds
    given = limits.given_for(smallest_class(size, rules))
    system.reopen = lambda recorded: open_system(
        source, limits=Limits(**dict(recorded) | given), sandbox=sandbox, rules=rules
    )
    return system


def _open(source: Artifact | str, limits: Limits, sandbox: bool) -> OpenSystem:
    if isinstance(source, str):
        from podium.arena.systems.http import UrlSystem

        return _in_workspace(lambda pictures: UrlSystem(source, limits, pictures))
    if not isinstance(source, Artifact):
        raise TypeError("give `open_system` a URL, or what `inspect_artifact` returns")
    if source.workflow:
        from podium.arena.workflows.system import WorkflowSystem

        identity = _identity(source, source.workflow.sha256)
        return _in_workspace(lambda pictures: WorkflowSystem(source, identity, limits, pictures))
    if sandbox:
        check_sandbox()

    def make(pictures: Path) -> OpenSystem:
        program = _program(source, limits, sandbox, pictures)
        if not source.served_models:
            return program
        from podium.arena.served.systems import GatewaySystem

        return GatewaySystem(program, source.served_models)

    return _in_workspace(make)


def open_object(system: System) -> OpenSystem:
    return _in_workspace(lambda pictures: ObjectSystem(system, pictures))


def check_sandbox() -> None:
    """Run Python in an empty sandbox. Raises HostError, with the remedy, if that fails."""
    with host_faults("try the sandbox"), workspace() as folder:
        (empty := folder / "empty").mkdir()
        sandbox = Sandbox(Mounts(empty, empty, folder), DEFAULT_LIMITS)
        log = Log()
        process = Process(sandbox, ["python3", "-c", "import sys; sys.exit('works')"], log)
        try:
            failure = process.failure(patience=60)
        finally:
            process.close()
    if log.last_line() != "works":
        raise SandboxError(f"Python does not run in the sandbox: {failure.args[-1]}")


def _in_workspace(make: Callable[[Path], OpenSystem]) -> OpenSystem:
    with host_faults("set up the system"), ExitStack() as held:
        pictures = held.enter_context(workspace()) / "pictures"
        pictures.mkdir()
        system = make(pictures)
        system.held.enter_context(held.pop_all())
    return system


def _program(artifact: Artifact, limits: Limits, sandbox: bool, pictures: Path) -> ProgramSystem:
    private, folder, image = pictures.parent, artifact.path.resolve(), artifact.image
    if image and not sandbox:
        cause = "is a container image, which plays only in the sandbox; leave out --no-sandbox"
        raise InputError(Problem(cause, artifact.path))
    if image:
        folder = image.unpacked.folder
    elif not folder.is_dir():
        unpack(artifact.path, limits.artifact_bytes, private / "unpacked")
        folder = private / "unpacked" / artifact.wrapper
    runtime, models = artifact.runtime, artifact.base_models
    identity = _identity(artifact, image.sha256 if image else content_hash(folder))
    if artifact.origin and artifact.origin.name not in identity.base_models:
        # Its code may load its own files by their hub name. They are counted already.
        models += (Dependency(artifact.origin.name, folder, 0, {"": folder}),)
    mounts = Mounts(
        folder, pictures, private, runtime, models, image.unpacked.config if image else None
    )
    launcher = Sandbox(mounts, limits) if sandbox else Unsandboxed(mounts, limits)
    if artifact.settings.protocol == "http":
        from podium.arena.systems.http import HttpSystem

        return HttpSystem(artifact, identity, launcher, pictures)
    kind = LinesSystem if artifact.settings.protocol == "lines" else PipelineSystem
    return kind(artifact, identity, launcher, pictures)


def _identity(artifact: Artifact, sha256: str) -> Identity:
    runtime, models, player = artifact.runtime, artifact.base_models, artifact.own_player
    return Identity(
        protocol=artifact.settings.protocol,
        sha256=sha256,
        address=str(artifact.origin) if artifact.origin else None,
        own_bytes=sum(artifact.contents.values()),
        runtime={runtime.name: runtime.size_bytes} if runtime else {},
        base_models={model.name: model.size_bytes for model in models},
        served_models={name: model.size for name, model in artifact.served_models.items()},
        served_as={name: model.model or name for name, model in artifact.served_models.items()},
        weights_sha256=content_hash(player.weights) if player else None,
        first_release_bytes=player.first_release_bytes if player else None,
    )
