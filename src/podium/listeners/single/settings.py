"""The model and its prompt, as the `[single]` table of a TOML file."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from podium.listeners.endpoint import Url

PROMPT = """\
{question}

Choices:
{choices}

Say what you hear that bears on the question, and reason from it step by step, inside \
<think></think> tags. Then give the text of one choice inside <answer></answer> tags."""


class SingleSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    model: str = Field(default="Qwen/Qwen2.5-Omni-7B", min_length=1)
    """A hub name or a folder; with a `url`, the endpoint's name for its model."""

    revision: str | None = Field(default=None, min_length=1)
    """A hub model's commit, or a label for what an endpoint serves."""

    url: Url = None
    """Where an endpoint's OpenAI-compatible routes are, such as `http://127.0.0.1:8000/v1`."""

    prompt: str = PROMPT
    """What the model is told after the audio. Only `{question}` and `{choices}` are filled in."""

    max_tokens: int = Field(default=2_048, ge=1)
    """The longest reply. The default is about 8,000 characters of English."""

    part_seconds: float | None = Field(default=None, ge=1, allow_inf_nan=False)
    """A longer clip is given in parts. Unless it is set: a local model's window, or else 30."""

    timeout: float = Field(default=300, gt=0, le=3_600)
    """How many seconds an endpoint has for one reply."""

    retries: int = Field(default=4, ge=0, le=100)
    """How many times a call is repeated while the endpoint is busy, down or slow."""

    @field_validator("prompt")
    @classmethod
    def _asks_the_question(cls, prompt: str) -> str:
        if "{question}" not in prompt or "{choices}" not in prompt:
            raise ValueError("must hold both {question} and {choices}")
        return prompt

    @model_validator(mode="after")
    def _names_what_is_served(self) -> Self:
        if self.url and "model" not in self.model_fields_set:
            raise ValueError("an endpoint needs its model's name: give --model, or set `model`")
        return self
