"""An entry that is given as `hf:NAME` or `hf:NAME@REVISION`, fetched from the Hugging Face hub."""

import glob
import re
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from podium.arena.artifacts.members import check_count
from podium.arena.artifacts.settings import PIPELINE_FILE, SETTINGS_FILE, pipeline_kinds
from podium.arena.limits import DEFAULT_LIMITS, Limits
from podium.caches import cache_folder
from podium.files import InputError, Problem
from podium.files.atomic import building_folder
from podium.files.settings import MAX_SETTINGS_BYTES
from podium.models import hub

PREFIX = "hf:"

_REFERENCE = re.compile(rf"{PREFIX}(?P<name>(?:\w[\w.-]*/)?\w[\w.-]*)(?:@(?P<revision>\S+))?")
_COMMIT = re.compile(r"[0-9a-f]{40}")
# What Trainer saves beside a model.
_TRAINING_STATE = re.compile(
    r"checkpoint-\d+/.*|(.*/)?events\.out\.tfevents\..*"
    r"|(optimizer|scheduler|scaler)\.pt|rng_state(_\d+)?\.pth|training_args\.bin"
)
# The same weights for other frameworks, none of which the runtime has.
_EXPORTS = re.compile(r"(onnx|openvino|coreml)/.*|(tf_model|flax_model|rust_model)[.-][^/]*")
_PICKLED_WEIGHTS = re.compile(r"pytorch_model(-\d+-of-\d+)?\.bin(\.index\.json)?")
_SAFETENSORS = {"model.safetensors", "model.safetensors.index.json"}


class HubRevision(NamedTuple):
    """A repository at one commit. As text, it is a reference that always gives the same files."""

    name: str
    commit: str

    def __str__(self) -> str:
        return f"{PREFIX}{self.name}@{self.commit}"

    @property
    def folder(self) -> Path:
        owner, _, repository = self.name.rpartition("/")
        return cache_folder("entries") / owner / self.commit / repository


def fetch_entry(
    reference: str, recorded: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> HubRevision:
    """Download an entry into its revision's `folder`, unless it is there already.

    `recorded` is the reference that an unfinished run began with. Its commit is used again,
    wherever the branch has moved since, unless `reference` names another commit.
    """
    if not (parts := _REFERENCE.fullmatch(reference.strip())):
        raise InputError(Problem("should be hf:OWNER/NAME or hf:OWNER/NAME@REVISION", reference))
    name, revision = parts["name"], parts["revision"] or "main"
    earlier = _REFERENCE.fullmatch(recorded or "")
    if earlier and earlier["name"] == name and not _COMMIT.fullmatch(revision):
        revision = earlier["revision"]
    if _COMMIT.fullmatch(revision) and (kept := HubRevision(name, revision)).folder.is_dir():
        return kept
    repository = hub.describe(name, revision)
    if not _COMMIT.fullmatch(repository.commit):
        raise InputError(Problem("the hub has not said which commit this is", reference))
    found = HubRevision(name, repository.commit)
    if not found.folder.is_dir():
        files = entry_files(repository.files)
        _check(found, {file: repository.files[file] for file in files}, limits)
        _download(found, files)
    return found


def entry_files(files: Collection[str]) -> list[str]:
    """The files of a repository that belong to its entry, and so count toward its size.

    A podium.toml can run anything, so its repository is taken whole.
    """
    unused = [] if SETTINGS_FILE in files else [_TRAINING_STATE, _EXPORTS]
    if unused and not _SAFETENSORS.isdisjoint(files):
        unused.append(_PICKLED_WEIGHTS)
    return sorted(
        file
        for file in files
        if file != ".gitattributes" and not any(pattern.fullmatch(file) for pattern in unused)
    )


def _check(revision: HubRevision, sizes: dict[str, int], limits: Limits) -> None:
    """Refuse what cannot play before its weights are downloaded."""
    shown = Path(PREFIX + revision.name)
    check_count(len(sizes), shown)
    if sum(sizes.values()) > limits.artifact_bytes:
        raise InputError(Problem(f"is over the limit of {limits.artifact_bytes:,} bytes", shown))
    if any(not {"", ".", ".."}.isdisjoint(file.split("/")) for file in sizes):
        raise InputError(Problem("has a path that leaves the repository", shown))
    if SETTINGS_FILE in sizes:
        return
    if PIPELINE_FILE not in sizes:
        raise InputError(Problem(f"has neither a {PIPELINE_FILE} nor a {SETTINGS_FILE}", shown))
    snapshot = hub.download(revision.name, [PIPELINE_FILE], revision=revision.commit)
    with (snapshot / PIPELINE_FILE).open("rb") as config:
        pipeline_kinds(config.read(MAX_SETTINGS_BYTES + 1), shown / PIPELINE_FILE)


def _download(revision: HubRevision, files: list[str]) -> None:
    # The client's snapshot is all links that lead out of it, and may hold other files too.
    snapshot = hub.download(revision.name, list(map(glob.escape, files)), revision=revision.commit)
    with building_folder(revision.folder) as draft:
        for file in files:
            source, place = (snapshot / file).resolve(), draft / file
            place.parent.mkdir(parents=True, exist_ok=True)
            try:
                place.hardlink_to(source)
            except OSError:
                shutil.copyfile(source, place)
