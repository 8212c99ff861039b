"""Applying an image's layers with umoci, in a sandbox that holds only those layers.

So no link or path in a layer can lead the unpacker to the host's files, nor any URL to a network.
"""

import gzip
import hashlib
import json
import os
import shutil
import subprocess
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, NamedTuple, cast

from podium.arena.images.manifests import native_platform
from podium.arena.sandbox.bubblewrap import find_bubblewrap, start_error
from podium.errors import HostError
from podium.files import InputError, Problem, quote
from podium.files.archives import UNLIMITED, UNREADABLE, LimitedReader

MOST_FILES = 1_000_000

_TYPE = "application/vnd.oci.image"
_COMPRESSIONS = {b"\x1f\x8b": "+gzip", b"\x28\xb5\x2f\xfd": "+zstd"}
_HEADER_BYTES = 1_000_000
_SYSTEM_FOLDERS = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache")
_SHORTAGES = (
    "no space left",
    "quota exceeded",
    "input/output error",
    "too many open files",
    "out of memory",
    "cannot allocate memory",
    "resource temporarily unavailable",
)


class Blob(NamedTuple):
    """A layer's file, with the digest of the tar that it holds."""

    path: Path
    diff_id: str

    @property
    def compression(self) -> str:
        with self.path.open("rb") as file:
            start = file.read(4)
        return next((name for magic, name in _COMPRESSIONS.items() if start.startswith(magic)), "")


