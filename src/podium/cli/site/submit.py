"""`podium submit`: send an entry to a competition site."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from podium.cli.output import complain, print_json, say, warn
from podium.files import some
from podium.report.terminal import printable

_ENTRY = "JSONL, a workflow, an artifact's folder or archive, or hf:NAME."
_ANSWERS = "result.jsonl"


def submit(
    entry: Annotated[Path, typer.Argument(metavar="ENTRY", help=_ENTRY)],
    url: Annotated[str, typer.Option(envvar="PODIUM_URL", help="The site's address.")],
    token: Annotated[str, typer.Option(envvar="PODIUM_TOKEN", help="From your team's page.")],
    competition: Annotated[str, typer.Option(metavar="SLUG", help="As in the site's addresses.")],
    track: Annotated[str, typer.Option(metavar="SLUG", help="Needed if you joined several.")] = "",
    name: Annotated[str, typer.Option(help="What to call it on the board.")] = "",
    logs: Annotated[Path | None, typer.Option(metavar="FILE", help="A log of what ran.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Stay until it is evaluated.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Submit an entry to a competition site."""
    from podium.client import Client, UnreachableError

    site = Client(url, token)
    if str(entry).startswith("hf:"):
        from podium.arena.artifacts.hub import fetch_entry

        say(f"Sending {(revision := fetch_entry(str(entry)))}")
        entry = revision.folder
    try:
        with _as_file(entry) as sent:
            found = site.submit(competition, sent, track=track, name=name, logs=logs)
        warn(found["warnings"])
        say(f"Submitted to the {found['phase']} phase: {site.url}/submissions/{found['id']}/")
        shown = None
        while wait and found["status"] in ("trial", "queued", "running"):
            if shown != (shown := _standing(found)):
                say(shown)
            found = site.poll(found["id"])
    except UnreachableError as error:
        complain([f"{error}. The same command, run within an hour, cannot take a second slot"])
        raise typer.Exit(1) from None
    if as_json:
        print_json(found)
    else:
        scores = [f"{board}: {each['score']:.4f}" for board, each in found["scores"].items()]
        for line in (_standing(found), *found["error"].splitlines(), *scores):
            print(printable(line))
    if found["status"] in ("rejected", "failed"):
        raise typer.Exit(1)


@contextmanager
def _as_file(entry: Path) -> Iterator[Path]:
    """A folder goes as a zip, without its keys and its history."""
    from podium.files.packing import private_paths, write_archive

    if not entry.is_dir():
        yield entry
        return
    with TemporaryDirectory() as scratch:
        archive = Path(scratch, f"{entry.resolve().name or 'entry'}.zip")
        if needed := _only_needed(entry):
            (copies := Path(scratch, "copies")).mkdir()
            for name in needed:
                if (entry / name).is_file():
                    shutil.copyfile(entry / name, copies / name)
            write_archive(copies, archive)
        else:
            if private := list(private_paths(entry)):
                say(f"Not sending {some(path.relative_to(entry) for path in private)}.")
            write_archive(entry, archive, private)
        yield archive


def _only_needed(folder: Path) -> list[str]:
    """The files of answers or workflows. A program has none, and a mistyped folder is refused."""
    from podium.arena.artifacts.artifact import read_artifact
    from podium.arena.artifacts.settings import SETTINGS_FILE
    from podium.arena.limits import DEFAULT_LIMITS

    if (folder / _ANSWERS).is_file():
        return [_ANSWERS]
    workflows = read_artifact(folder, DEFAULT_LIMITS).workflow
    return [*workflows.contents, SETTINGS_FILE] if workflows else []


def _standing(found: dict[str, Any]) -> str:
    if found["queue_place"]:
        return f"Number {found['queue_place']} in the queue."
    if found["progress"] is not None:
        return f"Running: {found['progress']:.0%}."
    return f"{found['status'].capitalize()}. {found['message']}".strip()
