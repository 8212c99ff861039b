"""The agent's models and tools, as the `[agent]` table of a TOML file."""

from pathlib import Path

from podium.listeners.model_settings import ModelSettings, Name, Timeout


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

    without: tuple[Name, ...] = ()
    """Tools that are never called."""
