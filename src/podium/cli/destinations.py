"""The files that a command will write."""

from collections.abc import Sequence
from pathlib import Path

from podium.files import Problems
from podium.files.atomic import can_replace


def check_outputs(
    outputs: Sequence[Path | None], inputs: Sequence[Path | None], problems: Problems
) -> None:
    """Find a bad output path now, not after an hour of judging."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            problems.add("is already one of this command's files; choose another name", path)
        elif path.is_dir():
            problems.add("cannot be written: it is a folder", path)
        elif not path.parent.is_dir():
            problems.add("cannot be written: its folder does not exist", path)
        elif not can_replace(path):
            problems.add("cannot be written: permission denied", path)
        taken.add(path.resolve())
