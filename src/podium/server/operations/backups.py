"""The whole site in one zip, which restores to either database and either storage.

Rows are written by field name, beside the name of the last migration. A later Podium restores them
into that schema, and then migrates as it would have in place.
"""

import base64
import json
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from pydantic import BaseModel

from podium.files import InputError, Problem
from podium.files.atomic import replacing
from podium.server.operations.damage import CONTENTS, damaged
from podium.server.operations.startup import holds_site
from podium.server.services.snapshots import snapshot

_APP, _FORMAT = "server", 1
_NOT_KEPT = {"server_worker", "server_allowance"}
_BATCH = 500
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, ValidationError, SuspiciousOperation)


class _Contents(BaseModel):
    format: int
    migration: str


def back_up(target: Path) -> None:
    """Safe while the site runs: the rows are one snapshot, and stored files never change."""
    [(_, migration)] = MigrationLoader(connection).graph.leaf_nodes(_APP)
    with replacing(target) as draft:
        if draft.is_file():
            draft.chmod(0o600)  # It holds the answer keys.
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(
                CONTENTS, _Contents(format=_FORMAT, migration=migration).model_dump_json()
            )
            for name in _write_rows(archive):
                with (
                    default_storage.open(name) as source,
                    archive.open(f"files/{name}", "w", force_zip64=True) as copy,
                ):
                    shutil.copyfileobj(source, copy)


def restore(source: Path) -> None:
    """An intact backup, into a database with no site in it, so that nothing is overwritten."""
    if holds_site():
        raise InputError("this site is not empty; restore to a new --data folder or database")
    with zipfile.ZipFile(source) as archive:
        migration, tables, files = _checked(archive, source)
        call_command("migrate", _APP, migration, verbosity=0, skip_checks=True)
        _restore_files(archive, files)
        try:
            _restore_rows(archive, tables)
        except (IntegrityError, DataError, OverflowError) as error:
            for name in files:
                default_storage.delete(name)
            raise damaged(source, error) from None
    call_command("migrate", verbosity=0, skip_checks=True)


def _checked(
    archive: zipfile.ZipFile, source: Path
) -> tuple[str, list[type[models.Model]], set[str]]:
    """A backup's migration, tables and stored files, once every row is read and every file found.

    Checksums do not show a file that has dropped out of the zip's list, nor an edit.
    """
    loader, files = MigrationLoader(None), set[str]()
    try:
        contents = _Contents.model_validate_json(archive.read(CONTENTS))
        if contents.format != _FORMAT or (_APP, contents.migration) not in loader.graph.nodes:
            raise InputError(Problem("was made by a newer Podium", source))
        tables = _kept(loader.project_state((_APP, contents.migration)).apps)
        for model in tables:
            for row in _read_rows(archive, model):
                files.update(_files_of(model, vars(row)))
        for name in files:
            validate_file_name(name, allow_relative_path=True)
            archive.getinfo(f"files/{name}")
    except InputError:
        raise
    except _MALFORMED as error:
        raise damaged(source, error) from None
    return contents.migration, tables, files


def _kept(registry: Any) -> list[type[models.Model]]:
    tables = registry.get_app_config(_APP).get_models()
    return [model for model in tables if model._meta.db_table not in _NOT_KEPT]


def _files_of(model: type[models.Model], row: Mapping[str, Any]) -> Iterable[str]:
    """The stored files that a row refers to."""
    match model._meta.db_table:
        case "server_submission":
            return filter(None, (row["entry"], row["logs"], row["record"]))
        case "server_edition":
            return row["key"], *row["handouts"].values()
    return ()


def _write_rows(archive: zipfile.ZipFile) -> list[str]:
    """Write every table, and name the stored files that the rows refer to."""
    names = set[str]()
    with snapshot():
        for model in _kept(apps):
            with archive.open(_member(model), "w", force_zip64=True) as stream:
                for row in model._base_manager.order_by("pk").values().iterator():
                    stream.write(json.dumps(row, default=_as_text).encode() + b"\n")
                    names.update(_files_of(model, row))
    return sorted(names)


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _member(model: type[models.Model]) -> str:
    return f"rows/{model._meta.db_table.removeprefix('server_')}.jsonl"


def _restore_files(archive: zipfile.ZipFile, names: Iterable[str]) -> None:
    for name in names:
        default_storage.delete(name)  # It may be half a file, from a restore that was stopped.
        with archive.open(f"files/{name}") as stream:
            default_storage.save(name, File(stream))


@transaction.atomic
def _restore_rows(archive: zipfile.ZipFile, tables: list[type[models.Model]]) -> None:
    for model in tables:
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
