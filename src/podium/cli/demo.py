"""`podium demo`."""

from pathlib import Path
from typing import Annotated

import typer

from podium import extras, samples
from podium.cli.output import command_line, say

_HTML = "Where to write the report."


def demo(
    html: Annotated[Path, typer.Option(metavar="FILE", help=_HTML)] = Path("podium-demo.html"),
) -> None:
    """Score and rank sample entries of both competitions, and write the report."""
    from podium.report import write_html
    from podium.report.audio_tables import print_audio_board
    from podium.report.quizbowl_tables import print_quizbowl
    from podium.samples import demo

    quizbowl, audio = demo.score_quizbowl(), demo.score_audio()
    write_html(html, quizbowl=quizbowl, audio=audio, title="Sample results", note=demo.NOTE)

    print(f"{demo.NOTE}\n")
    print_quizbowl(quizbowl)
    print()
    print_audio_board(audio)
    print("\nThat is accuracy alone. The reasoning score needs a judge, which downloads a model:")
    if not extras.installed("judge"):
        print(f"  {extras.install_command('judge')}")
    print(f"  {command_line('audio score', samples.BENCHMARK, demo.SUBMISSIONS[0])}")
    say(f"Wrote the report to {html}")
