"""Starts the Middleweight player: JSON lines, or with `--port` the organisers' HTTP protocol.

`pack` copies this file to the top of the artifact. The libraries beside it are compressed, because
size counts, and are unpacked to a temporary folder at each start.
"""

import logging
import os
import signal
import sys
import sysconfig
import tarfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
LIBRARIES = f"libraries.{sysconfig.get_config_var('SOABI')}.tar.xz"
WEIGHTS = "weights"


def main() -> None:
    if not (HERE / LIBRARIES).is_file():
        packed = " or ".join(path.name for path in HERE.glob("libraries.*")) or "none"
        sys.exit(f"error: this Python needs {LIBRARIES}, and the entry has {packed}; pack it again")
    logging.basicConfig(format="warning: %(message)s")
    # The player's products of matrices are small, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory() as scratch, suppress(KeyboardInterrupt):
        with tarfile.open(HERE / LIBRARIES, "r|xz") as libraries:
            libraries.extraction_filter = getattr(tarfile, "data_filter", None)
            libraries.extractall(scratch)
        sys.path[:0] = [str(HERE), scratch]

        from podium.players.lightweight.__main__ import main as play
        from podium.players.middleweight import Player

        play(lambda: Player(HERE / WEIGHTS), "start")


if __name__ == "__main__":
    main()
