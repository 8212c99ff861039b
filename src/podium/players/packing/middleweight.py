"""The Middleweight player as an entry, with the libraries that the sandbox lacks."""

import lzma
import re
import sys
import tarfile
from collections.abc import Iterator
from importlib.metadata import distribution, version
from pathlib import Path

import podium
from podium.files import InputError
from podium.players.building.cache import cached_stage
from podium.players.lightweight import store as index_store
from podium.players.middleweight import store
from podium.players.packing import entries, start
from podium.players.packing.entries import Format

_SOURCE = Path(podium.__file__).parent
_CODE = (
    "files/pictures.py",
    "files/problems.py",
    "players/lightweight/*.py",
    "players/middleweight/*.py",
    "players/middleweight/*.npz",
    "players/middleweight/*.json",
)
_EMPTIED = ("podium/__init__.py", "podium/files/__init__.py", "podium/players/__init__.py")
_RETIRED_MODULES = (
    "asking",
    "knowledge",
    "lists",
    "network",
    "search",
    "sessions",
    "shortlist",
    "sight",
)
_OUTDATED = (
    "libraries.*.tar.xz",  # Those for another Python.
    *(f"podium/players/lightweight/{module}" for module in entries.RETIRED_MODULES),
    *(f"podium/players/middleweight/{module}.py" for module in _RETIRED_MODULES),
)
_PACKAGES = ("numpy", "onnxruntime", "pillow")
_UNUSED = re.compile(
    r"(^|/)(\.\.|__pycache__|tests?|testing|f2py|distutils|include|_examples|random)/"
    r"|^onnxruntime/(transformers|tools|quantization|datasets|backend)/|/libonnxruntime\.(so|\d)"
    r"|_(avif|imagingft|imagingtk|imagingcms)\.|/lib(avif|harfbuzz|freetype|brotli|lcms)"
    r"|\.(pyi|pxd|a|h)$|\.dist-info/(?!.*LICEN[CS]E)"
)


def check_destination(out: Path, format: Format) -> None:
    if format is Format.HUGGINGFACE:
        raise InputError(
            "the Middleweight player has no huggingface form, since it runs on ONNX Runtime and "
            "not on transformers; use --format podium or --format http"
        )
    entries.check_destination(out, format, f"{start.WEIGHTS}/{store.CARD}")


def pack(
    out: str | Path,
    weights: str | Path,
    *,
    format: Format = Format.PODIUM,
    name: str = "middleweight",
) -> int:
    """As `entries.pack`, for a folder that `build` wrote.

    The libraries are those installed here, so the entry runs on this Python version and platform.
    """
    out, weights, format = Path(out), Path(weights), Format(format)
    check_destination(out, format)
    try:
        store.open_index(weights).postings.close()
    except index_store.WeightsError as error:
        raise InputError(str(error)) from None
    versions = [start.LIBRARIES, _UNUSED.pattern, *map(version, _PACKAGES)]
    files: entries.Files = {
        **dict.fromkeys(_EMPTIED, b""),
        **entries.settings_file(name, format, ["start.py"]),
        start.LIBRARIES: cached_stage("libraries", versions, _write_libraries) / start.LIBRARIES,
        "start.py": Path(start.__file__),
    }
    for file in (file for pattern in _CODE for file in _SOURCE.glob(pattern)):
        files[str(file.relative_to(_SOURCE.parent))] = file
    for stored in (store.CARD, *store.FILES, *index_store.FILES):
        files[f"{start.WEIGHTS}/{stored}"] = weights / stored
    if sys.platform == "linux":  # The arena cannot be imported on Windows.
        from podium.arena.artifacts.dependencies import LIBRARIES
        from podium.arena.sandbox.interpreter import cpp_library

        if library := cpp_library():
            files[f"{LIBRARIES}/{library.name}"] = library
    return entries.write_entry(out, files, _OUTDATED)


def _write_libraries(folder: Path) -> None:
    filters = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": 1}]
    with (
        lzma.open(folder / start.LIBRARIES, "w", filters=filters) as stream,
        tarfile.open(fileobj=stream, mode="w|") as archive,
    ):
        for place, file in sorted(_library_files()):
            # A bare TarInfo has no date or owner, so the same versions give the same bytes.
            member = tarfile.TarInfo(place)
            member.size = file.stat().st_size
            with file.open("rb") as data:
                archive.addfile(member, data)


def _library_files() -> Iterator[tuple[str, Path]]:
    for package in _PACKAGES:
        if not (files := distribution(package).files):
            raise InputError(f"{package} cannot be copied; install it with pip")
        for file in files:
            if not _UNUSED.search(file.as_posix()):
                yield file.as_posix(), Path(str(file.locate()))
