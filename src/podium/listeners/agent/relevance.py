"""How much each finding has to do with a question, by the similarity of sentence embeddings."""

from collections.abc import Sequence
from typing import NamedTuple

from podium.listeners.agent.calls import Hearing
from podium.listeners.agent.embeddings import similarity
from podium.listeners.agent.keywords import is_open, is_yes_or_no, words
from podium.listeners.agent.reasoner import Question
from podium.listeners.evidence import Category, Evidence, Tool

RELATED = 0.15
"""Below this, a measurement is never used."""

FAIR = 0.25
"""Below this, an answer that is inferred from a measurement is called a guess."""

CLEAR = 0.3
"""Below this, a measurement must prove that it bears on the question, or the answer is a guess."""

CERTAIN = 0.48
"""From here up, the question is plainly about the measurement."""

_ASKED = 0.35
_TELLING = 0.2
_MARGIN = 0.1
_NAMED_BONUS = 0.08
_DOUBT = 0.08
"""What a finding loses for being unsure, and again for covering little of the clip."""


class Finding(NamedTuple):
    relevance: float
    tool: str
    evidence: Evidence
    costly: bool


def ranked(question: Question, hearing: Hearing) -> list[Finding]:
    """All that the tools have found, the most relevant first."""
    heard = [(hearing.tools[call.tool], found) for call in hearing.calls for found in call.evidence]
    findings, question = [], _telling(question, hearing)
    for tool, found in heard:
        score = _relevance(question, tool, [found.statement, *found.rivals])
        covered = min(1, (found.end - found.start) / max(hearing.clip.seconds, 0.01))
        score -= _DOUBT * (2 - covered - found.confidence)
        findings.append(Finding(score, tool.name, found, is_costly(tool)))
    return sorted(findings, key=lambda finding: -finding.relevance)


def leading(findings: Sequence[Finding]) -> list[Finding]:
    """Those that are related to the question, and nearly as much as the best."""
    return [f for f in findings if f.relevance >= max(RELATED, findings[0].relevance - _MARGIN)]


def cheap_ones_lead(question: Question, hearing: Hearing, findings: Sequence[Finding]) -> bool:
    """Whether some finding has more to do with the question than any costly tool has."""
    asked, costly = _telling(question, hearing), filter(is_costly, hearing.tools.values())
    rivals = [_relevance(asked, tool, [tool.description]) for tool in costly]
    return any(finding.relevance >= max([RELATED, *rivals]) for finding in findings)


def asks_about(question: Question, heard: Category) -> bool:
    """By the question alone. Choices that take a fact to reach are far from any finding."""
    return bool(similarity([question.text], [*map(heard.sentence, heard.chances)]).max() >= _ASKED)


def is_named(tool: str, question: Question) -> bool:
    """A tool is called after what it measures. "Emotional" names `emotion` too."""
    return any(word.startswith(tool.casefold()) for word in words(question.text))


def is_costly(tool: Tool) -> bool:
    return getattr(tool, "costly", False)


def _telling(question: Question, hearing: Hearing) -> Question:
    """Without choices that only agree or disagree. "It is" and "Nope" are like no finding."""
    said = [text for c in hearing.calls for e in c.evidence for text in (e.statement, *e.rivals)]
    polar = any(map(is_yes_or_no, question.choices))
    if said and len(question.choices) == 2 and not is_open(question.text):
        polar |= similarity(question.choices, said).max(axis=1).mean() < _TELLING
    return Question(question.text, ()) if polar else question


def _relevance(question: Question, tool: Tool, said: Sequence[str]) -> float:
    """By what the tool measures, and by the sentences that it said or could have said."""
    about = similarity([question.text], [tool.description, *said])[0]
    asked = 0.3 * about[0] + 0.7 * about[1:].max()
    # Everyday questions are vague ("What is that?"), and their choices say more.
    if question.choices:
        asked = 0.4 * asked + 0.6 * similarity(question.choices, said).max(axis=1).mean()
    return float(asked + _NAMED_BONUS * is_named(tool.name, question))
