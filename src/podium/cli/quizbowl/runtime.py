"""`podium quizbowl runtime`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import print_json, progress_bar, say
from podium.cli.quizbowl import options
from podium.files import InputError
from podium.report.terminal import printable

_FOLDER = "By default, where `play` looks for `transformers`."
_REQUIREMENTS = "Install these packages, in place of the organisers'."
_PACKAGE = "Copy a package that is installed beside Podium, and download nothing."


def runtime(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help=_FOLDER)] = None,
    requirements: Annotated[
        Path | None, typer.Option(metavar="FILE", exists=True, dir_okay=False, help=_REQUIREMENTS)
    ] = None,
    package: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_PACKAGE)] = None,
    index: options.Indexes = None,
    gpu: options.Gpu = False,
    as_json: options.Json = False,
) -> None:
    """Build and measure a runtime: by default, the organisers' own for pipelines."""
    from podium.arena import runtimes
    from podium.arena.artifacts.dependencies import measure_runtime
    from podium.arena.packages.installing import Installer, versions_in

    folder, installer = folder or runtimes.runtime_folder(), Installer(index or (), gpu)
    if package and (requirements or gpu):
        raise InputError("--package copies what is installed, so takes no --requirements or --gpu")
    if package:
        with progress_bar("Copying files") as progress:
            runtimes.copy_runtime(folder, package, progress)
    elif requirements:
        say(f"Installing {requirements}")
        runtimes.install_runtime(folder, requirements, installer)
    else:
        say("Installing transformers 4 and torch, which takes a few minutes")
        runtimes.install_pipeline_runtime(folder, installer)
    size_bytes, versions = measure_runtime(folder.name, folder).size_bytes, versions_in(folder)
    if as_json:
        print_json({"folder": str(folder), "size_bytes": size_bytes, "packages": versions})
    else:
        print(printable(f"Built {folder}: {len(versions):,} packages, {size_bytes:,} bytes"))
