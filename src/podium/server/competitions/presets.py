"""Ready-made competition files, from the `presets` folder of each kind's package."""

import re
from datetime import date
from pathlib import Path

from podium.files import InputError, Problem, quote
from podium.files.atomic import replace_file
from podium.server.competitions import registry

_PHASE_DATE = re.compile(r"(?<=^opens = )[\d-]{10}|(?<=^closes = )[\d-]{10}", re.MULTILINE)


def preset(name: str, start: date | None = None) -> str:
    """A preset's TOML, with its phases moved so that the first opens on `start`."""
    folders = map(registry.folder, registry.packages())
    presets = {
        path.stem: path for folder in folders for path in sorted(folder.glob("presets/*.toml"))
    }
    if name not in presets:
        raise InputError(f"there is no preset {quote(name)}; there are {', '.join(presets)}")
    text = presets[name].read_text(encoding="utf-8")
    return text if start is None else moved(text, start)


def write_preset(name: str, file: Path, start: date | None) -> None:
    if file.exists():
        raise InputError(Problem("already exists", file))
    replace_file(file, preset(name, start))


def moved(text: str, start: date) -> str:
    if not 2000 <= start.year < 2999:
        raise InputError("the start must be in a year from 2000 to 2998")
    shift = start - min(map(date.fromisoformat, _PHASE_DATE.findall(text)))
    return _PHASE_DATE.sub(lambda found: str(date.fromisoformat(found[0]) + shift), text)
