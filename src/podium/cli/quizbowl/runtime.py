"""`podium quizbowl runtime`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import print_json, progress_bar
from podium.cli.quizbowl import options

_FOLDER = "By default, where `play` looks for `transformers`."
_PACKAGE = "A package, in place of transformers, torch and pillow."


def runtime(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help=_FOLDER)] = None,
    package: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_PACKAGE)] = None,
    as_json: options.Json = False,
) -> None:
    """Build and measure a runtime, from the packages that are installed beside Podium."""
    from podium.arena.artifacts.dependencies import measure_runtime
    from podium.arena.runtimes import PIPELINE_PACKAGES, build_runtime, runtime_folder

    folder = folder or runtime_folder()
    with progress_bar("Copying files") as progress:
        versions = build_runtime(folder, package or PIPELINE_PACKAGES, progress)
    size_bytes = measure_runtime(folder.name, folder).size_bytes
    if as_json:
        print_json({"folder": str(folder), "size_bytes": size_bytes, "packages": versions})
    else:
        print(f"Built {folder}: {len(versions):,} packages, {size_bytes:,} bytes")
