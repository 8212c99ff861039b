"""Whether the disks and the database have room."""

import errno
import shutil
import sqlite3
import tempfile
from collections import Counter
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection, transaction

# With less than this, not even a row of the database is sure to fit.
_FULL_BYTES = 8_000_000
_POSTGRESQL_FULL = "53100"


def folders() -> dict[str, Path]:
    """The folders that the site writes in, by what the manual calls them."""
    files = settings.DATA / "files"  # It may be a mount of its own.
    return {
        "data": settings.DATA,
        "files": files if files.exists() else settings.DATA,
        "temporary": Path(tempfile.gettempdir()),
    }


def full(upload_bytes: int = 0) -> str | None:
    """The name of a folder whose disk is full, or would be after an upload of this size."""
    # An upload is in the temporary folder twice, as the request's body and as the file in it.
    copies = {"data": 0, "files": 0 if settings.STORAGE_URL else 1, "temporary": 2}
    needed = Counter[int]()
    for name, folder in folders().items():
        needed[disk := folder.stat().st_dev] += copies[name] * upload_bytes
        if shutil.disk_usage(folder).free < _FULL_BYTES + needed[disk]:
            return name
    return None


def database_full() -> bool:
    """PostgreSQL does not say how much room it has, so this has it write a page and drop it."""
    if connection.vendor != "postgresql":
        return False
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT 1")
    except DatabaseError as error:
        return ran_out(error)
    return False


def ran_out(error: BaseException | None) -> bool:
    """Whether an error, or one that led to it, came from a lack of room."""
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == _POSTGRESQL_FULL
        or ran_out(error.__cause__ or error.__context__)
    )
