"""Waiting out a full disk, which is nobody's fault and uses none of a submission's attempts."""

import logging
import shutil
from collections.abc import Callable

from podium.server.jobs.lease import STOPPING, Paused
from podium.server.services.disk import folders, full, ran_out

# With more than both, a job that runs out of room is too large, and must not hold its lane up.
_LOW_BYTES, _LOW_SHARE = 1_000_000_000, 0.1
_FIRST_WAIT, _LONGEST_WAIT = 1.0, 60.0

logger = logging.getLogger(__name__)


def with_room(job: Callable[[], None]) -> None:
    """Do a job, and start it again for as long as a full disk is what stops it."""
    wait = _FIRST_WAIT
    while True:
        wait_for_room()
        try:
            return job()
        except Exception as error:
            if not (full() or (ran_out(error) and _low())):
                raise
        logger.warning("The disk ran out of room. Trying again in %.0f s", wait)
        if STOPPING.wait(wait):
            raise Paused
        wait = min(2 * wait, _LONGEST_WAIT)


def wait_for_room() -> None:
    """Return once no disk is full. Raises Paused if the worker is stopped first."""
    if name := full():
        logger.warning(
            "The disk of %s is full. Evaluations wait until it has room", folders()[name]
        )
    while full():
        if STOPPING.wait(_FIRST_WAIT):
            raise Paused


def _low() -> bool:
    disks = map(shutil.disk_usage, folders().values())
    return any(disk.free < max(_LOW_BYTES, _LOW_SHARE * disk.total) for disk in disks)
