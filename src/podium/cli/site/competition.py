"""`podium competition`: new, check and load."""

from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from podium.cli.output import say, warn
from podium.cli.site.data import DEFAULT_DATA, Data, open_site, without_site

CompetitionFile = Annotated[Path, typer.Argument(metavar="FILE", help="A competition, in TOML.")]

app = typer.Typer(no_args_is_help=True, help="Write, check and load competitions.")


@app.command()
def new(
    preset: Annotated[
        str, typer.Argument(metavar="PRESET", help="Such as qanta-2026 or audio-reasoning-2026.")
    ],
    file: CompetitionFile,
    start: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="Move the phases so that the first opens then."),
    ] = None,
) -> None:
    """Write a competition file with the published rules."""
    from podium.server.competitions.presets import write_preset

    write_preset(preset, file, start and start.date())
    say(f"Wrote {file}. Point it at your questions, then run: podium serve {file}")


@app.command()
def check(file: CompetitionFile) -> None:
    """Check a competition file and its questions, and change nothing."""
    with without_site(), TemporaryDirectory() as folder:
        from podium.server.competitions.checking import prepare

        prepared = prepare(file, Path(folder))
        warn(prepared.warnings)
        print(*prepared.phases, sep="\n")


@app.command()
def load(file: CompetitionFile, data: Data = DEFAULT_DATA) -> None:
    """Add a competition to the site, or apply changes to it. A corrected key is rescored."""
    with open_site(data):
        from podium.server.organiser import loading

        print(*loading.load(file, warn=warn), sep="\n")
