"""`podium quizbowl train`."""

from pathlib import Path
from typing import Annotated

import typer

from podium import extras
from podium.cli.output import command_line, print_json, say, steps_shown
from podium.cli.quizbowl import options
from podium.report.terminal import printable

_MEGABYTES = "The most that the packed player may take."
_REHEARSALS = "Questions held out to learn reranking and timing."


def train(
    data: Annotated[list[Path], typer.Option(metavar="PATH...", help=options.DATA_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the trained player.")],
    megabytes: Annotated[float, typer.Option(metavar="N", min=1, help=_MEGABYTES)] = 50,
    rehearsals: Annotated[int, typer.Option(metavar="N", min=0, help=_REHEARSALS)] = 12_000,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**31 - 1)] = 0,
    as_json: options.Json = False,
) -> None:
    """Train a Lightweight player on your own questions."""
    extras.require("train", "Training")
    from podium.players import training
    from podium.players.lightweight.store import FILES, read_card

    with steps_shown() as progress:
        training.train(
            data, out, megabytes=megabytes, rehearsals=rehearsals, seed=seed, progress=progress
        )
    card = read_card(out)
    size = sum((out / name).stat().st_size for name in FILES)
    if not all(card["trees"].values()):
        say(
            "warning: too few held-out questions share an answer with the rest to learn from, so "
            "this player commits by a fixed rule and its confidences are not calibrated"
        )
    if as_json:
        print_json({**card, "size_bytes": size})
        return
    counts = (f"{kind}: {card[kind]:,}" for kind in ("tossups", "bonuses", "articles", "answers"))
    print(printable(f"Wrote {out}, {size:,} bytes ({'; '.join(counts)})"))
    say(f"Try it: {command_line('quizbowl ask --system', out)}")
