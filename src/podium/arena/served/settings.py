"""The `served_models` table of a `--models` file or a competition file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from podium.files import quote, read_settings
from podium.files.byte_counts import byte_count
from podium.models import base_url

_Count = Annotated[int, Field(ge=1, strict=True)]
_Seconds = Annotated[float, Field(gt=0, le=1_000_000, strict=True)]


class ServedModel(BaseModel):
    """A model behind an OpenAI-compatible endpoint. It holds no key, so it is safe to store.

    `model` is what the server calls it; if blank, that is the name under which it is offered.
    `size` is in bytes. `key_env` names the environment variable that holds the server's key.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    url: str
    model: str = ""
    size: int = Field(ge=0, le=10**15, strict=True)
    key_env: str = ""

    max_tokens: _Count = 2_048
    """The longest reply."""
    thinking_tokens: int = Field(14_000, ge=0, strict=True)
    """How much longer a reply may be once the model has been seen to think before it answers."""
    calls_per_point: _Count = 32
    """The calls that a program may make for one decision point or bonus part."""
    tokens_per_point: _Count = 200_000
    """The tokens, sent and received, after which a program gets no more calls for that point."""
    concurrency: _Count = Field(8, le=256)
    """How many questions a workflow has in flight."""
    reply_seconds: _Seconds = 300.0
    """How long the server has for one reply, after which that counts as an outage."""
    outage_seconds: _Seconds = 900.0
    """How long an outage is waited out before the run stops."""
    first_contact_seconds: _Seconds | None = None
    """A shorter wait for a server that has not answered at all yet."""

    logprobs: bool = True
    """If false, a workflow that needs log probabilities from this model is refused."""
    json_schema: bool = True
    """If false, a step's schema goes in its prompt, for a server that would ignore it."""
    pictures: bool | None = None
    """Whether a workflow sends pictures. By default it does, until the server refuses them."""

    @field_validator("url")
    @classmethod
    def _is_an_endpoint(cls, url: str) -> str:
        return base_url(url, "the variable that `key_env` names")

    @field_validator("size", mode="before")
    @classmethod
    def _in_bytes(cls, size: object) -> object:
        if isinstance(size, float) and size.is_integer() and size >= 1e6:
            return int(size)  # TOML reads 16.4e9 as a float.
        if isinstance(size, str | float):
            if (count := byte_count(str(size))) is None:
                raise ValueError(f'should be a size such as "16.4GB", not {quote(size)}')
            return count
        return size

    @field_validator("key_env")
    @classmethod
    def _is_not_the_key(cls, name: str) -> str:
        # The value is not quoted, since it may be the key itself.
        if not re.fullmatch(r"([A-Z_][A-Z0-9_]{0,99}|[a-z_]{1,100})?", name):
            raise ValueError("should name an environment variable, such as MY_KEY, not hold a key")
        return name


def _distinct_names(models: dict[str, ServedModel]) -> dict[str, ServedModel]:
    for name in models:
        if not name.strip() or (first := offered_name(name, models)) is None:
            raise ValueError("has a model with no name")
        if first != name:
            raise ValueError(f"{quote(first)} and {quote(name)} differ only in case or spaces")
    return models


ServedModels = Annotated[dict[str, ServedModel], AfterValidator(_distinct_names)]
"""Served models, by the name that entries call them."""


class _ModelsFile(BaseModel):
    """Other keys are ignored, so that a competition file will do."""

    served_models: ServedModels


def read_served_models(path: str | Path) -> dict[str, ServedModel]:
    """The `served_models` table of a TOML file. Raises InputError.

    Somebody is waiting here, as nobody is on a site, so a mistyped URL is given up on soon.
    """
    return {
        name: model.model_copy(
            update={"first_contact_seconds": model.first_contact_seconds or 30.0}
        )
        for name, model in read_settings(Path(path), _ModelsFile).served_models.items()
    }


def offered_name(name: str, offered: Mapping[str, object]) -> str | None:
    """The organiser's spelling of a model's name. Entries write both `OpenAI` and `openai`."""
    wanted = name.strip().casefold()
    return next((each for each in offered if each.strip().casefold() == wanted), None)
