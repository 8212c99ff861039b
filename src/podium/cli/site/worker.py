"""`podium worker`."""

from typing import Annotated

import typer

from podium.cli.site.data import DEFAULT_DATA, Data, open_site


def worker(
    data: Data = DEFAULT_DATA,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Take only this kind's entries, such as quizbowl."),
    ] = None,
    supervised: Annotated[bool, typer.Option("--supervised", hidden=True)] = False,
) -> None:
    """Evaluate submissions from the site's queue."""
    with open_site(data):
        from podium.server.jobs.worker import work

        work(only or [], until_input_ends=supervised)
