"""Finding that a backup is damaged, before anything is made from it. It needs no Django."""

import zipfile
from pathlib import Path

from podium.files import InputError, Problem
from podium.files.archives import UNREADABLE

CONTENTS = "backup.json"


def check_intact(source: Path) -> None:
    """Read every file in a backup against its checksum."""
    with source.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            broken = archive.testzip()
        except UNREADABLE as error:
            raise damaged(source, error) from None
    if broken is not None:
        raise damaged(source, f"{broken} is not as it was written")
    if CONTENTS not in archive.namelist():
        raise damaged(source, f"it has no {CONTENTS}")


def damaged(source: Path, cause: object) -> InputError:
    summary = " ".join(str(cause).split())[:200] or "it is cut short"
    advice = "Nothing was restored; use another copy"
    return InputError(
        Problem(f"is damaged, or is no backup of a site ({summary}). {advice}", source)
    )
