"""`podium audio ask`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from podium import extras
from podium.cli.audio import options
from podium.cli.output import complain, print_json, warn
from podium.files import Problems
from podium.report.terminal import printable


def ask(
    clip_file: Annotated[Path, typer.Argument(metavar="CLIP", help="WAV, FLAC, MP3, Ogg or M4A.")],
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    choices: Annotated[list[str], typer.Argument(metavar="CHOICE...")],
    track: options.TrackChoice = "agent",
    settings_file: options.SettingsFile = None,
    model: options.ContestantModel = None,
    endpoint: options.EndpointUrl = None,
    as_json: options.AsJson = False,
) -> None:
    """Answer one question about a clip, and show the evidence."""
    extras.require("listen", "An audio contestant")
    from podium.listeners.answering import run
    from podium.listeners.clips import load_clip
    from podium.listeners.errors import ItemError, UnavailableError
    from podium.listeners.settings import open_contestant, track_settings

    choices = [choice.strip() for choice in choices]
    with Problems() as problems:
        if not (question.strip() and any(choices)):
            problems.add("the question and at least one choice must not be blank")
        with problems.gather():
            settings = track_settings(track, settings_file, model=model, url=endpoint)
        clip = load_clip(clip_file, lambda flaw: warn([flaw]))
    try:
        reply = run.ask(open_contestant(settings), clip, question, choices)
    except (ItemError, UnavailableError) as error:
        complain([error])
        raise typer.Exit(1) from None
    if as_json:
        print_json({**reply.log, "thinking": reply.thinking, "answer": reply.answer})
        return
    lines = [*_evidence(reply.log.get("calls", ())), *reply.thinking.splitlines(), ""]
    print(*map(printable, [*lines, *f"Answer: {reply.answer}".splitlines()]), sep="\n")


def _evidence(calls: Any) -> Iterator[str]:
    for call in calls:
        yield call["tool"]
        for found in call["evidence"]:
            yield "  {start:5.1f}–{end:5.1f} s  {confidence:4.0%}  {statement}".format_map(found)
        if not call["evidence"]:
            yield f"  failed: {call['error']}" if call.get("error") else "  nothing"
    if calls:
        yield ""
