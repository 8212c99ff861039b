"""Finding the image in a `docker save` or OCI archive, from its JSON files alone."""

import platform
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError

from podium.arena.artifacts.archive_formats import read_archive
from podium.arena.artifacts.archives import Listing
from podium.arena.artifacts.members import Member
from podium.files import InputError, Problem, quote, some

_DOCKER_MANIFEST, _OCI_INDEX, _OCI_LAYOUT = "manifest.json", "index.json", "oci-layout"
IMAGE_MARKERS = (_DOCKER_MANIFEST, _OCI_INDEX, _OCI_LAYOUT)

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_JSON_BYTES, _ALL_JSON_BYTES = 4_000_000, 50_000_000
_MOST_LAYERS, _MOST_MANIFESTS, _MOST_LINKS = 500, 1_000, 10
_SAVED_BY_DOCKER = re.compile(rb'\s*\[\s*\{.*"Layers"', re.DOTALL)

T = TypeVar("T")
_Digest = Annotated[str, StringConstraints(pattern=r"^sha256:[0-9a-f]{64}$")]


class Container(BaseModel):
    """What an image says about its process."""

    entrypoint: list[str] | None = Field(None, alias="Entrypoint")
    cmd: list[str] | None = Field(None, alias="Cmd")
    env: list[str] | None = Field(None, alias="Env")
    working_dir: str | None = Field(None, alias="WorkingDir")
    user: str | None = Field(None, alias="User")


class _RootFs(BaseModel):
    diff_ids: list[_Digest] = Field(max_length=_MOST_LAYERS)


class _Config(BaseModel):
    os: str
    architecture: str
    config: Container | None = None
    rootfs: _RootFs


class _Saved(BaseModel):
    config: str = Field(alias="Config")
    layers: list[str] = Field(alias="Layers")


class _Descriptor(BaseModel):
    digest: _Digest

    @property
    def path(self) -> str:
        return "blobs/" + self.digest.replace(":", "/")


class _OciManifest(BaseModel):
    """An image's manifest, or an index of further manifests."""

    manifests: list[_Descriptor] = []
    config: _Descriptor | None = None
    layers: list[_Descriptor] | None = None


class Layer(NamedTuple):
    """A regular file of the archive, and the digest of the tar that it holds."""

    file: Member
    diff_id: str


class Manifest(NamedTuple):
    container: Container
    layers: tuple[Layer, ...]


def is_image(top_files: Mapping[str, bytes]) -> bool:
    saved = _SAVED_BY_DOCKER.match(top_files.get(_DOCKER_MANIFEST, b""))
    return bool(saved) or _OCI_LAYOUT in top_files


def native_platform() -> tuple[str, str]:
    return "linux", _ARCHITECTURES.get(platform.machine(), platform.machine())


def read_manifest(path: Path, listing: Listing) -> Manifest:
    """The one image for this machine in an archive, or in the folder that it unpacks to."""
    files = _Files(path, listing)
    images = [(files.parse(config, _Config), layers) for config, layers in files.images().items()]
    native = [
        image for image in images if (image[0].os, image[0].architecture) == native_platform()
    ]
    if not images:
        raise files.refusal("holds no container image")
    if not native:
        # Build tools add their attestations as images for the platform `unknown`.
        others = sorted({f"{c.os}/{c.architecture}" for c, _ in images} - {"unknown/unknown"})
        wanted = "/".join(native_platform())
        built = some(map(quote, others), 3) or "no platform"
        raise files.refusal(f"is an image for {built}; build it with `--platform {wanted}`")
    if len(native) > 1:
        raise files.refusal(f"holds {len(native)} images; save only the one that plays")
    [(config, names)] = native
    if len(names) != len(config.rootfs.diff_ids):
        raise files.refusal("is a damaged image (its manifest and its config list other layers)")
    layers = map(Layer, map(files.find, names), config.rootfs.diff_ids)
    return Manifest(config.config or Container.model_validate({}), tuple(layers))


class _Files:
    """An archive's files by name. A link is followed among them, and never on the host."""

    def __init__(self, path: Path, listing: Listing) -> None:
        self._path = path
        self._members = {member.path: member for member in listing.members}
        self._json = {} if path.is_dir() else dict(_json_files(path, listing.wrapper))

    def images(self) -> dict[str, list[str]]:
        """Each image's config, with its layers."""
        if _DOCKER_MANIFEST in self._members:
            return {one.config: one.layers for one in self.parse(_DOCKER_MANIFEST, list[_Saved])}
        images, waiting = {}, [_OCI_INDEX]
        for count, name in enumerate(waiting):
            if count > _MOST_MANIFESTS:
                raise self.refusal(f"lists over {_MOST_MANIFESTS:,} manifests")
            manifest = self.parse(name, _OciManifest)
            # An index also lists the platforms that were not saved.
            waiting += [one.path for one in manifest.manifests if one.path in self._members]
            if manifest.config:
                images[manifest.config.path] = [layer.path for layer in manifest.layers or ()]
        return images

    def find(self, name: str) -> Member:
        place = posixpath.normpath(name)
        for _ in range(_MOST_LINKS):
            if (member := self._members.get(place)) is None or member.kind == "folder":
                break
            if not member.target:
                return member
            # A hard link's target is a path from the archive's top.
            start = posixpath.dirname(place) if member.kind == "link" else ""
            place = posixpath.normpath(posixpath.join(start, member.target))
        raise self.refusal(f"is an incomplete image: it lacks {quote(name)}; save it again")

    def parse(self, name: str, shape: type[T]) -> T:
        member = self.find(name)
        readable = self._path.is_dir() and member.size <= _JSON_BYTES
        data = (self._path / member.path).read_bytes() if readable else self._json.get(member.path)
        try:
            return TypeAdapter(shape).validate_json(data or b"")
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(f"{part}: " for part in first["loc"][-1:])
            raise self.refusal(
                f"is a damaged image ({quote(name)}: {where}{first['msg']})"
            ) from None

    def refusal(self, cause: str) -> InputError:
        return InputError(Problem(cause, self._path))


def _json_files(archive: Path, wrapper: str) -> Iterator[tuple[str, bytes]]:
    total = 0
    for member, content in read_archive(archive):
        if member.kind == "file" and not member.target and member.size <= _JSON_BYTES:
            data = b"".join(content(member.size))
            if data.lstrip().startswith((b"{", b"[")):
                if (total := total + len(data)) > _ALL_JSON_BYTES:
                    raise InputError(Problem("holds far more JSON than an image does", archive))
                yield posixpath.relpath(member.path, wrapper or "."), data
