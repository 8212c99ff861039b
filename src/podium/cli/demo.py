"""`podium demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from podium import extras, samples
from podium.cli.output import say
from podium.cli.quizbowl import players

_NOTE = f"{samples.NOTE} The exception is lightweight, Podium's own player, which was played live."


def demo(
    html: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the report.")] = Path(
        "podium-demo.html"
    ),
) -> None:
    """Score and rank sample entries of both competitions, and write the report."""
    from podium import audio, quizbowl
    from podium.report import write_html
    from podium.report.audio_tables import print_audio_board
    from podium.report.quizbowl_tables import print_quizbowl

    questions = quizbowl.read_questions(samples.PACKET)
    played = quizbowl.score(
        questions,
        [*quizbowl.read_runs(questions, samples.RUNS), players.live_run(questions)],
        adjudications=quizbowl.read_adjudications(samples.ADJUDICATIONS),
    )
    benchmark = audio.read_benchmark(samples.BENCHMARK)
    files = sorted(samples.SUBMISSIONS.glob("*.jsonl"))
    heard = audio.score(benchmark, [audio.read_submission(file, benchmark) for file in files])
    write_html(html, quizbowl=played, audio=heard, title="Sample results", note=_NOTE)

    print(f"{_NOTE}\n")
    print_quizbowl(played)
    print()
    print_audio_board(heard)
    print("\nThat is accuracy alone. The reasoning score needs a judge, which downloads a model:")
    if not extras.installed("judge"):
        print(f"  {extras.install_command('judge')}")
    print(f"  {shlex.join(['podium', 'audio', 'score', str(samples.BENCHMARK), str(files[0])])}")
    say(f"Wrote the report to {html}")
