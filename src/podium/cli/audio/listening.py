"""`podium audio answer` and `ask`: Podium's own audio contestants at work."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from podium import extras
from podium.cli.destinations import check_outputs
from podium.cli.output import complain, print_json, progress_bar, say, warn
from podium.files import InputError, Problem, Problems, read_settings
from podium.files.problems import causes
from podium.report.terminal import printable

if TYPE_CHECKING:
    from podium.listeners.agent.settings import AgentSettings
    from podium.listeners.answering.run import Counts
    from podium.listeners.evidence import Reply
    from podium.listeners.single import SingleSettings


class Track(StrEnum):
    agent = "agent"
    single = "single"


TrackChoice = Annotated[Track, typer.Option(help="An agent with tools, or one model in one pass.")]
SettingsFile = Annotated[
    Path | None,
    typer.Option("--settings", metavar="FILE", help="TOML, with [agent] and [single] tables."),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The agent's reasoner, or the single model: a hub name, a folder, or the endpoint's "
        "name for it.",
    ),
]
EndpointUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="An OpenAI-compatible server for that model. Its key goes in PODIUM_ENDPOINT_KEY.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def answer(
    benchmark_file: Annotated[
        Path, typer.Argument(metavar="BENCHMARK", help="The items, with or without their answers.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The submission to write or resume.")],
    track: TrackChoice = Track.agent,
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
    settings_file: SettingsFile = None,
    model: Model = None,
    endpoint: EndpointUrl = None,
    as_json: AsJson = False,
) -> None:
    """Answer a benchmark's items, and write a submission with a log beside it."""
    extras.require("listen", "An audio contestant")
    from podium.audio.benchmark import read_questions
    from podium.listeners.answering.run import Run
    from podium.listeners.answering.writer import log_path, open_writer
    from podium.listeners.errors import UnavailableError
    from podium.listeners.settings import open_contestant

    with Problems() as problems:
        check_outputs([out], [benchmark_file, settings_file], problems)
        if not problems.found:
            check_outputs([log_path(out)], [benchmark_file, settings_file, out], problems)
            _check_plain(out, problems)
        with problems.gather():
            settings = _settings(track, settings_file, model=model, url=endpoint)
        items = read_questions(benchmark_file)

    folder = audio or benchmark_file.parent
    with open_writer(out, track.value, settings.model_dump(mode="json"), items) as writer:
        guesses = track is Track.agent
        run = Run(writer, folder, lambda: open_contestant(settings), guesses, lambda w: warn([w]))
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
        print(
            printable(f"{_summary(counts)} The submission is {out}, and its log is {writer.log}.")
        )


def ask(
    clip_file: Annotated[Path, typer.Argument(metavar="CLIP", help="WAV, FLAC, MP3, Ogg or M4A.")],
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    choices: Annotated[list[str], typer.Argument(metavar="CHOICE...")],
    track: TrackChoice = Track.agent,
    settings_file: SettingsFile = None,
    model: Model = None,
    endpoint: EndpointUrl = None,
    as_json: AsJson = False,
) -> None:
    """Answer one question about a clip, and show the evidence."""
    extras.require("listen", "An audio contestant")
    from podium.listeners.answering import run
    from podium.listeners.clips import load_clip
    from podium.listeners.errors import ItemError, UnavailableError
    from podium.listeners.settings import open_contestant

    choices = [choice.strip() for choice in choices]
    with Problems() as problems:
        if not (question.strip() and any(choices)):
            problems.add("the question and at least one choice must not be blank")
        with problems.gather():
            settings = _settings(track, settings_file, model=model, url=endpoint)
        clip = load_clip(clip_file, lambda flaw: warn([flaw]))
    try:
        reply = run.ask(open_contestant(settings), clip, question, choices)
    except (ItemError, UnavailableError) as error:
        complain([error])
        raise typer.Exit(1) from None
    if as_json:
        print_json({**reply.log, "thinking": reply.thinking, "answer": reply.answer})
    else:
        _show(reply)


def _check_plain(out: Path, problems: Problems) -> None:
    if out.suffix.lower() in (".gz", ".zip"):
        problems.add("is written line by line, so it cannot be an archive; end it in .jsonl", out)
    elif out.exists() and not out.is_file():
        problems.add("cannot be written: it is not an ordinary file", out)


def _settings(
    track: Track, path: Path | None, **flags: str | None
) -> "AgentSettings | SingleSettings":
    """The track's table of the file, changed by the flags that were given."""
    from pydantic import RootModel, ValidationError

    from podium.listeners.settings import ListenerSettings

    tables = read_settings(path, RootModel[dict[str, Any]]).root if path else {}
    given = {name: flag for name, flag in flags.items() if flag is not None}
    if isinstance(table := tables.get(track, {}), dict):
        tables[track.value] = table | given
    try:
        settings = ListenerSettings.model_validate(tables)
    except ValidationError as error:
        raise InputError(*(Problem(cause, path) for cause in causes(error))) from None
    return settings.agent if track is Track.agent else settings.single


def _summary(counts: "Counts") -> str:
    parts = [f"Answered {counts.answered:,}"]
    if counts.kept:
        parts.append(f"kept {counts.kept:,} from before")
    if lost := counts.unreadable + counts.failed:
        parts.append(f"lost {lost:,}, which running it again will retry")
    return f"{', '.join(parts)}."


def _show(reply: "Reply") -> None:
    calls: Any = reply.log.get("calls", ())
    lines = []
    for call in calls:
        lines.append(call["tool"])
        lines += [
            f"  {found['start']:5.1f}–{found['end']:5.1f} s  {found['confidence']:4.0%}  "
            f"{found['statement']}"
            for found in call["evidence"]
        ] or [f"  failed: {call['error']}" if call.get("error") else "  nothing"]
    lines += [*[""] * bool(calls), *reply.thinking.splitlines(), ""]
    lines += f"Answer: {reply.answer}".splitlines()
    print(*map(printable, lines), sep="\n")
