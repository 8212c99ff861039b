"""Copying packages that are installed beside Podium, with all that they need."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from podium.files import InputError, Problems, quote


def copy_packages(
    packages: Sequence[str], into: Path, progress: Callable[[int, int], None]
) -> None:
    needed = _with_dependencies(packages)
    files = [pair for distribution in needed.values() for pair in _files(distribution)]
    for done, (source, place) in enumerate(files, 1):
        (into / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, into / place)
        progress(done, len(files))


def _with_dependencies(packages: Sequence[str]) -> dict[str, metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    followed: set[tuple[str, str]] = set()
    with Problems() as problems:
        waiting = list(_requirements(packages, problems))
        while waiting:
            wanted = waiting.pop()
            name = canonicalize_name(wanted.name)
            try:
                distribution = found[name] = found.get(name) or metadata.distribution(name)
            except metadata.PackageNotFoundError:
                problems.add(f"{name} is not installed beside Podium; run: pip install {name}")
                continue
            for extra in {"", *wanted.extras}:
                if (name, extra) not in followed:
                    followed.add((name, extra))
                    needs = map(Requirement, distribution.requires or ())
                    waiting += [
                        n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})
                    ]
    return found


def _requirements(packages: Iterable[str], problems: Problems) -> Iterator[Requirement]:
    for text in packages:
        try:
            wanted = Requirement(text)
        except InvalidRequirement:
            problems.add(f"{quote(text)} is not the name of a package")
            continue
        if wanted.specifier or wanted.url:
            problems.add(f"give {wanted.name} with no version, or use --requirements")
        yield wanted


def _files(distribution: metadata.Distribution) -> Iterator[tuple[Path, Path]]:
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if distribution.files is None or origin.get("dir_info", {}).get("editable"):
        raise InputError(f"{distribution.name} cannot be copied; install it with pip, without -e")
    for file in distribution.files:
        source, place = Path(str(file.locate())), Path(file)
        # Scripts lie outside the packages' folder, and name an interpreter that will not be there.
        outside = place.is_absolute() or ".." in place.parts
        if not outside and "__pycache__" not in place.parts and source.is_file():
            yield source, place
