"""A container image as an entry: checked from its manifest, and unpacked once when it is needed."""

import errno
import hashlib
import json
import os
import posixpath
import shutil
import subprocess
import weakref
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from podium.arena.artifacts.archives import Listing, unpack
from podium.arena.artifacts.settings import SETTINGS_FILE, ArtifactSettings
from podium.arena.failures import host_faults
from podium.arena.images import root
from podium.arena.images.layers import Blob, Unpacker
from podium.arena.images.manifests import read_manifest
from podium.arena.sandbox.mounts import ImageConfig
from podium.arena.workspace import workspace
from podium.files import InputError, Problem, quote
from podium.files.settings import parse_settings

_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_MOST_CONFIG_BYTES = 100_000
# Layers that pack better than this are a bomb.
_ALWAYS_PLAUSIBLE_BYTES, _BEST_RATIO = 2_000_000_000, 100
_CONFIG = "(command and environment)"


class ImageSettings(ArtifactSettings):
    """What an image's optional podium.toml says."""

    name: str = Field("", max_length=200)
    protocol: Literal["http"] = "http"
    env: dict[str, str | int] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.runtime or self.base_models:
            raise ValueError("an image holds all that it needs: no `runtime` or `base_models`")
        return self


class Unpacked(NamedTuple):
    """An image's root file system. `contents` gives its bytes by top-level file or folder."""

    folder: Path
    contents: Mapping[str, int]
    config: ImageConfig


class Image:
    """The image in an archive or a folder. It stays unpacked for as long as this object lives."""

    def __init__(self, path: Path, listing: Listing, most_bytes: int) -> None:
        self._path, self._wrapper, self._most_bytes = path, listing.wrapper, most_bytes
        self._container, self._layers = read_manifest(path, listing)
        toml = listing.contents.get(SETTINGS_FILE, b"")
        given = parse_settings(toml, path / SETTINGS_FILE, ImageSettings)
        # As under `docker run`, a command replaces Cmd, and follows the Entrypoint.
        command = (
            *(self._container.entrypoint or ()),
            *(given.command or self._container.cmd or ()),
        )
        name = given.name.strip() or path.resolve().name.partition(".")[0].strip()[:200] or "image"
        self.settings = given.model_copy(update={"name": name, "command": command})
        pairs = (variable.partition("=") for variable in self._container.env or ())
        self._environment = {key: value for key, equals, value in pairs if equals}
        self._environment |= {key: str(value) for key, value in given.env.items()}
        self._working_folder = posixpath.join("/", self._container.working_dir or "")
        self._config_bytes = self._check_config()

    @property
    def packed_contents(self) -> dict[str, int]:
        """A first guess at its size, for which nothing is unpacked."""
        return {"layers": sum(layer.file.size for layer in self._layers)}

    @property
    def sha256(self) -> str:
        """The same for the same image in any format. Unpacking checks the layers' digests."""
        settings = self.settings.model_dump(exclude={"name"}, exclude_defaults=True)
        described = [settings, self._environment, self._working_folder, self._container.user]
        described += [layer.diff_id for layer in self._layers]
        return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()

    @cached_property
    def unpacked(self) -> Unpacked:
        with host_faults("unpack the image"), ExitStack() as held:
            work = held.enter_context(workspace())
            with ExitStack() as on_failure:
                on_failure.callback(_remove, work / "umoci")
                unpacked = self._unpack(work)
                on_failure.pop_all()
            weakref.finalize(self, held.pop_all().close)
        return unpacked

    def _unpack(self, work: Path) -> Unpacked:
        source = self._path.resolve()
        if not source.is_dir():
            unpack(self._path, self._most_bytes, work / "archive")
            source = work / "archive" / self._wrapper
        blobs = [Blob(source / layer.file.path, layer.diff_id) for layer in self._layers]
        packed = sum({layer.file.path: layer.file.size for layer in self._layers}.values())
        most_bytes = min(self._most_bytes, max(_ALWAYS_PLAUSIBLE_BYTES, _BEST_RATIO * packed))
        folder = Unpacker(self._path, work, most_bytes).unpack(blobs)
        for used in ("archive", "skopeo"):
            shutil.rmtree(work / used, ignore_errors=True)
        try:
            contents = root.measure(folder) | {_CONFIG: self._config_bytes}
        except OSError as error:
            if error.errno != errno.ENAMETOOLONG:
                raise
            raise self._refusal("holds a path that is too long to unpack") from None
        home = root.prepare(folder, self._container.user or "")
        usual = {"PATH": _PATH, "HOME": home, "PORT": str(self.settings.port)}
        return Unpacked(
            folder, contents, ImageConfig(usual | self._environment, self._working_folder)
        )

    def _check_config(self) -> int:
        """The bytes of what its process is told, which it can read as well as any file."""
        if not any(self.settings.command[:1]):
            raise self._refusal(f"has no Entrypoint or Cmd; give a `command` in a {SETTINGS_FILE}")
        if bad := [key for key in self._environment if not key or "=" in key]:
            raise self._refusal(f"{quote(bad[0])} cannot name an environment variable")
        variables = [f"{key}={value}" for key, value in self._environment.items()]
        told = [*self.settings.command, *variables, self._working_folder]
        data = os.fsencode("".join([*told, self.settings.healthcheck_path]))
        if b"\0" in data or len(data) > _MOST_CONFIG_BYTES:
            cause = f"are over {_MOST_CONFIG_BYTES:,} bytes long, or hold a NUL"
            raise self._refusal(f"its command and environment {cause}")
        return len(data)

    def _refusal(self, cause: str) -> InputError:
        return InputError(Problem(cause, self._path))


def _remove(folder: Path) -> None:
    """A half-unpacked image may have folders that are read-only, or too deep for `shutil`."""
    for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
        subprocess.run([*command, folder], capture_output=True, env={"PATH": os.defpath})
