"""Finding, building and packing a `--system` that is one of Podium's own players."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from podium import extras
from podium.cli.output import progress_bar, say, warn
from podium.files import InputError, Problem
from podium.report.terminal import printable

if TYPE_CHECKING:
    from podium.players import Player, middleweight
    from podium.players.packing import Format

LIGHTWEIGHT, MIDDLEWEIGHT = NAMES = "lightweight", "middleweight"

_BUILT = "middleweight.json"
_LONG_STEP = 100


def is_middleweight(system: str) -> bool:
    return system == MIDDLEWEIGHT or (system != LIGHTWEIGHT and Path(system, _BUILT).is_file())


@contextmanager
def weights_of(
    system: str, data: Sequence[Path] = (), gallery: Sequence[Path] = ()
) -> Iterator[Path]:
    """The folder that the player plays from, trained or built first if need be."""
    from podium.players.lightweight.player import SHIPPED

    if system not in NAMES and not Path(system).is_dir():
        cause = f"is neither `{LIGHTWEIGHT}`, `{MIDDLEWEIGHT}` nor a trained player's folder"
        raise InputError(Problem(cause, system))
    if gallery and system != MIDDLEWEIGHT:
        raise InputError(f"--gallery builds a new player, so give it --system {MIDDLEWEIGHT}")
    if data and system not in NAMES:
        raise InputError(f"--data trains a new player, so give it --system {' or '.join(NAMES)}")
    if is_middleweight(system):
        extras.require("vision", "The Middleweight player")
    if system != MIDDLEWEIGHT and not data:
        yield SHIPPED if system == LIGHTWEIGHT else Path(system)
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with steps_shown() as progress, _warnings_shown():
            if system == MIDDLEWEIGHT:
                from podium.players.building import build

                build(scratch, data=data, gallery=gallery, progress=progress)
            else:
                extras.require("train", "Packing with --data")
                from podium.players.training import train

                train(data, scratch, progress=progress)
        yield Path(scratch)


@contextmanager
def opened(system: str) -> Iterator["Player | middleweight.Player"]:
    from podium.players import Player
    from podium.players.lightweight.store import WeightsError

    with weights_of(system) as weights, _warnings_shown():
        try:
            if is_middleweight(system):
                from podium.players import middleweight

                yield middleweight.Player(weights)
            else:
                yield Player(weights)
        except WeightsError as error:
            raise InputError(str(error)) from None


def pack(
    system: str, out: Path, form: "Format", data: Sequence[Path] = (), gallery: Sequence[Path] = ()
) -> int:
    from podium.players.packing import entries

    check, write = entries.check_destination, entries.pack
    if is_middleweight(system):
        extras.require("vision", "The Middleweight player")
        from podium.players.packing import middleweight

        check, write = middleweight.check_destination, middleweight.pack  # type: ignore[assignment]
    check(out, form)
    name = system if system in NAMES else printable(Path(system).resolve().name)[:200]
    with weights_of(system, data, gallery) as weights:
        return write(out, weights, format=form, name=name)


@contextmanager
def as_artifact(system: str) -> Iterator[Path]:
    """Podium's own player or a trained one, packed as an entrant would. Else the path as given."""
    from podium.players.lightweight.store import CARD
    from podium.players.packing import Format

    trained = Path(system, CARD).is_file() and not Path(system, "podium.toml").exists()
    if system not in NAMES and not trained:
        yield Path(system)
        return
    with TemporaryDirectory() as scratch:
        entry = Path(scratch, MIDDLEWEIGHT if is_middleweight(system) else LIGHTWEIGHT)
        pack(system, entry, Format.PODIUM)
        yield entry


@contextmanager
def steps_shown() -> Iterator[Callable[[str, int, int], None]]:
    """A long step gets a progress bar, and any other a line."""
    with ExitStack() as bars:
        current, show = "", None

        def progress(step: str, done: int, total: int) -> None:
            nonlocal current, show
            if step != current:
                bars.close()
                current = step
                show = bars.enter_context(progress_bar(step)) if total >= _LONG_STEP else None
                if show is None:
                    say(step)
            if show and (done % (total // 1_000 + 1) == 0 or done == total):
                show(done, total)

        yield progress


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn([record.getMessage()])


@contextmanager
def _warnings_shown() -> Iterator[None]:
    logger = logging.getLogger("podium.players")
    logger.addHandler(handler := _Warnings())
    try:
        yield
    finally:
        logger.removeHandler(handler)
