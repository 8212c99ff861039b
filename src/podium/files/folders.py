"""What a folder holds, in a fixed order and without the litter of macOS and editors."""

import re
from collections.abc import Collection
from pathlib import Path

from podium.files.text import is_litter

_JSON_NAME = re.compile(r"(.+)\.jsonl?(?:\.gz)?")


def subfolders(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if path.is_dir()]


def json_files(folder: Path, stems: Collection[str] | None = None) -> list[Path]:
    """The JSON and JSONL files, gzipped or not: all, or those with one of the given stems."""
    named = ((path, _JSON_NAME.fullmatch(path.name.lower())) for path in _entries(folder))
    return [path for path, name in named if name and (stems is None or name[1] in stems)]


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_litter(path.name))
