"""The agent's models and tools, as the `[agent]` table of a TOML file."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from podium.listeners.endpoint import Url

Name = Annotated[str, Field(min_length=1)]


class AgentSettings(BaseModel):
    """A model is a name on the Hugging Face hub, or a folder."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    model: Name = "google/flan-t5-large"
    """The reasoner: a text-to-text, chat or entailment model, or an endpoint's name for its own."""

    url: Url = None
    """Where an endpoint's OpenAI-compatible routes are, such as `http://127.0.0.1:8080/v1`."""

    timeout: float = Field(default=120, gt=0, le=3_600)
    """How many seconds an endpoint has for one reply."""

    retries: int = Field(default=4, ge=0, le=100)
    """How many times a call is repeated while the endpoint is busy, down or slow."""

    whisper: Name = "openai/whisper-small"
    """The model that transcribes and names the language. The heads name their own encoder."""

    heads: Path | None = None
    """A folder that `podium audio train` wrote, to use in place of the heads that ship."""

    tagger: Name | None = None
    """An audio classifier, such as AST, to name sounds in place of the trained head."""

    without: tuple[Name, ...] = ()
    """Tools that are never called."""

    @model_validator(mode="after")
    def _an_endpoint_has_a_model(self) -> Self:
        if self.url and "model" not in self.model_fields_set:
            raise ValueError("an endpoint needs its model's name: give --model, or set `model`")
        return self
