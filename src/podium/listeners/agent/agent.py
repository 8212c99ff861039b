"""The agent: a reasoner, its tools, and the record of what they did."""

import hashlib
from collections.abc import Sequence

from podium.listeners.agent.calls import Hearing, ToolCall
from podium.listeners.agent.chain import chain
from podium.listeners.agent.local import LocalReasoner
from podium.listeners.agent.readers import open_reader
from podium.listeners.agent.reasoner import Question, Reasoner
from podium.listeners.agent.served import ServedReasoner
from podium.listeners.agent.settings import AgentSettings
from podium.listeners.clips import Clip
from podium.listeners.errors import ItemError
from podium.listeners.evidence import Reply, Tool


class Agent:
    def __init__(self, tools: Sequence[Tool], reasoner: Reasoner) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._reasoner = reasoner
        self._cache: dict[object, ToolCall] = {}

    def answer(self, clip: Clip, question: str, choices: Sequence[str]) -> Reply:
        if not choices:
            raise ItemError("the agent needs at least one choice")
        # A blank choice is never right, and is answered only where there is no other.
        worded = {choice for choice in choices if choice.strip()} or set(choices)
        asked = Question(question, tuple(sorted(worded)))
        hearing = Hearing(clip, self._tools, self._cache)
        verdict = self._reasoner.reason(asked, hearing)
        answer = max(
            asked.choices, key=lambda c: (verdict.chances.get(c, 0), _tie_break(question, c))
        )
        log = {"calls": list(map(_logged, hearing.calls)), "chances": dict(verdict.chances)}
        return Reply(chain(clip.seconds, hearing.calls, verdict, answer), answer, log)


def open_reasoner(settings: AgentSettings) -> Reasoner:
    if settings.url:
        return ServedReasoner(settings.open_endpoint())
    # Its first conversion is the peak of memory, so it comes before any other model is loaded.
    return LocalReasoner(open_reader(settings.model))


def _tie_break(question: str, choice: str) -> bytes:
    """Breaks a tie with no leaning to a place in the list or in the alphabet."""
    return hashlib.sha256(ascii((question, choice)).encode()).digest()


def _logged(call: ToolCall) -> dict[str, object]:
    evidence = [
        {
            "statement": found.statement,
            "start": round(found.start, 2),
            "end": round(found.end, 2),
            "confidence": round(found.confidence, 3),
        }
        for found in call.evidence
    ]
    more = {key: own for key, own in (("part", call.part), ("error", call.error)) if own}
    return {"tool": call.tool, "seconds": round(call.seconds, 3), "evidence": evidence, **more}
