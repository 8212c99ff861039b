"""`podium quizbowl train`, `pack`, `ask` and `serve`: Podium's own players."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from podium import extras
from podium.cli.output import print_json, say
from podium.cli.quizbowl import own_players
from podium.cli.quizbowl.own_players import LIGHTWEIGHT, as_artifact
from podium.files import InputError
from podium.report.terminal import printable

if TYPE_CHECKING:
    from podium.players import Opinion
    from podium.quizbowl import Questions, Run

__all__ = ["COMMANDS", "as_artifact", "live_run"]

_System = Annotated[
    str,
    typer.Option(
        "--system",
        metavar="SYSTEM",
        help="`lightweight`, `middleweight`, or a folder that `train` wrote.",
    ),
]
_DATA_HELP = "Question files and articles. Of a folder, its train-* and knowledge* files, if any."
_Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
_GUESSES_SHOWN = 3


def train(
    data: Annotated[list[Path], typer.Option(metavar="PATH...", help=_DATA_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the trained player.")],
    megabytes: Annotated[
        float, typer.Option(metavar="N", min=1, help="The most that the packed player may take.")
    ] = 50,
    rehearsals: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="Questions held out to learn reranking and timing."),
    ] = 12_000,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**31 - 1)] = 0,
    as_json: _Json = False,
) -> None:
    """Train a Lightweight player on your own questions."""
    from podium.players.lightweight.store import FILES, read_card

    extras.require("train", "Training")
    from podium.players import training

    with own_players.steps_shown() as progress:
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
    say(f"Try it: {shlex.join(['podium', 'quizbowl', 'ask', '--system', str(out)])}")


def pack(
    out: Annotated[Path, typer.Option(metavar="PATH", help="A folder, or a zip or tar archive.")],
    system: _System = LIGHTWEIGHT,
    format: Annotated[
        Literal["podium", "http", "huggingface"],
        typer.Option(help="`http` is a Podium artifact that starts the organisers' server."),
    ] = "podium",
    data: Annotated[
        list[Path] | None, typer.Option(metavar="PATH...", help=f"Train it first. {_DATA_HELP}")
    ] = None,
    gallery: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH...", help="Named pictures for the Middleweight player to learn."
        ),
    ] = None,
) -> None:
    """Pack a player as a self-contained entry."""
    from podium.players.packing import entries

    form = entries.Format(format)
    size = own_players.pack(system, out, form, data or (), gallery or ())
    beside = ", before the transformers runtime" if form is entries.Format.HUGGINGFACE else ""
    print(printable(f"Wrote {out}: {size:,} bytes by the rules{beside}"))


def ask(
    clues: Annotated[
        list[str] | None, typer.Argument(metavar="[CLUE]...", help="Without any, type them.")
    ] = None,
    system: _System = LIGHTWEIGHT,
    picture: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Show it with the first question. May be repeated."),
    ] = None,
    as_json: _Json = False,
) -> None:
    """Give the player clues, one at a time, and watch its guesses change."""
    if picture and not own_players.is_middleweight(system):
        raise InputError("only the Middleweight player sees pictures; add --system middleweight")
    heard, pictures, steps = "", picture or [], []
    typing = not clues and sys.stdin.isatty()
    with own_players.opened(system) as player:
        for clue in clues or _typed(typing):
            if not clue.strip():
                heard, pictures = "", [] if heard else pictures
                if not as_json:
                    print("New question.")
                continue
            heard = f"{heard} {clue.strip()}".strip()
            opinion = player.consider(heard, pictures)
            if as_json:
                guesses = [guess._asdict() for guess in opinion.guesses]
                said = {"commit": opinion.commit, "explanation": opinion.explanation}
                steps.append({"question_text": heard, "guesses": guesses, **said})
            else:
                lines = [*([] if typing else [f"> {clue.strip()}"]), *_shown(opinion)]
                print(*map(printable, lines), sep="\n", flush=True)
    if as_json:
        print_json({"steps": steps})


def serve(
    system: _System = LIGHTWEIGHT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65_535, help="0 picks one.")] = 8080,
) -> None:
    """Serve a player over the organisers' HTTP protocol."""
    from podium.players.lightweight.server import PlayerServer

    with own_players.opened(system) as player:
        try:
            server = PlayerServer(player, host, port)
        except OSError as error:
            raise InputError(f"cannot listen on {host}:{port}: {error.strerror or error}") from None
        with server, suppress(KeyboardInterrupt):
            say(f"Playing at http://{host}:{server.server_address[1]}. Press Ctrl-C to stop.")
            server.serve_forever()


def live_run(questions: "Questions") -> "Run":
    """The shipped player, played in this process, so that the demo needs no arena."""
    from podium.players import Player
    from podium.players.packing import entries
    from podium.quizbowl import Rules, Run
    from podium.quizbowl.runs import Output

    player = Player()

    def at_point(position: int, text: str) -> Output:
        said = player.tossup(text)
        return Output(position, said["answer"], said["commit"] == "commit", said["confidence"])

    def on_part(number: int, leadin: str, text: str) -> Output:
        said = player.bonus(leadin, text)
        return Output(number, said["answer"], False, said["confidence"], said["explanation"])

    tossups = {
        qid: tuple(at_point(at, tossup.words_through(at)) for at in tossup.decision_points(Rules()))
        for qid, tossup in questions.tossups.items()
    }
    bonuses = {
        qid: tuple(on_part(part.number, bonus.leadin, part.text) for part in bonus.parts)
        for qid, bonus in questions.bonuses.items()
    }
    with TemporaryDirectory() as scratch:
        return Run(LIGHTWEIGHT, tossups, bonuses, size_bytes=entries.pack(scratch))


def _typed(typing: bool) -> Iterator[str]:
    if not typing:
        yield from (line.decode("utf-8-sig", "replace") for line in sys.stdin.buffer)
        return
    with suppress(ImportError):
        import readline  # noqa: F401  # Importing it gives `input` line editing.
    say("Type a clue and press Enter. An empty line starts a new question, and Ctrl-D ends.")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> ")
    say("")


def _shown(opinion: "Opinion") -> Iterator[str]:
    for place, guess in enumerate(opinion.guesses[:_GUESSES_SHOWN]):
        if place == 0 or guess.confidence >= 0.005:
            buzz = "  (commits)" if opinion.commit and place == 0 else ""
            yield f"  {guess.confidence:4.0%}  {guess.answer}{buzz}"
    yield f"  {opinion.explanation}"


COMMANDS = (ask, train, pack, serve)
