"""The Agent track's contestant: tools that listen, and a language model that reasons."""

from podium import extras
from podium.listeners.agent.settings import AgentSettings
from podium.listeners.evidence import Contestant

__all__ = ["AgentSettings", "open_agent"]


def open_agent(settings: AgentSettings | None = None) -> Contestant:
    """The agent that the settings describe. Each model is loaded when it is first needed."""
    extras.require("listen", "The audio agent")
    from podium.listeners.agent.agent import Agent, open_reasoner
    from podium.listeners.agent.toolbox import toolbox

    settings = settings or AgentSettings()
    return Agent(toolbox(settings), open_reasoner(settings))
