"""Questions' pictures, as they are sent to a browser."""

import io
from functools import lru_cache
from pathlib import Path

from podium.files import InputError
from podium.files.pictures import load_picture

_LONGEST_SIDE = 1_280


@lru_cache(maxsize=64)
def as_jpeg(path: Path) -> bytes | None:
    """Drawn again, since a file's tags can tell the answer. None if it cannot be read."""
    try:
        drawn = load_picture(path, _LONGEST_SIDE)
    except InputError:
        return None
    drawn.save(data := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return data.getvalue()
