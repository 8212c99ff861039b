"""Reading and writing many rows in few statements."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections, models

T = TypeVar("T")

_BATCH = 500


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Few enough at a time to be the parameters of one statement."""
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch


def update_rows(
    model: type[models.Model],
    changed: Sequence[str],
    keys: Sequence[str],
    rows: Iterable[Sequence[Any]],
) -> None:
    """Each row has the values of the `changed` fields, and then of the `keys` that find it.

    Django's `bulk_update` builds an expression for each value, which costs more than the write.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    quoted = connection.ops.quote_name
    fields = [cast(Any, model._meta.get_field(name)) for name in (*changed, *keys)]
    terms = [f"{quoted(field.column)} = %s" for field in fields]
    values, match = ", ".join(terms[: len(changed)]), " AND ".join(terms[len(changed) :])
    columns = zip(fields, zip(*rows, strict=True), strict=False)  # There may be no rows.
    prepared = list(zip(*(_prepared(*column, connection) for column in columns), strict=True))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quoted(model._meta.db_table)} SET {values} WHERE {match}", prepared
        )


def _prepared(field: Any, values: Sequence[Any], connection: Any) -> list[Any]:
    """Rows share many of their values, and each is converted once."""
    distinct = {id(value): value for value in values}
    ready = {key: field.get_db_prep_save(value, connection) for key, value in distinct.items()}
    return [ready[id(value)] for value in values]
