"""The tree of commands, and the one place where a refusal becomes a message and exit status 2."""

import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated

import typer

from podium.cli import arena, audio, demo, hosting, match, players, quizbowl, submit
from podium.cli.arguments import spread
from podium.cli.output import complain
from podium.extras import MissingExtraError
from podium.files import InputError, Problem

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

quizbowl_app = typer.Typer(no_args_is_help=True, help="Play, score and rank quiz bowl systems.")
for _command in (*arena.COMMANDS, quizbowl.score, match.match, *players.COMMANDS):
    quizbowl_app.command()(_command)
for _top_command in (demo.demo, submit.submit, *hosting.COMMANDS):
    app.command()(_top_command)
app.command(context_settings=hosting.PASS_THROUGH)(hosting.manage)
app.add_typer(hosting.competition_app, name="competition")
app.add_typer(quizbowl_app, name="quizbowl")
app.add_typer(audio.app, name="audio")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"podium {version('podium')}")
        raise typer.Exit


@app.callback()
def _podium(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Score, rank and host reasoning competitions."""


def main(arguments: Sequence[str] | None = None) -> None:
    # PyTorch's threads spin as they wait, which slows the judge severalfold beside any other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may lack a name's letters.
    try:
        app(list(spread(sys.argv[1:] if arguments is None else arguments)), prog_name="podium")
    except InputError as error:
        complain(error.problems)
        sys.exit(2)
    except MissingExtraError as error:
        complain([error])
        sys.exit(2)
    except OSError as error:
        complain([Problem(error.strerror or str(error), error.filename)])
        sys.exit(2)