class Unpacker:
    """Works in the folder `work`. Its refusals name the `image`, which may take `most_bytes`."""

    def __init__(self, image: Path, work: Path, most_bytes: int) -> None:
        self._image, self._work, self._most_bytes = image, work, most_bytes

    def unpack(self, blobs: Sequence[Blob]) -> Path:
        """The root file system that the layers make, with whiteouts applied."""
        # Debian's umoci cannot read zstd, and nor can Python.
        if any(blob.compression == "+zstd" for blob in blobs):
            blobs = self._decompressed(blobs)
        self._check_size(blobs)
        # Rootless even for root: the files have no other owners, and there are no devices.
        command = ["raw", "unpack", "--rootless", "--image", "/layout:image", "/out/root"]
        return self._run("umoci", command, blobs) / "root"

    def _decompressed(self, blobs: Sequence[Blob]) -> list[Blob]:
        command = ["--insecure-policy", "copy", "--quiet", "--dest-decompress"]
        out = self._run("skopeo", [*command, "oci:/layout:image", "dir:/out"], blobs)
        return [Blob(out / blob.diff_id.removeprefix("sha256:"), blob.diff_id) for blob in blobs]

    def _check_size(self, blobs: Sequence[Blob]) -> None:
        """From the layers' headers, so that a bomb is refused before any of it is written."""
        total = 0
        for count, size in enumerate((size for blob in blobs for size in self._sizes(blob)), 1):
            if (total := total + size) > self._most_bytes:
                raise self._too_large()
            if count > MOST_FILES:
                raise self._refusal(f"holds more than the limit of {MOST_FILES:,} files")

    def _sizes(self, blob: Blob) -> Iterator[int]:
        try:
            with ExitStack() as stack:
                opener = gzip.open if blob.compression else open
                file = cast(IO[bytes], stack.enter_context(opener(blob.path, "rb")))
                limited = LimitedReader(file, _HEADER_BYTES)
                tar = stack.enter_context(tarfile.open(fileobj=cast(IO[bytes], limited), mode="r:"))
                while (header := tar.next()) is not None:
                    vars(tar)["members"].clear()
                    limited.allowance = _HEADER_BYTES
                    yield max(header.size, 0)
                # What follows is the end's padding, or else umoci would read more than was counted.
                limited.allowance = UNLIMITED
                if len(rest := file.read(_HEADER_BYTES)) == _HEADER_BYTES or any(rest):
                    raise tarfile.ReadError("it has a broken header")
        except UNREADABLE as error:
            if isinstance(error, OSError) and error.errno and blob.path.exists():
                raise
            raise self._refusal(f"has a damaged layer ({error}); save it again") from None

    def _run(self, tool: str, arguments: Sequence[str], blobs: Sequence[Blob]) -> Path:
        """Run a tool on the blobs as the OCI layout /layout, and return its folder /out."""
        if (program := shutil.which(tool)) is None:
            raise HostError(
                f"playing this container image needs `{tool}`, which is not on the PATH; "
                "install it, as with `sudo apt install umoci skopeo`"
            )
        (out := self._work / tool / "out").mkdir(parents=True)
        layout = out.with_name("layout")
        readable = {"/layout": layout, **_write_layout(layout, blobs), "/tool": Path(program)}
        command = [find_bubblewrap()[0], "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
        for place, source in (
            {folder: Path(folder) for folder in _SYSTEM_FOLDERS} | readable
        ).items():
            command += ["--ro-bind-try", str(source), place]
        command += ["--dev", "/dev", "--proc", "/proc", "--bind", str(out), "/out"]
        # The shell counts in blocks of 512 bytes.
        limited = f'ulimit -f {self._most_bytes // 512 + 1} 2>/dev/null; exec /tool "$@"'
        done = subprocess.run(
            [*command, "/bin/sh", "-c", limited, tool, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={"HOME": "/out"},
            start_new_session=True,
        )
        if done.returncode:
            raise self._failure(tool, done.returncode, done.stderr.decode(errors="replace").strip())
        return out

    def _failure(self, tool: str, status: int, printed: str) -> HostError | InputError:
        said = printed.rpartition("\n")[2].strip(" ⨯")
        if said.startswith("bwrap:"):
            return start_error(said)
        if "file too large" in said or "File size limit" in said:
            return self._too_large()
        if status not in (1, 2) or any(shortage in printed for shortage in _SHORTAGES):
            return HostError(f"cannot unpack the image: {tool} ended with {status} ({said[-300:]})")
        return self._refusal(f"is a damaged image ({quote(said[-200:], 200)})")

    def _too_large(self) -> InputError:
        return self._refusal(f"unpacks to over the limit of {self._most_bytes:,} bytes")

    def _refusal(self, cause: str) -> InputError:
        return InputError(Problem(cause, self._image))


def _write_layout(folder: Path, blobs: Sequence[Blob]) -> dict[str, Path]:
    """Write an OCI layout of just these layers, and return where in it each is to be mounted."""
    (store := folder / "blobs/sha256").mkdir(parents=True)

    def stored(kind: str, document: Mapping[str, object]) -> dict[str, object]:
        data = json.dumps(document).encode()
        (store / (name := hashlib.sha256(data).hexdigest())).write_bytes(data)
        return {
            "mediaType": f"{_TYPE}.{kind}.v1+json",
            "digest": f"sha256:{name}",
            "size": len(data),
        }

    layers, mounts = [], {}
    for blob in blobs:
        with blob.path.open("rb") as file:
            name = hashlib.file_digest(file, "sha256").hexdigest()
            size = os.fstat(file.fileno()).st_size
        (store / name).touch()
        mounts[f"/layout/blobs/sha256/{name}"] = blob.path
        kind = f"{_TYPE}.layer.v1.tar{blob.compression}"
        layers.append({"mediaType": kind, "digest": f"sha256:{name}", "size": size})
    system, architecture = native_platform()
    rootfs = {"type": "layers", "diff_ids": [blob.diff_id for blob in blobs]}
    config = stored("config", {"os": system, "architecture": architecture, "rootfs": rootfs})
    manifest = stored("manifest", {"schemaVersion": 2, "config": config, "layers": layers})
    manifest["annotations"] = {"org.opencontainers.image.ref.name": "image"}
    (folder / "index.json").write_text(json.dumps({"schemaVersion": 2, "manifests": [manifest]}))
    (folder / "oci-layout").write_text('{"imageLayoutVersion": "1.0.0"}')
    return mounts
