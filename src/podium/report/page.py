"""The report: one HTML file that needs nothing else."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from podium.files.atomic import replace_file

if TYPE_CHECKING:
    from podium.audio import Results as AudioResults
    from podium.quizbowl import Results as QuizBowlResults


def write_html(
    path: str | Path,
    *,
    quizbowl: "QuizBowlResults | None" = None,
    audio: "AudioResults | None" = None,
    title: str = "Podium report",
    note: str = "",
    ranks: Mapping[str, int] | None = None,
) -> None:
    """Write the results of either competition, or both, with a `note` under the title.

    The page shows the questions and their answers, so it is as secret as they are.
    A report of one entry can show its `ranks` on boards that hold its rivals too: by size class,
    or for audio under `overall`. On a board that is left out, it has none.
    """
    # Imported here so that a command that writes no report does not wait for Jinja and Pillow.
    from podium.report.quizbowl_view import QuizBowlView
    from podium.report.templating import render

    view = quizbowl and QuizBowlView(quizbowl)
    page = render("report.html", title=title, note=note, ranks=ranks, quizbowl=view, audio=audio)
    replace_file(Path(path), page.encode(errors="replace"))
