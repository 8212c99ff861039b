"""The contestants' settings, as one TOML file with a table for each track."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, RootModel, ValidationError

from podium.files import InputError, Problem, read_settings
from podium.files.problems import causes
from podium.listeners.agent import AgentSettings, open_agent
from podium.listeners.evidence import Contestant
from podium.listeners.single import SingleSettings, open_single


class ListenerSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    format: Literal[1] = 1
    agent: AgentSettings = Field(default_factory=AgentSettings)
    single: SingleSettings = Field(default_factory=SingleSettings)


def track_settings(
    track: str, path: Path | None, **overrides: str | None
) -> AgentSettings | SingleSettings:
    """The track's table of the file, changed by each override that is not None."""
    tables = read_settings(path, RootModel[dict[str, Any]]).root if path else {}
    if isinstance(table := tables.get(track, {}), dict):
        tables[str(track)] = table | {k: v for k, v in overrides.items() if v is not None}
    try:
        settings = ListenerSettings.model_validate(tables)
    except ValidationError as error:
        raise InputError(*(Problem(cause, path) for cause in causes(error))) from None
    return settings.agent if track == "agent" else settings.single


def open_contestant(settings: AgentSettings | SingleSettings) -> Contestant:
    """The contestant of the track that these settings are for."""
    return open_single(settings) if isinstance(settings, SingleSettings) else open_agent(settings)
