"""The `--data` option, and opening the site in that folder."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from podium import extras
from podium.errors import HostError

DEFAULT_DATA = Path("podium-data")
DATA_OPTION = typer.Option(metavar="DIR", envvar="PODIUM_DATA", help="The site's own folder.")
Data = Annotated[Path, DATA_OPTION]


def require_server() -> None:
    extras.require("server", "Hosting a competition")


@contextmanager
def open_site(data: Path, *, migrate: bool = True, new: bool = False) -> Iterator[None]:
    """The site's modules can be imported only inside this, since they need Django set up."""
    require_server()
    from django.db import OperationalError

    from podium.server.operations.startup import start

    try:
        start(data, migrate=migrate, new=new)
        yield
    except OperationalError as error:  # Such as a full disk.
        raise HostError(f"the site's database failed: {' '.join(str(error).split())}") from None


def without_site() -> AbstractContextManager[None]:
    """As `open_site`, for a command that needs the site's code and none of its data."""
    require_server()
    from podium.server.operations import startup

    return startup.without_site()
