"""The whole site in one zip, which restores to either database and either storage.

Rows are written by field name, beside the name of the last migration. A later Podium restores them
into that schema, and then migrates as it would have in place.
"""

import base64
import json
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from pydantic import BaseModel, ValidationError

from podium.files import InputError, Problem
from podium.files.atomic import replacing
from podium.server.competitions.models import Edition
from podium.server.submissions.models import Submission

_APP = "server"
_NOT_KEPT = {"server_worker", "server_allowance"}
_BATCH = 500


class _Contents(BaseModel):
    format: Literal[1]
    migration: str


def back_up(target: Path) -> None:
    """Safe while the site runs: the rows are one snapshot, and stored files never change."""
    [(_, migration)] = MigrationLoader(connection).graph.leaf_nodes(_APP)
    with replacing(target) as draft:
        if draft.is_file():
            draft.chmod(0o600)  # It holds the answer keys.
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(
                "backup.json", _Contents(format=1, migration=migration).model_dump_json()
            )
            for name in _write_rows(archive):
                with (
                    default_storage.open(name) as source,
                    archive.open(f"files/{name}", "w", force_zip64=True) as copy,
                ):
                    shutil.copyfileobj(source, copy)


def restore(source: Path) -> None:
    """Into a database with no site in it, so that nothing is overwritten."""
    loader = MigrationLoader(connection)
    try:
        with zipfile.ZipFile(source) as archive:
            contents = _Contents.model_validate_json(archive.read("backup.json"))
            if (_APP, contents.migration) not in loader.graph.nodes:
                raise InputError(Problem("was made by a newer Podium", source))
            if _in_use():
                raise InputError(
                    "this site is not empty; restore to a new --data folder or database"
                )
            _restore_files(archive)
            call_command("migrate", _APP, contents.migration, verbosity=0, skip_checks=True)
            then = loader.project_state((_APP, contents.migration)).apps
            _restore_rows(archive, list(then.get_app_config(_APP).get_models()))
    except (zipfile.BadZipFile, KeyError, ValidationError) as error:
        raise InputError(
            Problem(f"is damaged, or is no backup of a site ({error})", source)
        ) from None
    call_command("migrate", verbosity=0, skip_checks=True)


def _in_use() -> bool:
    with connection.cursor() as cursor:
        for table in {"server_account", "server_competition"} & {
            *connection.introspection.table_names()
        }:
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


@contextmanager
def _snapshot() -> Iterator[None]:
    """A reading transaction. Django's own would take SQLite's write lock, and hold up uploads."""
    level = " ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN{level}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_rows(archive: zipfile.ZipFile) -> list[str]:
    """Write every table, and name the stored files that the rows refer to."""
    with _snapshot():
        for model in apps.get_app_config(_APP).get_models():
            if model._meta.db_table not in _NOT_KEPT:
                with archive.open(_member(model), "w", force_zip64=True) as stream:
                    for row in model._base_manager.order_by("pk").values().iterator():
                        stream.write(json.dumps(row, default=_as_text).encode() + b"\n")
        names = {
            n for row in Submission.objects.values_list("entry", "logs", "record") for n in row
        }
        for key, handouts in Edition.objects.values_list("key", "handouts"):
            names |= {key, *handouts.values()}
    return sorted(names - {""})


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _member(model: type[models.Model]) -> str:
    return f"rows/{model._meta.db_table.removeprefix('server_')}.jsonl"


def _restore_files(archive: zipfile.ZipFile) -> None:
    for member in archive.namelist():
        if (name := member.removeprefix("files/")) != member:
            default_storage.delete(name)  # It may be half a file, from a restore that was stopped.
            with archive.open(member) as stream:
                default_storage.save(name, File(stream))


@transaction.atomic
def _restore_rows(archive: zipfile.ZipFile, tables: list[type[models.Model]]) -> None:
    for model in tables:
        if model._meta.db_table not in _NOT_KEPT:
            rows = _read_rows(archive, model)
            while batch := list(islice(rows, _BATCH)):
                model._base_manager.bulk_create(batch)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _read_rows(archive: zipfile.ZipFile, model: type[models.Model]) -> Iterator[Any]:
    with archive.open(_member(model)) as stream:
        for row in map(json.loads, stream):
            yield model(**{f.attname: f.to_python(row[f.attname]) for f in model._meta.fields})
