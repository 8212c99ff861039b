"""The options that choose a judge, and what is said while one works."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from podium import extras
from podium.cli.output import complain, progress_bar, say
from podium.files import InputError, quote, read_settings
from podium.files.problems import causes

if TYPE_CHECKING:
    from podium.audio import Benchmark, Case, Judge
    from podium.judge import JudgeSettings

Choice = Annotated[
    str | None,
    typer.Option(
        "--judge",
        metavar="local|none|URL|FILE",
        help="Who scores the reasoning: a model on this machine, nobody, an OpenAI-compatible "
        "endpoint (its key goes in PODIUM_JUDGE_KEY), or as a TOML file says. [default: local]",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The endpoint's model (or set PODIUM_JUDGE_MODEL), or a hub name or folder to run.",
    ),
]
Revision = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="A hub model's commit, or a label for an endpoint's model."),
]
Concurrency = Annotated[
    int | None, typer.Option(metavar="N", help="Calls to an endpoint at once. [default: 8]")
]


def chosen(
    choice: str | None, model: str | None, revision: str | None, concurrency: int | None
) -> "JudgeSettings | None":
    """The settings that the options spell, or None where they leave it to Podium."""
    from pydantic import ValidationError

    from podium.judge import JudgeSettings

    flags = {"model": model, "revision": revision, "concurrency": concurrency}
    given = {name: flag for name, flag in flags.items() if flag is not None}
    if choice is None and not given:
        return None
    fields = _fields(choice or "local") | given
    if fields.get("kind") == "endpoint" and not fields.get("model"):
        raise InputError("an endpoint needs its model's name: give --model or PODIUM_JUDGE_MODEL")
    try:
        return JudgeSettings.model_validate(fields)
    except ValidationError as error:
        raise InputError(*(f"the judge: {cause}" for cause in causes(error))) from None


def _fields(choice: str) -> dict[str, object]:
    from podium.judge import JudgeSettings

    if choice in ("local", "none"):
        return {"kind": choice}
    if "://" in choice:
        return {"kind": "endpoint", "url": choice, "model": os.environ.get("PODIUM_JUDGE_MODEL")}
    if choice.endswith(".toml"):
        return read_settings(Path(choice), JudgeSettings).model_dump()
    raise InputError(
        f"--judge takes local, none, a URL with its http:// or a .toml file, not {quote(choice)}; "
        "a model's name goes after --model"
    )


def opened(settings: "JudgeSettings") -> "Judge | None":
    from podium.judge import open_judge

    return open_judge(settings)


def default(benchmark: "Benchmark") -> "Judge | None":
    """The local judge, or, with a word on why, none."""
    from podium.judge import JudgeSettings

    if not any(item.rubric or item.rationale for item in benchmark.items):
        say("Accuracy only: the benchmark has no `rubric` or `thinking` to judge a chain against.")
        return None
    if not extras.installed("judge"):
        command = extras.install_command("judge")
        say(f"Accuracy only. For the reasoning score, run this in a clone of Podium: {command}")
        return None
    return opened(JudgeSettings())


@contextmanager
def at_work(judge: "Judge", cases: Sequence["Case"]) -> Iterator[Callable[[int, int], None]]:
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
