"""`podium organiser`."""

from typing import Annotated

import typer

from podium.cli.site.data import DEFAULT_DATA, Data, open_site


def organiser(
    email: Annotated[str, typer.Argument(metavar="EMAIL")], data: Data = DEFAULT_DATA
) -> None:
    """Make an organiser's account, or give it a new password."""
    with open_site(data):
        from podium.server.accounts.registration import make_organiser

        print(f"Email: {email.lower()}\nPassword: {make_organiser(email)}")
