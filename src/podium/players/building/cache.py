"""What a build keeps for the next one, so that a stopped build goes on where it was."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from podium.caches import cache_folder
from podium.files.atomic import building_folder
from podium.players.middleweight.ragged import Array

_BETWEEN_SAVES = 32


def digest(parts: Iterable[Path | str]) -> str:
    """Of the contents of files, and of text."""
    whole = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        else:
            whole.update(hashlib.sha256(part.encode()).digest())
    return whole.hexdigest()[:16]


def cached_stage(name: str, inputs: Iterable[Path | str], write: Callable[[Path], None]) -> Path:
    """The folder that `write` fills for these inputs. It appears whole or not at all."""
    folder = cache_folder("middleweight") / f"{name}-{digest(inputs)}"
    if not folder.is_dir():
        with building_folder(folder) as draft:
            write(draft)
    return folder


def cached_vectors(
    table: str, keys: Sequence[str], work: Callable[[list[str]], Iterator[tuple[str, Array]]]
) -> dict[str, Array]:
    """A vector for each key. `work` is given the keys that no earlier build has worked out."""
    (folder := cache_folder("middleweight")).mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / f"{table}.sqlite3", timeout=60)) as saved:
        saved.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
        found = dict(saved.execute("SELECT key, vector FROM vectors"))
        missing = [key for key in dict.fromkeys(keys) if key not in found]
        unsaved = []
        for done, (key, vector) in enumerate(work(missing) if missing else (), 1):
            found[key] = vector.astype("<f2").tobytes()
            unsaved.append((key, found[key]))
            if len(unsaved) == _BETWEEN_SAVES or done == len(missing):
                with saved:
                    saved.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", unsaved)
                unsaved.clear()
    return {key: np.frombuffer(found[key], "<f2") for key in keys}
