"""The contestants' settings, as one TOML file with a table for each track."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from podium import extras
from podium.listeners.agent.settings import AgentSettings
from podium.listeners.evidence import Contestant
from podium.listeners.single import SingleSettings, open_single


class ListenerSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    format: Literal[1] = 1
    agent: AgentSettings = Field(default_factory=AgentSettings)
    single: SingleSettings = Field(default_factory=SingleSettings)


def open_contestant(settings: AgentSettings | SingleSettings) -> Contestant:
    """The contestant of the track that these settings are for."""
    extras.require("listen", "An audio contestant")
    if isinstance(settings, SingleSettings):
        return open_single(settings)
    from podium.listeners.agent import open_agent

    return open_agent(settings)
