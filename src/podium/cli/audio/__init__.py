"""`podium audio`: make, check and score submissions to the audio reasoning competition."""

import typer

from podium.cli.audio import listener_training, listening, score

app = typer.Typer(no_args_is_help=True, help="Make, check and score audio reasoning submissions.")
for _command in (
    *(listening.answer, listening.ask, listener_training.train),
    *(score.validate, score.score, score.audit),
):
    app.command()(_command)
