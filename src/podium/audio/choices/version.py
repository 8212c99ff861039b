"""The choice matcher's version, so that a leaderboard never mixes two matchers."""

from functools import cache
from pathlib import Path

from podium.files.code_hash import code_hash


@cache
def matcher_version() -> str:
    """A short text that changes whenever a pick may: a hash of this package's code."""
    return code_hash(Path(__file__).parent, {})
