"""Building the agent that the settings describe."""

from podium.listeners.agent.agent import Agent
from podium.listeners.agent.local import LocalReasoner
from podium.listeners.agent.readers import open_reader
from podium.listeners.agent.reasoner import Reasoner
from podium.listeners.agent.served import ServedReasoner
from podium.listeners.agent.settings import AgentSettings
from podium.listeners.agent.toolbox import toolbox


def build_agent(settings: AgentSettings) -> Agent:
    return Agent(toolbox(settings), open_reasoner(settings))


def open_reasoner(settings: AgentSettings) -> Reasoner:
    if settings.url:
        return ServedReasoner(settings.open_endpoint())
    # Its first conversion is the peak of memory, so it comes before any other model is loaded.
    return LocalReasoner(open_reader(settings.model))
