"""`podium quizbowl`: one module for each command. Each imports what it needs only when it runs."""

import typer

from podium.cli.output import warnings_shown
from podium.cli.quizbowl import (
    ask,
    compare,
    match,
    new,
    pack,
    play,
    runtime,
    score,
    serve,
    size,
    train,
    tune,
)

app = typer.Typer(no_args_is_help=True)
for _command in (
    *(new.new, play.play, size.size, runtime.runtime, score.score),
    *(tune.tune, compare.compare, match.match),
    *(ask.ask, train.train, pack.pack, serve.serve),
):
    app.command()(_command)


@app.callback()
def _quizbowl(context: typer.Context) -> None:
    """Play, score and rank quiz bowl systems."""
    for logger in ("podium.arena", "podium.players"):
        context.with_resource(warnings_shown(logger))
