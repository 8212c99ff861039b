"""A column for text that an entry wrote."""

import json
from typing import Any

import django_stubs_ext
from django.db import models

django_stubs_ext.monkeypatch()


class AnyText(models.TextField[str, str]):
    """Kept as a JSON string, because PostgreSQL's text cannot hold a NUL and an entry's can."""

    def get_prep_value(self, value: Any) -> Any:
        return None if value is None else json.dumps(value)

    def from_db_value(self, value: str | None, *_: object) -> Any:
        if value is None:
            return None
        # Most need no parsing, and a review reads millions.
        return value[1:-1] if value[0] == '"' and "\\" not in value else json.loads(value)
