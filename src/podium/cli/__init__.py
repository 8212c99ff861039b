"""The `podium` command."""

import atexit
import gc
import os
from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. What makes a short one quick has to be set before the imports."""
    # Pydantic would search every installed package for plugins, and Podium uses none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Modules and rows live to the end, so frequent collections, and one at exit, find nothing.
    gc.set_threshold(30_000)
    atexit.register(gc.freeze)
    from podium.cli import app

    app.main(arguments)
