"""Options that several quiz bowl commands take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from podium.files import Problems, quote

DATA_HELP = "Question files and articles. Of a folder, its train-* and knowledge* files, if any."
_PLAYER_HELP = "`lightweight`, `middleweight`, or a folder that `train` wrote."
_INDEX_HELP = "A package index or a folder of wheels, in place of the public indexes."

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Questions = Annotated[
    list[Path],
    typer.Option(metavar="PATH...", help="Packets, folders of packets, or JSON(L) files."),
]
Player = Annotated[str, typer.Option("--system", metavar="SYSTEM", help=_PLAYER_HELP)]
Rules = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A TOML file of other rules: points, size classes and more."),
]
Verdicts = Annotated[
    Literal["matcher", "recorded"],
    typer.Option(help="Judge with the matcher, or trust each row's `correct`."),
]
Adjudications = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A CSV of decisions on guesses.")
]
Runtime = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The runtime that the artifact needs.")
]
ServedModels = Annotated[
    Path | None,
    typer.Option("--models", metavar="FILE", help="A TOML file of the models that are served."),
]
BaseModels = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=DIR", help="The folder of a base model that the artifact names."),
]
Indexes = Annotated[
    list[str] | None,
    typer.Option("--index", metavar="URL|DIR", envvar="PODIUM_PACKAGE_INDEX", help=_INDEX_HELP),
]
Gpu = Annotated[bool, typer.Option("--gpu", help="Install torch for CUDA, not for the CPU.")]


def base_model_folders(pairs: Iterable[str] | None) -> dict[str, Path]:
    folders = {}
    with Problems() as problems:
        for pair in pairs or ():
            name, _, folder = pair.partition("=")
            folders[name] = Path(folder).expanduser()
            if not (name and folder):
                problems.add(f"--base-model takes NAME=DIR, not {quote(pair)}")
    return folders
