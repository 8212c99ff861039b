"""The tree of commands, and the one place where a refusal becomes a message and exit status 2."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from podium.cli import audio, demo, quizbowl, site
from podium.cli.arguments import spread
from podium.cli.output import complain
from podium.errors import HostError
from podium.extras import MissingExtraError
from podium.files import InputError, Problem

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(demo.demo)
app.add_typer(site.app)
app.add_typer(quizbowl.app, name="quizbowl")
app.add_typer(audio.app, name="audio")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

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
    except (HostError, MissingExtraError) as error:
        complain([error])
        sys.exit(2)
    except OSError as error:
        complain([Problem(error.strerror or str(error), error.filename)])
        sys.exit(2)
