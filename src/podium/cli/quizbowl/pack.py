"""`podium quizbowl pack`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from podium.cli.output import say, steps_shown
from podium.cli.quizbowl import options
from podium.files import InputError
from podium.report.terminal import printable

_SYSTEM = "Your own system's folder, `lightweight`, `middleweight`, or a folder that `train` wrote."
_FORMAT = "`http` is a Podium artifact that starts the organisers' server."
_DATA = f"Train it first. {options.DATA_HELP}"
_GALLERY = "Named pictures for the Middleweight player to learn."


def pack(
    out: Annotated[Path, typer.Option(metavar="PATH", help="A folder, or a zip or tar archive.")],
    system: Annotated[
        str, typer.Option("--system", metavar="SYSTEM", help=_SYSTEM)
    ] = "lightweight",
    format: Annotated[
        Literal["podium", "http", "huggingface"], typer.Option(help=_FORMAT)
    ] = "podium",
    data: Annotated[list[Path] | None, typer.Option(metavar="PATH...", help=_DATA)] = None,
    gallery: Annotated[list[Path] | None, typer.Option(metavar="PATH...", help=_GALLERY)] = None,
    runtime: options.Runtime = None,
    base_model: options.BaseModels = None,
    models_file: options.ServedModels = None,
    index: options.Indexes = None,
    gpu: options.Gpu = False,
) -> None:
    """Pack your own system, or one of Podium's players, as a self-contained entry."""
    from podium.players import builtin, packing

    if builtin.is_player(system) or not Path(system).is_dir():
        with steps_shown() as steps:
            form = packing.Format(format)
            size = builtin.pack(system, out, form, steps, data or (), gallery or ())
        beside = ", before the transformers runtime" if format == "huggingface" else ""
        print(printable(f"Wrote {out}: {size:,} bytes by the rules{beside}"))
        return
    if format != "podium" or data or gallery:
        raise InputError(f"--format, --data and --gallery are for Podium's players, not {system}")

    from podium.arena import read_served_models
    from podium.arena.artifacts.local import inspect_local_artifact
    from podium.arena.packages.installing import Installer
    from podium.arena.packing import pack_folder

    inspect = partial(
        inspect_local_artifact,
        runtime=runtime,
        base_models=options.base_model_folders(base_model),
        served_models=read_served_models(models_file) if models_file else {},
    )
    packed = pack_folder(Path(system), out, inspect, Installer(index or (), gpu), say)
    added = [f"{name} {version}" for name, version in packed.packages.items()] + packed.libraries
    if added:
        say(f"Added {', '.join(added)}")
    print(printable(f"Wrote {out}: {packed.artifact.size_bytes:,} bytes by the rules"))
