"""The report: one HTML file that needs nothing else."""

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
) -> None:
    """Write the results of either competition, or both, with a `note` under the title.

    The page shows the questions and their answers, so it is as secret as they are.
    """
    # Imported here so that a command that writes no report does not wait for Jinja and Pillow.
    from podium.report.quizbowl_view import QuizBowlView
    from podium.report.templating import render

    view = quizbowl and QuizBowlView(quizbowl)
    page = render("report.html", title=title, note=note, quizbowl=view, audio=audio)
    replace_file(Path(path), page.encode(errors="replace"))
