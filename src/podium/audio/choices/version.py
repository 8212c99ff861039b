"""The choice matcher's version, so that a leaderboard never mixes two matchers."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def matcher_version() -> str:
    """A short text that changes whenever a pick may: a hash of this package's code."""
    # Reading as text gives the same line endings on every system.
    code = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256("\0".join(code).encode()).hexdigest()[:16]
