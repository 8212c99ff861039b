"""Reading a model's reply to a step."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from pydantic import ConfigDict, FiniteFloat, TypeAdapter
from pydantic_core import from_json

from podium.arena.workflows.schema import LISTS, OutputField
from podium.files import quote

_TYPES: dict[str, Any] = {"str": str, "int": int, "float": FiniteFloat, "bool": bool}
_TYPES |= {name: list[_TYPES[item]] for name, item in LISTS.items()}  # type: ignore[valid-type]
_ADAPTERS = {
    name: TypeAdapter(each, config=ConfigDict(coerce_numbers_to_str=True))
    for name, each in _TYPES.items()
}
# Models put real line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)
_OBJECT_START = re.compile(r'\{\s*"')
_MOST_STARTS = 50


def read_fields(text: str, fields: Iterable[OutputField], *, cut_off: bool) -> dict[str, object]:
    """Each field's value, with its type, from the JSON object in a reply. Else a ValueError.

    The object may follow the model's thinking, and may be fenced or among prose.
    """
    wanted = {field.name: field.type for field in fields}
    found = next((each for each in _objects(text, cut_off) if wanted.keys() <= each.keys()), None)
    if found is None and wanted:
        cause = "was cut off at the limit on tokens" if cut_off else "is not a JSON object"
        raise ValueError(f"the reply {cause}, with {', '.join(wanted)} wanted: {quote(text)}")
    return {name: _typed((found or {})[name], name, kind) for name, kind in wanted.items()}


def probability(logprobs: object) -> float | None:
    """The probability of a whole reply, or None if the server has not given every token's."""
    tokens = logprobs.get("content") if isinstance(logprobs, dict) else None
    if not (isinstance(tokens, list) and tokens):
        return None
    values: list[Any] = [each.get("logprob") if isinstance(each, dict) else None for each in tokens]
    if not all(isinstance(value, int | float) and not math.isnan(value) for value in values):
        return None
    return math.exp(min(sum(values), 0))


def _objects(text: str, cut_off: bool) -> Iterator[Mapping[str, object]]:
    if not text.lstrip().startswith("{"):
        text = text.rpartition("</think>")[2].partition("<think>")[0]
    for start in islice(_OBJECT_START.finditer(text), _MOST_STARTS):
        with suppress(ValueError, RecursionError):
            yield _DECODER.raw_decode(text, start.start())[0]
        if cut_off:
            # The limit is the host's, so a reply that has begun its last field is kept.
            with suppress(ValueError):
                yield from_json(text[start.start() :], allow_partial="trailing-strings")


def _typed(value: object, name: str, kind: str) -> object:
    if kind == "str" and isinstance(value, dict | list | bool):
        # A prompt that asks for JSON in a text field gets it bare, if no schema is enforced.
        value = json.dumps(value, ensure_ascii=False)
    try:
        typed = _ADAPTERS[kind].validate_python(value)
        json.dumps(typed, ensure_ascii=False).encode()  # Half a surrogate pair cannot be sent on.
    except ValueError:
        raise ValueError(f"{quote(name)} should be {kind}, not {quote(value)}") from None
    return typed
