"""The player's code and weights in one folder or archive, in a form that a competition takes."""

import shutil
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory

from podium.files import InputError
from podium.files.atomic import updating_folder
from podium.files.folders import check_output_folder
from podium.files.packing import check_output_kind, names_an_archive, write_archive
from podium.files.settings import flat_toml
from podium.players import lightweight
from podium.players.lightweight.player import SHIPPED
from podium.players.lightweight.store import CARD, FILES, Store, WeightsError
from podium.players.packing.huggingface import model_files

PORT = 8080

Files = dict[str, Path | bytes]
"""Each path in an entry, with the file to copy there or with its contents."""

_CODE = Path(lightweight.__file__).parent

RETIRED_MODULES = ("hearing.py", "reading.py")
"""What earlier releases packed. They are deleted by name, since other files may be the user's."""


class Format(StrEnum):
    PODIUM = "podium"
    HTTP = "http"
    """A Podium artifact that starts a server of the organisers' protocol."""
    HUGGINGFACE = "huggingface"


def pack(
    out: str | Path,
    weights: str | Path = SHIPPED,
    *,
    format: Format = Format.PODIUM,
    name: str = "lightweight",
) -> int:
    """Write an entry: a folder, unless `out` ends in the suffix of a zip or tar archive.

    Returns its size by the rules. Raises InputError if the weights cannot be played, or if `out`
    holds something else.
    """
    out, weights, format = Path(out), Path(weights), Format(format)
    check_destination(out, format)
    try:
        Store(weights).postings.close()
    except WeightsError as error:
        raise InputError(str(error)) from None
    code = _code_folder(format)
    modules = sorted(_CODE.glob("[!_]*.py" if format is Format.HUGGINGFACE else "*.py"))
    files: Files = {code + module.name: module for module in modules}
    files |= {f"{code}{SHIPPED.name}/{file}": weights / file for file in FILES}
    if format is Format.HUGGINGFACE:
        files |= model_files(modules)
    else:
        files |= settings_file(name, format, ["-m", _CODE.name])
    return write_entry(out, files, [code + module for module in RETIRED_MODULES])


def check_destination(out: Path, format: Format, marker: str | None = None) -> None:
    """A folder must be new, empty, or an earlier entry of this layout, with the file `marker`."""
    check_output_kind(out)
    if not names_an_archive(out):
        check_output_folder(out, marker or f"{_code_folder(format)}{SHIPPED.name}/{CARD}")


def settings_file(name: str, format: Format, arguments: list[str]) -> Files:
    # -B, because cached bytecode would add to the size of a folder that is played with no sandbox.
    command = ["python3", "-B", *arguments]
    settings: dict[str, object] = {"name": name, "command": command}
    if format is Format.HTTP:
        settings |= {"command": [*command, "--port", str(PORT)], "protocol": "http", "port": PORT}
    return {"podium.toml": flat_toml(settings).encode()}


def write_entry(out: Path, files: Files, outdated: Sequence[str]) -> int:
    """Write the folder or archive `out`, and return its size by the rules.

    `outdated` has the patterns of files that an earlier pack may have left in the folder.
    """
    if not names_an_archive(out):
        return _write_folder(out, files, outdated)
    with TemporaryDirectory() as scratch:
        size = _write_folder(entry := Path(scratch, "entry"), files, outdated)
        write_archive(entry, out)
    return size


def counted_bytes(entry: Path, pattern: str = "*") -> int:
    """The arena measures any artifact, but not on Windows. Plain files need only this."""
    files = filter(Path.is_file, entry.rglob(pattern))
    return sum(file.stat().st_size + len(bytes(file.relative_to(entry))) for file in files)


def _write_folder(entry: Path, files: Files, outdated: Sequence[str]) -> int:
    with updating_folder(entry) as draft:
        for place, source in files.items():
            (draft / place).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(source, bytes):
                (draft / place).write_bytes(source)
            else:
                shutil.copyfile(source, draft / place)
    for old in [file for pattern in outdated for file in entry.glob(pattern)]:
        if old.relative_to(entry).as_posix() not in files:
            old.unlink()
    return counted_bytes(entry)


def _code_folder(format: Format) -> str:
    # transformers finds a pipeline's modules only beside it.
    return "" if format is Format.HUGGINGFACE else f"{_CODE.name}/"
