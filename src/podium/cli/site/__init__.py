"""The commands that host a site or talk to one. They stand directly under `podium`."""

import typer

from podium.cli.site import backup, competition, manage, organiser, restore, serve, submit, worker

app = typer.Typer()
app.command()(submit.submit)
app.command()(serve.serve)
app.command()(worker.worker)
app.command()(organiser.organiser)
app.command()(backup.backup)
app.command()(restore.restore)
app.command(context_settings=manage.PASS_THROUGH)(manage.manage)
app.add_typer(competition.app, name="competition")
