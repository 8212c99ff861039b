"""Bringing Django up on a data folder. Call `start` before importing anything that has models."""

import fcntl
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from podium.files import InputError, Problem

_MIGRATION_LOCK = 7_063_486


def start(data: Path, *, migrate: bool = True, new: bool = False) -> None:
    """Open a site, or with `new` make it if need be, and bring its database up to date."""
    if not settings.configured:
        if not (new or os.environ.get("PODIUM_DATABASE_URL") or (data / "podium.sqlite3").exists()):
            raise InputError(Problem("holds no site; give its folder as --data", data))
        # The folder holds answer keys, so it is closed to the machine's other users.
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_secret_key(data)
        os.environ["PODIUM_DATA"] = str(data.resolve())
        os.environ["DJANGO_SETTINGS_MODULE"] = "podium.server.settings"
        django.setup()
    if migrate:
        with alone():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def alone() -> Iterator[None]:
    """Keep out other processes that are starting, on this machine or any other."""
    if connection.vendor == "sqlite":
        with (settings.DATA / "start.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    import psycopg

    try:
        holder = psycopg.connect(settings.DATABASE_URL, autocommit=True, connect_timeout=10)
    except psycopg.Error as error:
        cause = " ".join(str(error).split())
        raise InputError(f"cannot reach the database at PODIUM_DATABASE_URL: {cause}") from None
    with holder:
        # Polled, because DBOS builds indexes concurrently, and that waits for any waiting query.
        attempt = "SELECT pg_try_advisory_lock(%s)"
        while holder.execute(attempt, [_MIGRATION_LOCK]).fetchone() != (True,):
            time.sleep(0.2)
        yield


def _make_secret_key(data: Path) -> None:
    with tempfile.NamedTemporaryFile("w", dir=data) as draft, suppress(FileExistsError):
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        (data / "secret-key").hardlink_to(draft.name)
