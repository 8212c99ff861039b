"""`podium backup`."""

import zipfile
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.destinations import check_outputs
from podium.cli.output import say
from podium.cli.site.data import DEFAULT_DATA, Data, open_site
from podium.files import Problems


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    data: Data = DEFAULT_DATA,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE.")] = False,
) -> None:
    """Write the whole site to one zip. It may be running."""
    with Problems() as problems:
        check_outputs([file], [], problems)
        if _is_part_of_site(file, data):
            problems.add("is one of the site's own files; choose another name", file)
        elif file.is_file() and file.stat().st_size and not overwrite:
            problems.add("already exists; choose another name, or add --overwrite", file)
    with open_site(data):
        from podium.server.operations.backups import back_up

        back_up(file)
        say(f"Wrote {file}. It holds the answer keys and every entry.")


def _is_part_of_site(file: Path, data: Path) -> bool:
    """Anything in the site's folder but an earlier backup."""
    file, data = file.resolve(), data.resolve()
    if not (file.is_file() and file.is_relative_to(data)):
        return False
    is_empty_or_zip = not file.stat().st_size or zipfile.is_zipfile(file)
    return file.is_relative_to(data / "files") or not is_empty_or_zip
