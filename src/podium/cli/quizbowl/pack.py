"""`podium quizbowl pack`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from podium.cli.output import steps_shown
from podium.cli.quizbowl import options
from podium.report.terminal import printable

_FORMAT = "`http` is a Podium artifact that starts the organisers' server."
_DATA = f"Train it first. {options.DATA_HELP}"
_GALLERY = "Named pictures for the Middleweight player to learn."


def pack(
    out: Annotated[Path, typer.Option(metavar="PATH", help="A folder, or a zip or tar archive.")],
    system: options.Player = "lightweight",
    format: Annotated[
        Literal["podium", "http", "huggingface"], typer.Option(help=_FORMAT)
    ] = "podium",
    data: Annotated[list[Path] | None, typer.Option(metavar="PATH...", help=_DATA)] = None,
    gallery: Annotated[list[Path] | None, typer.Option(metavar="PATH...", help=_GALLERY)] = None,
) -> None:
    """Pack a player as a self-contained entry."""
    from podium.players import builtin, packing

    with steps_shown() as steps:
        size = builtin.pack(system, out, packing.Format(format), steps, data or (), gallery or ())
    beside = ", before the transformers runtime" if format == "huggingface" else ""
    print(printable(f"Wrote {out}: {size:,} bytes by the rules{beside}"))
