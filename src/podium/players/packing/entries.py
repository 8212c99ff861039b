"""The player's code and weights in one folder or archive, in a form that a competition takes."""

import json
import shutil
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory

from podium.files import InputError, Problem
from podium.players import lightweight
from podium.players.lightweight.player import SHIPPED
from podium.players.lightweight.store import CARD, FILES, Store, WeightsError
from podium.players.packing.huggingface import write_model_files

PORT = 8080

_CODE = Path(lightweight.__file__).parent
_ARCHIVES = {".zip": "zip", ".tar": "tar", ".tar.gz": "gztar", ".tgz": "gztar"}
_ARCHIVES |= {".tar.bz2": "bztar", ".tar.xz": "xztar"}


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
    return write_entry(out, lambda entry: _write_folder(entry, weights, format, name))


def write_entry(out: Path, write: Callable[[Path], None]) -> int:
    """Have `write` fill the folder `out`, or one that becomes the archive. Returns the size."""
    out.parent.mkdir(parents=True, exist_ok=True)
    if (archive := _archive_kind(out)) is None:
        write(out)
        return _size(out)
    with TemporaryDirectory() as scratch:
        write(entry := Path(scratch, "entry"))
        shutil.move(shutil.make_archive(str(entry), archive, entry), out)
        return _size(entry)


def _size(entry: Path) -> int:
    """The arena measures any artifact, but not on Windows. Plain files need only this."""
    files = [path for path in entry.rglob("*") if path.is_file()]
    return sum(file.stat().st_size + len(bytes(file.relative_to(entry))) for file in files)


def check_destination(out: Path, format: Format, mark: Path | None = None) -> None:
    """A folder must be new, empty, or an earlier entry of this layout, with the file `mark`."""
    mark = out / mark if mark else _code_folder(out, format) / SHIPPED.name / CARD
    if _archive_kind(out):
        if out.is_dir():
            raise InputError(Problem("cannot be written: it is a folder", out))
    elif out.is_dir():
        if any(out.iterdir()) and not mark.is_file():
            raise InputError(Problem("holds other files; give a new or empty folder", out))
    elif out.exists():
        suffixes = ", ".join(_ARCHIVES)
        raise InputError(Problem(f"is a file; give a folder or a name ending in {suffixes}", out))


def _archive_kind(out: Path) -> str | None:
    return next((kind for end, kind in _ARCHIVES.items() if out.name.lower().endswith(end)), None)


def _code_folder(entry: Path, format: Format) -> Path:
    # transformers finds a pipeline's modules only beside it.
    return entry if format is Format.HUGGINGFACE else entry / _CODE.name


def _write_folder(entry: Path, weights: Path, format: Format, name: str) -> None:
    code = _code_folder(entry, format)
    (code / SHIPPED.name).mkdir(parents=True, exist_ok=True)
    for module in _CODE.glob("[!_]*.py" if format is Format.HUGGINGFACE else "*.py"):
        shutil.copyfile(module, code / module.name)
    for file in FILES:
        shutil.copyfile(weights / file, code / SHIPPED.name / file)
    if format is Format.HUGGINGFACE:
        write_model_files(entry)
    else:
        write_settings(entry, name, format, ["-m", _CODE.name])


def write_settings(entry: Path, name: str, format: Format, arguments: list[str]) -> None:
    # -B, because cached bytecode would add to the size of a folder that is played unsealed.
    command = ["python3", "-B", *arguments]
    settings: dict[str, object] = {"name": name, "command": command}
    if format is Format.HTTP:
        settings |= {"command": [*command, "--port", str(PORT)], "protocol": "http", "port": PORT}
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    ]
    (entry / "podium.toml").write_text("".join(lines), encoding="utf-8")
