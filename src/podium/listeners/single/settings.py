"""The model and its prompt, as the `[single]` table of a TOML file."""

from pydantic import Field, field_validator

from podium.listeners.model_settings import ModelSettings, Name, Timeout

PROMPT = """\
{question}

Choices:
{choices}

Say what you hear that bears on the question, and reason from it step by step, inside \
<think></think> tags. Then give the text of one choice inside <answer></answer> tags."""


class SingleSettings(ModelSettings):
    model: Name = "Qwen/Qwen2.5-Omni-7B"
    timeout: Timeout = 300

    revision: Name | None = None
    """A hub model's commit, or a label for what an endpoint serves."""

    prompt: str = PROMPT
    """What the model is told after the audio. Only `{question}` and `{choices}` are filled in."""

    max_tokens: int = Field(default=2_048, ge=1)
    """The longest reply. The default is about 8,000 characters of English."""

    part_seconds: float | None = Field(default=None, ge=1, allow_inf_nan=False)
    """A longer clip is given in parts. Unless it is set: a local model's window, or else 30."""

    @field_validator("prompt")
    @classmethod
    def _asks_the_question(cls, prompt: str) -> str:
        if "{question}" not in prompt or "{choices}" not in prompt:
            raise ValueError("must hold both {question} and {choices}")
        return prompt
