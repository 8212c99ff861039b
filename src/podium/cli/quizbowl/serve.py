"""`podium quizbowl serve`."""

from contextlib import suppress
from typing import Annotated

import typer

from podium.cli.output import say, steps_shown
from podium.cli.quizbowl import options
from podium.files import InputError


def serve(
    system: options.Player = "lightweight",
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65_535, help="0 picks one.")] = 8080,
) -> None:
    """Serve a player over the organisers' HTTP protocol."""
    from podium.players import builtin
    from podium.players.lightweight.server import PlayerServer

    with steps_shown() as progress, builtin.open_player(system, progress) as player:
        try:
            server = PlayerServer(player, host, port)
        except OSError as error:
            raise InputError(f"cannot listen on {host}:{port}: {error.strerror or error}") from None
        with server, suppress(KeyboardInterrupt):
            say(f"Playing at http://{host}:{server.server_address[1]}. Press Ctrl-C to stop.")
            server.serve_forever()
