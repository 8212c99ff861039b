"""The entry that `podium quizbowl new` writes."""

import json
import shutil
from pathlib import Path

from podium.arena.artifacts.settings import SETTINGS_FILE
from podium.files import InputError, Problem

_FILES = ("player.py", "facts.json")


def write_starter(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(Problem("is already there; choose a new or an empty folder", folder))
    folder.mkdir(parents=True, exist_ok=True)
    for file in _FILES:
        shutil.copyfile(Path(__file__).with_name(file), folder / file)
    name = "".join(filter(str.isprintable, folder.resolve().name)).strip()[:200] or "starter"
    settings = (
        f'name = {json.dumps(name, ensure_ascii=False)}\ncommand = ["python3", "player.py"]\n'
    )
    (folder / SETTINGS_FILE).write_text(settings, encoding="utf-8")
