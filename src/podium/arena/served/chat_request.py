"""What a program may ask of a served model. Whatever is not named here never reaches the server."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, JsonValue, ValidationError, field_validator
from pydantic_core import from_json

from podium.files import some
from podium.files.problems import causes

_DATA_URI = re.compile(r"data:image/(png|jpe?g|webp|gif);base64,[A-Za-z0-9+/]+={0,2}")
# Some servers fetch the schemas that a schema refers to.
_OUTSIDE_REFERENCE = re.compile(r'"\$(ref|id|dynamicRef|recursiveRef)": "(?!#)')


class _Text(BaseModel):
    type: Literal["text"]
    text: str


class _PictureSource(BaseModel):
    url: str
    detail: Literal["auto", "low", "high"] | None = None

    @field_validator("url")
    @classmethod
    def _holds_the_picture(cls, url: str) -> str:
        if not _DATA_URI.fullmatch(url):
            raise ValueError("should be a base64 data URI of a PNG, JPEG, WebP or GIF picture")
        return url


class _Picture(BaseModel):
    type: Literal["image_url"]
    image_url: _PictureSource


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: list[Annotated[_Text | _Picture, Field(discriminator="type")]]

    @field_validator("content", mode="before")
    @classmethod
    def _as_parts(cls, content: object) -> object:
        return [{"type": "text", "text": content}] if isinstance(content, str) else content

    def for_server(self) -> dict[str, Any]:
        """Text alone goes as a string, which is all that some servers read."""
        match self.content:
            case [_Text(text=text)]:
                return {"role": self.role, "content": text}
        return self.model_dump(exclude_none=True)


class _Schema(BaseModel):
    name: str = "reply"
    description: str | None = None
    strict: bool | None = None
    definition: dict[str, JsonValue] = Field(alias="schema")

    @field_validator("definition")
    @classmethod
    def _stands_alone(cls, schema: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if _OUTSIDE_REFERENCE.search(json.dumps(schema, allow_nan=False)):
            raise ValueError("may refer only to its own parts, as with `#/$defs/name`")
        return schema


class _Format(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _Schema | None = None


class ChatParameters(BaseModel):
    """The parameters that are passed on as they are."""

    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    seed: int | None = Field(None, ge=-(2**63), lt=2**63)
    stop: str | Annotated[list[str], Field(max_length=16)] | None = None
    logprobs: bool | None = None
    top_logprobs: int | None = Field(None, ge=0, le=20)
    reasoning_effort: str | None = Field(None, pattern="^[a-z]{1,20}$")
    response_format: _Format | None = None


class ChatRequest(ChatParameters):
    """The body of a chat call. `model_extra` has the keys that are dropped."""

    model_config = {"extra": "allow"}

    model: str
    messages: list[_Message] = Field(min_length=1, max_length=1_000)
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    stream: bool | None = None

    @classmethod
    def parse(cls, body: bytes) -> Self:
        """Raises ValueError, with a message for the program's author."""
        try:
            return cls.model_validate(from_json(body, allow_inf_nan=False))
        except ValidationError as error:
            raise ValueError(some(causes(error))) from None

    @property
    def parameters(self) -> dict[str, Any]:
        passed = set(ChatParameters.model_fields)
        return self.model_dump(include=passed, exclude_none=True, by_alias=True)
