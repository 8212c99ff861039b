"""Podium's own players as a `--system` names them: `lightweight`, `middleweight` or a folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from podium import extras
from podium.files import InputError, Problem
from podium.players.lightweight.player import SHIPPED, Player
from podium.players.lightweight.store import CARD, WeightsError
from podium.players.packing import Format, entries
from podium.players.progress import Progress

if TYPE_CHECKING:
    from podium.players import middleweight

LIGHTWEIGHT, MIDDLEWEIGHT = NAMES = "lightweight", "middleweight"

_FIRST_RELEASE_CODE_BYTES = {LIGHTWEIGHT: 61_145, MIDDLEWEIGHT: 130_675}


def is_middleweight(system: str) -> bool:
    built = system != LIGHTWEIGHT and Path(system, "middleweight.json").is_file()
    return built or system == MIDDLEWEIGHT


def is_player(system: str) -> bool:
    """Whether this is one of Podium's players, and not an entry or anything else."""
    trained = Path(system, CARD).is_file() and not Path(system, "podium.toml").exists()
    return system in NAMES or trained


@contextmanager
def open_player(system: str, progress: Progress) -> Iterator["Player | middleweight.Player"]:
    with _weights(system, progress) as weights:
        try:
            if is_middleweight(system):
                from podium.players import middleweight

                yield middleweight.Player(weights)
            else:
                yield Player(weights)
        except WeightsError as error:
            raise InputError(str(error)) from None


def pack(
    system: str,
    out: Path,
    format: Format,
    progress: Progress,
    data: Sequence[Path] = (),
    gallery: Sequence[Path] = (),
) -> int:
    """Pack a player, trained or built first if need be. Returns its size by the rules."""
    check, write = entries.check_destination, entries.pack
    if is_middleweight(system):
        extras.require("vision", "The Middleweight player")
        from podium.players.packing import middleweight

        check, write = middleweight.check_destination, middleweight.pack  # type: ignore[assignment]
    check(out, format)
    name = system if system in NAMES else Path(system).resolve().name
    with _weights(system, progress, data, gallery) as weights:
        return write(out, weights, format=format, name="".join(filter(str.isprintable, name))[:200])


@contextmanager
def packed(system: str, progress: Progress) -> Iterator[tuple[Path, Path, int]]:
    """Pack a player as an entrant would. Yield the entry, its weights and its size under 0.1.0."""
    kind = MIDDLEWEIGHT if is_middleweight(system) else LIGHTWEIGHT
    with TemporaryDirectory() as scratch:
        size = pack(system, entry := Path(scratch, kind), Format.PODIUM, progress)
        [card] = entry.rglob(CARD)
        code = entries.counted_bytes(entry, "*.py")
        yield entry, card.parent, size - code + _FIRST_RELEASE_CODE_BYTES[kind]


@contextmanager
def _weights(
    system: str, progress: Progress, data: Sequence[Path] = (), gallery: Sequence[Path] = ()
) -> Iterator[Path]:
    """The folder that the player plays from."""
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
        if system == MIDDLEWEIGHT:
            from podium.players.building import build

            build(scratch, data=data, gallery=gallery, progress=progress)
        else:
            extras.require("train", "Packing with --data")
            from podium.players.training import train

            train(data, scratch, progress=progress)
        yield Path(scratch)
