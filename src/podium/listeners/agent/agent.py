"""The loop: plan, listen, weigh, and listen further if that settled nothing."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace

from podium.files import InputError
from podium.listeners.agent.chain import chain
from podium.listeners.agent.reasoner import Question, Reasoner, ToolCall, Verdict
from podium.listeners.clips import Clip
from podium.listeners.errors import ItemError, UnavailableError
from podium.listeners.evidence import Evidence, Reply, Tool

_CALLS_KEPT = 4_096
_LONGEST_ERROR = 300


class Agent:
    def __init__(self, tools: Sequence[Tool], reasoner: Reasoner) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._reasoner = reasoner
        self._cache: dict[tuple[bytes, str], ToolCall] = {}

    def answer(self, clip: Clip, question: str, choices: Sequence[str]) -> Reply:
        if not choices:
            raise ItemError("the agent needs at least one choice")
        # A blank choice is never right, and is answered only where there is no other.
        worded = {choice for choice in choices if choice.strip()} or set(choices)
        asked = Question(question, tuple(sorted(worded)))
        digest = hashlib.sha256(bytes([len(clip.channels)]) + clip.channels.tobytes()).digest()
        calls: list[ToolCall] = []
        verdict = Verdict()
        for wanted in self._reasoner.plan(asked, list(self._tools.values())):
            calls += (
                replace(self._call(name, clip, digest), relevance=relevance)
                for name, relevance in wanted.items()
            )
            if any(call.evidence for call in calls):
                verdict = self._reasoner.weigh(asked, calls)
            if verdict.chances and verdict.settled:
                break
        answer = max(
            asked.choices, key=lambda c: (verdict.chances.get(c, 0), _tie_break(question, c))
        )
        log = {"calls": [_logged(call) for call in calls], "chances": dict(verdict.chances)}
        return Reply(chain(clip.seconds, calls, verdict, answer), answer, log)

    def _call(self, name: str, clip: Clip, digest: bytes) -> ToolCall:
        """A clip often carries several questions, and each tool hears it once."""
        if known := self._cache.get((digest, name)):
            return replace(known, seconds=0)
        start = time.perf_counter()
        try:
            evidence = tuple(map(_checked, self._tools[name].listen(clip)))
        except (InputError, UnavailableError):
            raise
        except Exception as error:  # Anyone's tool may fail in any way, and the others still count.
            cause = f"{type(error).__name__}: {error}"[:_LONGEST_ERROR]
            return ToolCall(name, 0, (), time.perf_counter() - start, cause)
        if len(self._cache) >= _CALLS_KEPT:
            del self._cache[next(iter(self._cache))]
        call = self._cache[digest, name] = ToolCall(name, 0, evidence, time.perf_counter() - start)
        return call


def _checked(found: Evidence) -> Evidence:
    """With Python's own numbers in place of numpy's, and each sentence on one line."""
    start, end, confidence = float(found.start), float(found.end), float(found.confidence)
    rivals = {" ".join(text.split()): float(chance) for text, chance in found.rivals.items()}
    if not (math.isfinite(start + end) and start <= end):
        raise ValueError(f"its evidence runs from {start} to {end} s")
    if not all(0 <= chance <= 1 + 1e-6 for chance in (confidence, *rivals.values())):
        raise ValueError("its evidence has a confidence that is not between 0 and 1")
    return Evidence(" ".join(found.statement.split()), start, end, confidence, rivals)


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
    failure = {"error": call.error} if call.error else {}
    return {"tool": call.tool, "seconds": round(call.seconds, 3), "evidence": evidence, **failure}
