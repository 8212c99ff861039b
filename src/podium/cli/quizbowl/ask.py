"""`podium quizbowl ask`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from podium.cli.output import print_json, say, steps_shown
from podium.cli.quizbowl import options
from podium.files import InputError
from podium.files.text import decode_lines
from podium.report.terminal import printable

if TYPE_CHECKING:
    from podium.players import Opinion

_GUESSES_SHOWN = 3


def ask(
    clues: Annotated[
        list[str] | None, typer.Argument(metavar="[CLUE]...", help="Without any, type them.")
    ] = None,
    system: options.Player = "lightweight",
    picture: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Show it with the first question. May be repeated."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Give the player clues, one at a time, and watch its guesses change."""
    from podium.players import builtin

    if picture and not builtin.is_middleweight(system):
        raise InputError("only the Middleweight player sees pictures; add --system middleweight")
    text, pictures, steps = "", picture or [], []
    typing = not clues and sys.stdin.isatty()
    with steps_shown() as progress, builtin.open_player(system, progress) as player:
        for clue in clues or _read_clues(typing):
            if not clue.strip():
                text, pictures = "", [] if text else pictures
                if not as_json:
                    print("New question.")
                continue
            text = f"{text} {clue.strip()}".strip()
            opinion = player.consider(text, pictures)
            if as_json:
                guesses = [guess._asdict() for guess in opinion.guesses]
                decision = {"commit": opinion.commit, "explanation": opinion.explanation}
                steps.append({"question_text": text, "guesses": guesses, **decision})
            else:
                lines = [*([] if typing else [f"> {clue.strip()}"]), *_opinion_lines(opinion)]
                print(*map(printable, lines), sep="\n", flush=True)
    if as_json:
        print_json({"steps": steps})


def _read_clues(typing: bool) -> Iterator[str]:
    if not typing:
        yield from decode_lines(sys.stdin.buffer)
        return
    with suppress(ImportError):
        import readline  # noqa: F401  # Importing it gives `input` line editing.
    say("Type a clue and press Enter. An empty line starts a new question, and Ctrl-D ends.")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> ")
    say("")


def _opinion_lines(opinion: "Opinion") -> Iterator[str]:
    for place, guess in enumerate(opinion.guesses[:_GUESSES_SHOWN]):
        if place == 0 or guess.confidence >= 0.005:
            buzz = "  (commits)" if opinion.commit and place == 0 else ""
            yield f"  {guess.confidence:4.0%}  {guess.answer}{buzz}"
    yield f"  {opinion.explanation}"
