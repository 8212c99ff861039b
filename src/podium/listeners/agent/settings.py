"""The agent's models and tools, as the `[agent]` table of a TOML file."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from podium.listeners.model_settings import ModelSettings, Name, Timeout, Url


class AgentSettings(ModelSettings):
    """A model is a name on the Hugging Face hub, or a folder."""

    model: Name = "google/flan-t5-large"
    """The reasoner: a text-to-text, chat or entailment model, or an endpoint's name for its own."""

    timeout: Timeout = 120

    whisper: Name = "openai/whisper-small"
    """The model that transcribes and names the language. The heads name their own encoder."""

    heads: Path | None = None
    """A folder that `podium audio train` wrote, to use in place of the heads that ship."""

    tagger: Name | None = None
    """An audio classifier, such as AST, to name sounds in place of the trained head."""

    audio_model: Name | None = None
    """An endpoint's name for an audio language model, which becomes one more tool."""

    audio_url: Url | None = None
    """That model's endpoint, if it is not the one at `url`."""

    without: tuple[Name, ...] = ()
    """Tools that are never called."""

    @model_validator(mode="after")
    def _locates_the_audio_model(self) -> Self:
        if bool(self.audio_model) != bool(self.audio_url or (self.audio_model and self.url)):
            raise ValueError("an audio model needs its name in `audio_model`, and an `audio_url`")
        return self
