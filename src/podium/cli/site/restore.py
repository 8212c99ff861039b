"""`podium restore`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import say
from podium.cli.site.data import DEFAULT_DATA, Data, open_site


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE")], data: Data = DEFAULT_DATA
) -> None:
    """Fill an empty site from a backup."""
    from podium.server.operations.damage import check_intact

    check_intact(file)
    with open_site(data, migrate=False, new=True):
        from podium.server.operations import backups

        backups.restore(file)
        say(f"Restored {file}.")
