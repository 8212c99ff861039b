"""The `--data` option, and opening the site in that folder."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

import typer

from podium import extras

DEFAULT_DATA = Path("podium-data")
DATA_OPTION = typer.Option(metavar="DIR", envvar="PODIUM_DATA", help="The site's own folder.")
Data = Annotated[Path, DATA_OPTION]


def require_server() -> None:
    extras.require("server", "Hosting a competition")


def open_site(data: Path, *, migrate: bool = True, new: bool = False) -> None:
    """The site's modules can be imported only after this, since they need Django set up."""
    require_server()
    from podium.server.operations.startup import start

    start(data, migrate=migrate, new=new)


def without_site() -> AbstractContextManager[None]:
    """As `open_site`, for a command that needs the site's code and none of its data."""
    require_server()
    from podium.server.operations import startup

    return startup.without_site()
