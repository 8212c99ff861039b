"""The matcher's version, so that scores from two matchers are never compared."""

import hashlib
from functools import cache
from pathlib import Path

# Every library whose data or code can decide a verdict.
LIBRARIES = (
    "anyascii",
    "breame",
    "nicknames",
    "pycountry",
    "rapidfuzz",
    "roman-numerals",
    "simplemma",
    "text2num",
)


@cache
def matcher_version() -> str:
    """A short text that changes whenever a verdict may: with the code, a table or a library."""
    from importlib.metadata import version  # Slow to import, and scoring does without it.

    return fingerprint(Path(__file__).parent, {name: version(name) for name in LIBRARIES})


def fingerprint(folder: Path, libraries: dict[str, str]) -> str:
    """A hash of a folder's code and tables, wherever it lies and whatever its line endings."""
    digest = hashlib.sha256(repr(sorted(libraries.items())).encode())
    for name in sorted(path.name for path in folder.iterdir() if path.suffix in (".py", ".tsv")):
        lines = (folder / name).read_bytes().splitlines()
        digest.update(b"\0".join((name.encode(), b"\n".join(lines), b"")))
    return digest.hexdigest()[:16]
