"""The commands that host a competition site."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from podium import extras
from podium.cli.output import say, warn
from podium.files import InputError, Problem

DEFAULT_DATA = Path("podium-data")
PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}

_DATA = typer.Option(metavar="DIR", envvar="PODIUM_DATA", help="The site's own folder.")
Data = Annotated[Path, _DATA]
CompetitionFile = Annotated[Path, typer.Argument(metavar="FILE", help="A competition, in TOML.")]

competition_app = typer.Typer(no_args_is_help=True, help="Write, check and load competitions.")


def _start(data: Path, *, migrate: bool = True, new: bool = False) -> None:
    extras.require("server", "Hosting a competition")
    from podium.server.startup import start

    start(data, migrate=migrate, new=new)


def serve(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Competitions to load first.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Run the sample competitions.")] = False,
    data: Annotated[Path | None, _DATA] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535)] = 8000,
    worker: Annotated[bool, typer.Option(help="Also run a worker.")] = True,
) -> None:
    """Run the whole competition site."""
    extras.require("server", "Hosting a competition")
    from podium.server.serving import listen, run_site

    with listen(host, port) as listener:
        _start(data or (Path("podium-demo-data") if demo else DEFAULT_DATA), new=True)
        from podium.server.competitions.loading import load
        from podium.server.demo import set_up_demo

        for file in files or ():
            print(*load(file, warn=warn), sep="\n")
        for line in set_up_demo(pack_player=_pack_player) if demo else ():
            print(line)
        run_site(listener, with_worker=worker)


def _pack_player(archive: Path) -> None:
    from podium.players.packing import entries

    entries.pack(archive)


def worker(
    data: Data = DEFAULT_DATA,
    only: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Take only quizbowl or audio entries.")
    ] = None,
    supervised: Annotated[bool, typer.Option("--supervised", hidden=True)] = False,
) -> None:
    """Evaluate submissions from the site's queue."""
    _start(data)
    from podium.server.jobs.worker import work

    work(only or [], until_input_ends=supervised)


def organiser(
    email: Annotated[str, typer.Argument(metavar="EMAIL")], data: Data = DEFAULT_DATA
) -> None:
    """Make an organiser's account, or give it a new password."""
    _start(data)
    from podium.server.registration import appoint

    print(f"Email: {email.lower()}\nPassword: {appoint(email)}")


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")], data: Data = DEFAULT_DATA
) -> None:
    """Write the whole site to one zip. It may be running."""
    _start(data)
    from podium.server.backups import back_up

    back_up(file)
    say(f"Wrote {file}. It holds the answer keys and every entry.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE")], data: Data = DEFAULT_DATA
) -> None:
    """Fill an empty site from a backup."""
    _start(data, migrate=False, new=True)
    from podium.server import backups

    backups.restore(file)
    say(f"Restored {file}.")


def manage(context: typer.Context, data: Data = DEFAULT_DATA) -> None:
    """Run one of Django's commands, such as `check --deploy`."""
    _start(data, migrate=False, new=True)
    from django.core.management import execute_from_command_line

    execute_from_command_line(["podium manage", *context.args])


@competition_app.command()
def new(
    preset: Annotated[
        str, typer.Argument(metavar="PRESET", help="qanta-2026 or audio-reasoning-2026.")
    ],
    file: CompetitionFile,
    start: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="Move the phases so that the first opens then."),
    ] = None,
) -> None:
    """Write a competition file with the published rules."""
    from podium.server.competitions import preset_files

    if file.exists():
        raise InputError(Problem("already exists", file))
    file.write_text(preset_files.preset(preset, start and start.date()), encoding="utf-8")
    say(f"Wrote {file}. Point it at your questions, then run: podium serve {file}")


@competition_app.command()
def check(file: CompetitionFile) -> None:
    """Check a competition file and its questions, and change nothing."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        _start(Path(folder), migrate=False, new=True)
        from podium.server.competitions.checking import prepare

        prepared = prepare(file, Path(folder) / "phases")
        warn(prepared.warnings)
        for phase in prepared.phases:
            dates = (
                f"{phase.table.opens:%Y-%m-%d %H:%M:%S} to {phase.table.closes:%Y-%m-%d %H:%M:%S}"
            )
            print(
                f"{phase.table.slug}: {len(phase.contents.fingerprints):,} questions, {dates} UTC"
            )


@competition_app.command()
def load(file: CompetitionFile, data: Data = DEFAULT_DATA) -> None:
    """Add a competition to the site, or apply changes to it. A corrected key is rescored."""
    _start(data, new=True)
    from podium.server.competitions import loading

    print(*loading.load(file, warn=warn), sep="\n")


COMMANDS = (serve, worker, organiser, backup, restore)
