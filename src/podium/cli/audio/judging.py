"""What `score` and `audit` say while a judge works."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from podium.cli.output import complain, progress_bar, say

if TYPE_CHECKING:
    from podium.audio import Case, Judge


@contextmanager
def judging(judge: "Judge", cases: Sequence["Case"]) -> Iterator[Callable[[int, int], None]]:
    """Show progress, and end the command with status 1 if the judge fails."""
    from podium.audio import JudgeError

    try:
        with _counting_tokens(judge, cases), progress_bar("Judging") as progress:
            yield progress
    except JudgeError as error:
        complain([error])
        say("Nothing was scored. The replies so far are kept: run it again to resume.")
        raise typer.Exit(1) from None


@contextmanager
def _counting_tokens(judge: "Judge", cases: Sequence["Case"]) -> Iterator[None]:
    """An endpoint is paid for, so say what it will cost, and what it did, even if it fails."""
    from podium.judge import CachedJudge
    from podium.judge.endpoint import EndpointJudge

    if not (isinstance(judge, CachedJudge) and isinstance(judge.judge, EndpointJudge)):
        yield
        return
    new = [case for case in cases if case not in judge]
    due = judge.judge.forecast(new)
    say(
        f"To make: {due.calls:,} calls, of about {due.sent:,} tokens in and {due.received:,} out "
        f"({len(cases) - len(new):,} replies are in the cache)."
    )
    try:
        yield
    finally:
        used = judge.judge.endpoint.usage
        tokens = f"of {used.sent:,} tokens in and {used.received:,} out"
        if used.calls and not used.sent:
            tokens = "whose tokens the server did not count"
        say(f"Made: {used.calls:,} calls, {tokens}.")
