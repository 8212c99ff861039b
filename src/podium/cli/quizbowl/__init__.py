"""`podium quizbowl`: play, score and rank quiz bowl systems."""

import typer

from podium.cli.quizbowl import arena, match, players, score

app = typer.Typer(no_args_is_help=True, help="Play, score and rank quiz bowl systems.")
for _command in (*arena.COMMANDS, score.score, match.match, *players.COMMANDS):
    app.command()(_command)
