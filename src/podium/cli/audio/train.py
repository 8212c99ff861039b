"""`podium audio train`."""

from pathlib import Path
from typing import Annotated

import typer

from podium import extras
from podium.cli.audio import options
from podium.cli.output import print_json, progress_bar, running_warnings, say
from podium.files.folders import check_writable_folder
from podium.report.terminal import printable


def train(
    data: Annotated[
        Path, typer.Option(metavar="FILE", help="JSONL rows with an `audio_path` and a `label`.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the trained heads.")],
    encoder: Annotated[
        str, typer.Option(metavar="MODEL", help="A Whisper model, by hub name or folder.")
    ] = "openai/whisper-small",
    as_json: options.AsJson = False,
) -> None:
    """Train the agent's heads for sounds and voices on your own labelled clips."""
    extras.require("listen", "Training the agent's heads")
    from podium.listeners.heads import training

    check_writable_folder(out)
    with running_warnings() as warn, progress_bar("Listening") as progress:
        heads = training.train(data, encoder, progress=progress, warn=warn)
    heads.save(out)
    if as_json:
        print_json(heads.card.model_dump(mode="json"))
        return
    for head in heads.card.heads:
        figures = f"{head.held_out_accuracy:.0%} right on {head.clips:,} clips held out in turn"
        print(printable(f"{head.name}: {len(head.labels)} labels, {figures}"))
    say(f"Wrote {out}. To use it, set `heads` to that folder in the [agent] table of --settings.")
