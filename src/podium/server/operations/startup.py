"""Bringing Django up on a data folder. Call `start` before importing anything that has models."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from podium.files import InputError, Problem
from podium.files.atomic import replacing

_LOCK_FILE, _ADVISORY_LOCK = "start.lock", 7_063_486
_DATABASE, _KEY = "podium.sqlite3", "secret-key"


def start(data: Path, *, migrate: bool = True, new: bool = False) -> None:
    """Open a site, or with `new` a place for one, and bring its database up to date."""
    no_site = "holds no site. Give the site's folder as --data, or make one with `podium serve`"
    if not (new or _could_be_a_sites(data)):
        raise InputError(Problem(no_site, data))
    _set_up(data)
    database = "the database at PODIUM_DATABASE_URL" if settings.DATABASE_URL else data / _DATABASE
    with _migration_lock():
        try:
            found = holds_site()
        except DatabaseError as error:
            raise InputError(Problem(f"cannot be read: {error}", database)) from None
        if not (new or found):
            raise InputError(Problem(no_site, database))
        if migrate:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def without_site() -> Iterator[None]:
    """Bring Django up for work that needs no database, and leave no folder behind."""
    with TemporaryDirectory() as folder:
        _set_up(Path(folder))
        yield


def holds_site() -> bool:
    """Whether the database, at whatever migration, has an account or a competition."""
    tables = {"server_account", "server_competition"} & {*connection.introspection.table_names()}
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _could_be_a_sites(data: Path) -> bool:
    """Any folder will do only where both the database and the files are elsewhere."""
    if not os.environ.get("PODIUM_DATABASE_URL", "").strip():
        return (data / _DATABASE).exists()
    return bool(os.environ.get("PODIUM_STORAGE_URL", "").strip()) or (data / _KEY).exists()


def _set_up(data: Path) -> None:
    if settings.configured:
        return
    # The folder holds answer keys, so it is closed to the machine's other users.
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(data / _LOCK_FILE):
        if not (data / _KEY).exists():
            with replacing(data / _KEY) as draft:
                draft.chmod(0o600)
                draft.write_text(secrets.token_urlsafe(50), encoding="utf-8")
    os.environ["PODIUM_DATA"] = str(data.resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "podium.server.settings"
    django.setup()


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
