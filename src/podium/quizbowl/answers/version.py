"""The matcher's version, so that scores from two matchers are never compared."""

from functools import cache
from pathlib import Path

from podium.files.code_hash import code_hash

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

    return code_hash(Path(__file__).parent, {name: version(name) for name in LIBRARIES})
