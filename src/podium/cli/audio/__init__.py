"""`podium audio`: make, check and score submissions to the audio reasoning competition."""

import typer

from podium.cli.audio import answer, ask, audit, compare, score, train, validate

app = typer.Typer(no_args_is_help=True, help="Make, check and score audio reasoning submissions.")
for _command in (
    answer.answer,
    ask.ask,
    train.train,
    validate.validate,
    score.score,
    compare.compare,
    audit.audit,
):
    app.command()(_command)
