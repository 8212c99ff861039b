"""Finding the files of each run: in a folder of its own, or as the organisers name them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from podium.files import Problems
from podium.files.folders import json_files, subfolders
from podium.files.unzipping import unzipped

_KINDS = ("tossup", "bonus")
# `tossup__TIME__USER__MODEL.jsonl`, where the time may have a label, as in `hf__20260616_053152`.
_RESULT = re.compile(
    r"(?P<kind>tossup|bonus)__(?:(?P<time>(?:[a-z]+__)?\d.*?)__)?(?P<system>.+)\.jsonl?(?:\.gz)?",
    re.IGNORECASE,
)
_FOLDERS_DEEP = 2


class RunSource(NamedTuple):
    """`path` is the run's folder, or the first of its result files."""

    name: str
    path: Path
    files: list[Path]

    def misnamed(self) -> Iterator[tuple[str, str]]:
        """Each task that has no file, with the name of one that may be meant for it."""
        for kind in _KINDS if self.path.is_dir() else ():
            if not json_files(self.path, [kind]):
                names = (file.name for file in json_files(self.path))
                yield from ((kind, n) for n in names if kind in n.lower() and not _RESULT.match(n))


def run_sources(paths: Iterable[Path], problems: Problems) -> list[RunSource]:
    """A run is named after its folder or zip, or after the `USER__MODEL` of its result files."""
    found: dict[Path, Path] = {}
    zipped: dict[Path, str] = {}
    for path in paths:
        with problems.gather():
            is_zip = path.suffix.lower() == ".zip" and path.is_file()
            if (folder := unzipped(path) if is_zip else path) != path:
                zipped[folder] = path.stem
            found |= {each.resolve(): each for each in _runs_in(folder, problems)}
    sources = []
    for folder in filter(Path.is_dir, found.values()):
        name = Path(os.path.abspath(folder)).name  # noqa: PTH100 (a link keeps its own name)
        sources.append(RunSource(zipped.get(folder, name), folder, json_files(folder, _KINDS)))
    return [*sources, *_paired(each for each in found.values() if not each.is_dir())]


def _runs_in(path: Path, problems: Problems) -> Iterator[Path]:
    """Run folders and result files."""
    if not path.exists():
        problems.add("does not exist", path)
    elif path.is_file() and _RESULT.fullmatch(path.name):
        yield path
    elif not path.is_dir():
        problems.add("is a file; give the folder that holds it", path)
    elif json_files(path, _KINDS):
        yield from _results(path, 0)
        yield from (each for each in (path, *subfolders(path)) if json_files(each, _KINDS))
    else:
        yield from (results := _results(path, 0))
        # Every folder in a folder of runs must be a run: to pass one over would lose an entry.
        for folder in subfolders(path) or ([] if results else [path]):
            found = [folder] if json_files(folder, _KINDS) else _results(folder, _FOLDERS_DEEP)
            if not found:
                problems.add("holds no tossup.jsonl or bonus.jsonl", folder)
            yield from found


def _results(folder: Path, depth: int) -> list[Path]:
    """The organisers keep them in a folder for each packet, and in that one for each task."""
    below = (file for each in subfolders(folder) if depth for file in _results(each, depth - 1))
    return [*(file for file in json_files(folder) if _RESULT.fullmatch(file.name)), *below]


def _paired(files: Iterable[Path]) -> Iterator[RunSource]:
    """A system's files make one run, unless it played a task at several times."""
    systems: defaultdict[str, dict[Path, re.Match[str]]] = defaultdict(dict)
    for file in files:
        if named := _RESULT.fullmatch(file.name):
            systems[named["system"]][file] = named
    for system, own in systems.items():
        plays = {(named["kind"].lower(), named["time"]) for named in own.values()}
        once = len(plays) == len({kind for kind, _ in plays})
        runs = defaultdict(list)
        for file, named in own.items():
            runs[system if once or not named["time"] else f"{named['time']}__{system}"].append(file)
        yield from (RunSource(name, each[0], each) for name, each in runs.items())
