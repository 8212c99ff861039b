"""From settings to an agent."""

from podium.listeners.agent.agent import Agent
from podium.listeners.agent.findings import Reasoner
from podium.listeners.agent.local import LocalReasoner
from podium.listeners.agent.meaning import Meaning
from podium.listeners.agent.readers import open_reader
from podium.listeners.agent.served import ServedReasoner
from podium.listeners.agent.settings import AgentSettings
from podium.listeners.agent.toolbox import toolbox


def assemble(settings: AgentSettings) -> Agent:
    return Agent(toolbox(settings), reasoner(settings))


def reasoner(settings: AgentSettings) -> Reasoner:
    if settings.url:
        return ServedReasoner(settings.open_endpoint())
    # Its first conversion is the peak of memory, so it comes before any other model is loaded.
    reader = open_reader(settings.model)
    return LocalReasoner(Meaning(), reader)
