"""The chain of reasoning: what was heard, when, and how that leads to the answer."""

from collections.abc import Iterator, Sequence

from podium.listeners.agent.calls import ToolCall
from podium.listeners.agent.reasoner import Verdict
from podium.listeners.evidence import Evidence

LIMIT = 10_000
"""The competition refuses a chain of this many characters."""

_LONGEST_SENTENCE = 600
_LONGEST_CHOICE = 200
_RUNNERS_UP = 3
_SURE = 0.55


def chain(seconds: float, calls: Sequence[ToolCall], verdict: Verdict, answer: str) -> str:
    opening = [_cut(line, _LONGEST_SENTENCE) for line in _opening(seconds, calls)]
    closing = [_cut(line, _LONGEST_SENTENCE * 2) for line in _closing(verdict, answer)]
    room = LIMIT - sum(len(line) + 1 for line in (*opening, *closing))
    # A measurement that played no part would read as a reason for the answer.
    every = {found: call for call in calls for found in call.evidence}
    used = {every[found].tool for found in verdict.evidence if verdict.settled}
    heard = [(c, e) for e, c in every.items() if c.tool in used or e in verdict.evidence]

    def strength(place: int) -> tuple[bool, float]:
        _, found = heard[place]
        return found in verdict.evidence, found.confidence

    kept = {}
    for place in sorted(range(len(heard)), key=strength, reverse=True):
        line = _line(*heard[place])
        room -= len(line) + 1
        if room < 0:
            break
        kept[place] = line
    return "\n".join([*opening, *(kept[place] for place in sorted(kept)), *closing])


def quoted(text: str) -> str:
    return f"“{_cut(' '.join(text.split()), _LONGEST_CHOICE)}”"


def _opening(seconds: float, calls: Sequence[ToolCall]) -> Iterator[str]:
    if calls:
        names = ", ".join(dict.fromkeys(call.tool for call in calls))
        yield f"I listened to the {seconds:.1f} s clip with these tools: {names}."
    if failed := [call.tool for call in calls if call.error]:
        yield f"These failed, and gave no evidence: {', '.join(failed)}."


def _line(call: ToolCall, found: Evidence) -> str:
    statement = _cut(found.statement, _LONGEST_SENTENCE)
    when = f"From {found.start:.1f} to {found.end:.1f} s"
    return f"{when}: {statement} ({call.tool}, {found.confidence:.0%} sure)"


def _closing(verdict: Verdict, answer: str) -> Iterator[str]:
    yield from verdict.steps[:4]
    if not verdict.evidence:
        yield f"Nothing that was heard bears on the choices, so {quoted(answer)} is a guess."
        return
    others = sorted(set(verdict.chances) - {answer}, key=lambda c: (-verdict.chances[c], c))
    if others:
        weighed = (f"{quoted(c)} at {verdict.chances[c]:.0%}" for c in others[:_RUNNERS_UP])
        yield f"That leaves {', '.join(weighed)}."
    chance = verdict.chances[answer]
    weak = max(found.confidence for found in verdict.evidence) < 0.4
    if chance < _SURE or weak or not verdict.settled:
        yield f"That does not settle it, so {quoted(answer)} is my best guess."
    else:
        yield f"So the answer is {quoted(answer)}, at {chance:.0%}."


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
