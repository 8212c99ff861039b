"""Where Podium keeps what it can make again."""

import os
from pathlib import Path


def cache_folder(name: str) -> Path:
    """One part's folder, in `PODIUM_CACHE` or else the user's cache. It may not exist yet."""
    from platformdirs import user_cache_path

    chosen = os.environ.get("PODIUM_CACHE")
    return (Path(chosen).expanduser() if chosen else user_cache_path("podium")) / name
