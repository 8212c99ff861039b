"""TOML files of settings."""

import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from podium.files.problems import InputError, Problem, causes
from podium.files.text import read_text

MAX_SETTINGS_BYTES = 1_000_000

M = TypeVar("M", bound=BaseModel)


def read_settings(path: Path, model: type[M]) -> M:
    """A TOML file as a `model`, or an InputError that names every setting at fault."""
    if path.is_file() and path.stat().st_size > MAX_SETTINGS_BYTES:
        raise InputError(Problem(f"is over the limit of {MAX_SETTINGS_BYTES:,} bytes", path))
    text = read_text(path)
    try:
        return model.model_validate(tomllib.loads(text))
    except ValidationError as error:
        raise InputError(*(Problem(cause, path) for cause in causes(error))) from None
    except (ValueError, RecursionError) as error:
        raise InputError(Problem(f"not valid TOML: {error}", path)) from None
