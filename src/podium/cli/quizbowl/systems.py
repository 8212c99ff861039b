"""From what a user types as a system to the files that hold it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from podium.arena.artifacts import hub
from podium.arena.artifacts.artifact import OwnPlayer
from podium.arena.limits import DEFAULT_LIMITS, Limits
from podium.arena.runs.manifest import resumable_manifest
from podium.cli.output import say
from podium.players import builtin
from podium.players.progress import Progress


@contextmanager
def located(
    system: str, progress: Progress, limits: Limits = DEFAULT_LIMITS, run: Path | None = None
) -> Iterator[Path | hub.HubRevision | OwnPlayer]:
    """Fetch a hub entry, at the commit with which `run` began; pack a player; or give the path."""
    if system.startswith(hub.PREFIX):
        earlier = resumable_manifest(run) if run else None
        revision = hub.fetch_entry(system, earlier.system.address if earlier else None, limits)
        say(f"Using {revision}")
        yield revision
    elif builtin.is_player(system):
        with builtin.packed(system, progress) as packed:
            yield OwnPlayer(*packed)
    else:
        yield Path(system)
