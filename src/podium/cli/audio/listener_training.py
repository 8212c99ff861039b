"""`podium audio train`: the heads that the audio agent hears sounds and voices with."""

import os
from pathlib import Path
from typing import Annotated

import typer

from podium import extras
from podium.cli.output import print_json, progress_bar, say, warn
from podium.files import InputError, Problem
from podium.report.terminal import printable


def train(
    data: Annotated[
        Path, typer.Option(metavar="FILE", help="JSONL rows with an `audio_path` and a `label`.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the trained heads.")],
    encoder: Annotated[
        str, typer.Option(metavar="MODEL", help="A Whisper model, by hub name or folder.")
    ] = "openai/whisper-small",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Train the agent's heads for sounds and voices on your own labelled clips."""
    extras.require("listen", "Training the agent's heads")
    from podium.listeners.heads import training

    _check_destination(out)
    # The heads name their encoder, and are opened from other folders than this one.
    source = str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder
    with progress_bar("Listening") as progress:
        heads = training.train(data, source, progress=progress, warn=lambda fault: warn([fault]))
    heads.save(out)
    if as_json:
        print_json(heads.card.model_dump(mode="json"))
        return
    for head in heads.card.heads:
        figures = f"{head.held_out_accuracy:.0%} right on {head.clips:,} clips held out in turn"
        print(printable(f"{head.name}: {len(head.labels)} labels, {figures}"))
    say(f"Wrote {out}. To use it, set `heads` to that folder in the [agent] table of --settings.")


def _check_destination(out: Path) -> None:
    """Before the long wait, and not after it."""
    nearest = next(path for path in (out.absolute(), *out.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(Problem("is a file, and the heads need a folder", nearest))
    if not os.access(nearest, os.W_OK):
        raise InputError(Problem("cannot be written to", nearest))
