"""`podium backup`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import say
from podium.cli.site.data import DEFAULT_DATA, Data, open_site


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")], data: Data = DEFAULT_DATA
) -> None:
    """Write the whole site to one zip. It may be running."""
    open_site(data)
    from podium.server.operations.backups import back_up

    back_up(file)
    say(f"Wrote {file}. It holds the answer keys and every entry.")
