"""Waiting out a full disk, which is nobody's fault and uses none of a submission's attempts."""

import errno
import logging
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from django.conf import settings

from podium.server.jobs.lease import STOPPING, Paused

# With less than this, not even a row of the database is sure to fit.
_FULL_BYTES = 8_000_000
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
            if not (_full() or (_ran_out(error) and _low())):
                raise
        logger.warning("The disk ran out of room. Trying again in %.0f s", wait)
        if STOPPING.wait(wait):
            raise Paused
        wait = min(2 * wait, _LONGEST_WAIT)


def wait_for_room() -> None:
    """Return once no disk is full. Raises Paused if the worker is stopped first."""
    if folder := _full():
        logger.warning("The disk of %s is full. Evaluations wait until it has room", folder)
    while _full():
        if STOPPING.wait(_FIRST_WAIT):
            raise Paused


def _folders() -> tuple[Path, Path]:
    return settings.DATA, Path(tempfile.gettempdir())


def _full() -> Path | None:
    return next((each for each in _folders() if shutil.disk_usage(each).free < _FULL_BYTES), None)


def _low() -> bool:
    disks = map(shutil.disk_usage, _folders())
    return any(disk.free < max(_LOW_BYTES, _LOW_SHARE * disk.total) for disk in disks)


def _ran_out(error: BaseException | None) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    return error is not None and _ran_out(error.__cause__ or error.__context__)
