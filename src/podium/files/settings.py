"""TOML files of settings."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from podium.files.archives import read_error
from podium.files.problems import InputError, Problem, causes
from podium.files.text import decode

MAX_SETTINGS_BYTES = 1_000_000

M = TypeVar("M", bound=BaseModel)


def read_settings(path: Path, model: type[M]) -> M:
    """A TOML file as a `model`, or an InputError that names every setting at fault."""
    return parse_settings(settings_bytes(path), path, model)


def settings_bytes(path: Path) -> bytes:
    """A file's bytes, or just enough of them for `settings_text` to see that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_SETTINGS_BYTES + 1)
    except OSError as error:
        raise read_error(error, path) from None


def parse_settings(data: bytes, path: Path, model: type[M]) -> M:
    """As `read_settings`, for bytes that were read with a limit of `MAX_SETTINGS_BYTES + 1`."""
    text = settings_text(data, path)
    try:
        return model.model_validate(tomllib.loads(text))
    except ValidationError as error:
        raise InputError(*(Problem(cause, path) for cause in causes(error))) from None
    except (ValueError, RecursionError) as error:
        raise InputError(Problem(f"not valid TOML: {error}", path)) from None


def settings_text(data: bytes, path: Path) -> str:
    if len(data) > MAX_SETTINGS_BYTES:
        raise InputError(Problem(f"is over the limit of {MAX_SETTINGS_BYTES:,} bytes", path))
    return decode(data, path)


def flat_toml(settings: Mapping[str, object]) -> str:
    """TOML for text, numbers and lists of them, which JSON spells in the same way."""
    return "".join(f"{key} = {json.dumps(v, ensure_ascii=False)}\n" for key, v in settings.items())
