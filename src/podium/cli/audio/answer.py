"""`podium audio answer`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from podium import extras
from podium.cli.audio import options
from podium.cli.destinations import check_outputs
from podium.cli.output import complain, print_json, progress_bar, running_warnings, say, warn
from podium.files import Problems
from podium.report.terminal import printable


def answer(
    benchmark_file: Annotated[
        Path, typer.Argument(metavar="BENCHMARK", help="The items, with or without their answers.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The submission to write or resume.")],
    track: options.TrackChoice = "agent",
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Answer only the first N items.")
    ] = None,
    audio: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="The folder that each audio_path starts from. [default: the benchmark's]",
        ),
    ] = None,
    settings_file: options.SettingsFile = None,
    model: options.ContestantModel = None,
    endpoint: options.EndpointUrl = None,
    as_json: options.AsJson = False,
) -> None:
    """Answer a benchmark's items, and write a submission with a log beside it."""
    extras.require("listen", "An audio contestant")
    from podium.audio.benchmark import read_questions
    from podium.listeners.answering.run import Run
    from podium.listeners.answering.writer import check_appendable, log_path, open_writer
    from podium.listeners.errors import UnavailableError
    from podium.listeners.settings import open_contestant, track_settings

    with Problems() as problems:
        check_outputs([out], [benchmark_file, settings_file], problems)
        if not problems.found:
            check_outputs([log_path(out)], [benchmark_file, settings_file, out], problems)
            check_appendable(out, problems)
        with problems.gather():
            settings = track_settings(track, settings_file, model=model, url=endpoint)
        items = read_questions(benchmark_file)

    folder = audio or benchmark_file.parent
    with (
        open_writer(out, track, settings.model_dump(mode="json"), items) as writer,
        running_warnings() as warning,
    ):
        guesses = track == "agent"
        run = Run(writer, folder, lambda: open_contestant(settings), guesses, warning)
        try:
            with progress_bar("Answering") as progress:
                counts = run.answer(items[:limit], progress)
        except UnavailableError as error:
            complain([error])
            say("The answers so far are kept: run it again to resume.")
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            say("Stopped. The answers so far are kept: run it again to resume.")
            raise
    if counts.unreadable and not counts.answered + counts.kept + counts.failed:
        hint = f"Each audio_path starts from {folder.resolve()}; --audio names another folder"
        warn([f"no clip could be read. {hint}"])
    if as_json:
        files = {"submission": str(out), "log": str(writer.log)}
        print_json({**files, "track": track, "items": len(items[:limit]), **asdict(counts)})
    else:
        print(printable(f"{counts} The submission is {out}, and its log is {writer.log}."))
