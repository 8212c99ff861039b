"""The commands that host a site or talk to one. They stand directly under `podium`."""

import typer

from podium.cli.site import hosting, submit

app = typer.Typer()
for _command in (submit.submit, *hosting.COMMANDS):
    app.command()(_command)
app.command(context_settings=hosting.PASS_THROUGH)(hosting.manage)
app.add_typer(hosting.competition_app, name="competition")
