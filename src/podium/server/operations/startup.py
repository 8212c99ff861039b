"""Bringing Django up on a data folder. Call `start` before importing anything that has models."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from podium.files import InputError, Problem
from podium.files.atomic import replacing

_LOCK_FILE, _ADVISORY_LOCK = "start.lock", 7_063_486


def start(data: Path, *, migrate: bool = True, new: bool = False) -> None:
    """Open a site, or with `new` make it if need be, and bring its database up to date."""
    if not settings.configured:
        if not (new or os.environ.get("PODIUM_DATABASE_URL") or (data / "podium.sqlite3").exists()):
            raise InputError(Problem("holds no site; give its folder as --data", data))
        # The folder holds answer keys, so it is closed to the machine's other users.
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(data / _LOCK_FILE):
            if not (key := data / "secret-key").exists():
                with replacing(key) as draft:
                    draft.chmod(0o600)
                    draft.write_text(secrets.token_urlsafe(50), encoding="utf-8")
        os.environ["PODIUM_DATA"] = str(data.resolve())
        os.environ["DJANGO_SETTINGS_MODULE"] = "podium.server.settings"
        django.setup()
    if migrate:
        with _migration_lock():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Keep out other processes that are starting, on this machine or any other."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA / _LOCK_FILE):
            yield
        return
    import psycopg

    try:
        holder = psycopg.connect(settings.DATABASE_URL, autocommit=True, connect_timeout=10)
    except psycopg.Error as error:
        cause = " ".join(str(error).split())
        raise InputError(f"cannot reach the database at PODIUM_DATABASE_URL: {cause}") from None
    with holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        yield
