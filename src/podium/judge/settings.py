"""Which judge a competition uses, as a table of its TOML file or as command-line options."""

import os
from pathlib import Path
from typing import Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    SerializerFunctionWrapHandler,
    ValidationError,
    field_validator,
    model_serializer,
    model_validator,
)

from podium.files import InputError, quote, read_settings
from podium.files.problems import causes
from podium.models import base_url

KEY_VARIABLE = "PODIUM_JUDGE_KEY"


class JudgeSettings(BaseModel):
    """A choice of judge. An endpoint's key is no setting: it is read from `PODIUM_JUDGE_KEY`."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    kind: Literal["local", "endpoint", "none"] = "local"

    model: str | None = Field(default=None, min_length=1)
    """An endpoint's name for its model, or a hub name or folder to run in place of Podium's own."""

    revision: str | None = Field(default=None, min_length=1)
    """A hub model's commit, or a label for what an endpoint serves. A new one is a new judge."""

    url: str | None = None
    """Where the endpoint's OpenAI-compatible routes are, such as `https://api.openai.com/v1`."""

    concurrency: int = Field(default=8, ge=1, le=256)
    """How many calls an endpoint has in hand at once, from each process."""

    timeout: float = Field(default=120, gt=0, le=3_600)
    """How many seconds an endpoint has for one whole reply."""

    retries: int = Field(default=6, ge=0, le=100)
    """How many times a call is repeated while the endpoint is busy, down or slow."""

    temperature: float = Field(default=0, ge=0, le=2)
    """An endpoint's sampling temperature. The organisers' script uses 0."""

    calibration: tuple[FiniteFloat, FiniteFloat] | None = None
    """A slope and a shift for a named local model's log-odds, as an audit with labels gives."""

    estimate: bool | None = None
    """Whether scores are called estimates. Unless it is set, only a local judge's are."""

    reads_answer: bool = True
    """Whether the entrant's answer follows the chain. In release 0.1.0 it did not."""

    @model_serializer(mode="wrap")
    def _as_first_released(self, dump: SerializerFunctionWrapHandler) -> dict[str, object]:
        # A site scores a phase again if its stored settings differ from the file's in any key.
        fields: dict[str, object] = dump(self)
        if self.reads_answer:
            fields.pop("reads_answer", None)
        return fields

    @field_validator("url")
    @classmethod
    def _is_a_plain_address(cls, url: str | None) -> str | None:
        return None if url is None else base_url(url, KEY_VARIABLE)

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if self.kind == "endpoint" and not (self.url and self.model):
            raise ValueError("an endpoint judge needs both a `url` and a `model`")
        if self.kind == "local" and self.url:
            raise ValueError('a `url` needs `kind = "endpoint"`')
        if self.kind == "endpoint" and self.calibration:
            raise ValueError("a `calibration` is for a local model; an endpoint gives verdicts")
        changed = self.revision or self.calibration or self.estimate is False
        if self.kind == "local" and changed and not self.is_pretrained:
            raise ValueError("`revision`, `calibration` and `estimate` need a pretrained `model`")
        return self

    @property
    def is_pretrained(self) -> bool:
        """Whether it is a local model by name, and not Podium's own judge with some head."""
        return self.kind == "local" and bool(self.model and not self.model.endswith(".safetensors"))


def choose_judge(
    choice: str | None, model: str | None, revision: str | None, concurrency: int | None
) -> JudgeSettings | None:
    """The settings that `--judge` and its fellow options spell. None if none of them is given."""
    flags = {"model": model, "revision": revision, "concurrency": concurrency}
    given = {name: flag for name, flag in flags.items() if flag is not None}
    if choice is None and not given:
        return None
    fields = _fields(choice or "local") | given
    if fields.get("kind") == "endpoint" and not fields.get("model"):
        raise InputError("an endpoint needs its model's name: give --model or PODIUM_JUDGE_MODEL")
    try:
        return JudgeSettings.model_validate(fields)
    except ValidationError as error:
        raise InputError(*(f"the judge: {cause}" for cause in causes(error))) from None


def _fields(choice: str) -> dict[str, object]:
    if choice in ("local", "none"):
        return {"kind": choice}
    if "://" in choice:
        return {"kind": "endpoint", "url": choice, "model": os.environ.get("PODIUM_JUDGE_MODEL")}
    if choice.endswith(".toml"):
        return read_settings(Path(choice), JudgeSettings).model_dump()
    raise InputError(
        f"--judge takes local, none, a URL with its http:// or a .toml file, not {quote(choice)}; "
        "a model's name goes after --model"
    )
