"""The packed player's command: JSON lines, or with `--port` the organisers' HTTP protocol."""

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress

from . import protocols
from .player import Player
from .store import WeightsError


def main(start: Callable[[], protocols.Player] = Player, name: str = "lightweight") -> None:
    parser = argparse.ArgumentParser(prog=f"python3 -m {name}", description=__doc__)
    parser.add_argument("--port", type=int, help="serve HTTP on this port")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    options = parser.parse_args()
    try:
        player = start()
        if options.port is None:
            for reply in protocols.answer_lines(player, sys.stdin.buffer):
                print(reply, flush=True)
        else:
            from .server import PlayerServer

            with PlayerServer(player, options.host, options.port) as server:
                server.serve_forever()
    except (WeightsError, OSError, OverflowError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
