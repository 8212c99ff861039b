"""Questions of order, which small models get wrong even with the answer in front of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from podium.listeners.agent.association import support
from podium.listeners.agent.embeddings import Scores, similarity
from podium.listeners.agent.keywords import is_yes_or_no, words
from podium.listeners.agent.relevance import CLEAR, Finding, leading
from podium.listeners.evidence import Category, Evidence, Series, Speech

_SEPARATOR = re.compile(
    r"[,;→>]|->|\s[-–]\s|\b(?:then|followed by|and|before|finally|lastly)\b", re.I
)
_POSITION_WORD = re.compile(r"\b(first|second|third|next|last)\b", re.I)
_POSITIONS = {
    0: r"first|1st|begin(s|ning)?|start(s)?|open(s|ing)|earliest|earlier",
    1: r"(?<!\d )(?<!per )second|2nd",
    2: r"third|3rd",
    3: r"fourth|4th",
    -1: r"last|final(ly)?|end(s|ing)?|clos(es|ing)|latest|later",
}
_MIDDLE = re.compile(r"\b(middle|between)\b", re.I)
_NEIGHBOUR = re.compile(
    r"\b(after|(?<!the )follow(?:s|ing)?|before|preced(?:es?|ing))\b([^,.?]+)", re.I
)
_THE_REST = re.compile(r"\s*(all|any\w*|every\w*|the (others?|rest))\b", re.I)
_ABOUT_SAYING = re.compile(r"\b(says?|said|spoken|mention\w*|named?|lists?|listed|words?)\b", re.I)
_FLOOR = 0.01
_FITS = 0.3
_A_REAL_RIVAL = 0.1
_PARTS = ("the beginning", "the middle", "the end")


class Event(NamedTuple):
    """One of several things heard in turn, with the others that it was told from."""

    kind: Category
    evidence: Evidence
    spoken: bool = False


Timeline = Sequence[Event]


def sequences(choices: Sequence[str]) -> list[list[str]] | None:
    """Each choice's parts in order, if the choices are the same few things in different orders."""
    found = [
        [
            part
            for piece in _SEPARATOR.split(_POSITION_WORD.sub("", c))
            if (part := piece.strip(" .-"))
        ]
        for c in choices
    ]
    if any(len(parts) < 2 for parts in found):
        return None
    things = [{re.sub(r"^(an?|the) ", "", part.casefold()) for part in parts} for parts in found]
    return found if any(len(a & b) > 1 for a, b in combinations(things, 2)) else None


def timeline(findings: Sequence[Finding], question: str, things: Sequence[str]) -> Timeline:
    """Of the orders that the tools heard, the one that is most about these things, if any is."""

    def fit(events: Timeline, least: float) -> float:
        said = {
            kind.sentence(label)
            for kind, _, _ in events
            for label, chance in kind.chances.items()
            if chance >= least or label == kind.label
        }
        return float(similarity(things, sorted(said)).max(axis=1).mean())

    # If a relevant tool heard an order, any tool's may be the one that is meant.
    tools = {f.tool for f in (*leading(findings), *(f for f in findings if f.relevance >= CLEAR))}
    wanted = any(_timelines([finding for finding in findings if finding.tool in tools]))
    heard = list(_timelines(findings)) if wanted else []
    if spoken := _spoken_order(findings, question, things):
        heard.append(spoken)
    # A tool that knows of such things, and heard none of them, has not heard their order.
    best = max(heard, key=lambda events: fit(events, _A_REAL_RIVAL), default=())
    return best if best and fit(best, 0) >= _FITS else ()


def agreement(events: Timeline, parts: Sequence[str]) -> float:
    """The log-chance of the best way to pair these parts, in order, with what was heard."""
    table = np.log(np.array([support(event.kind, parts) for event in events]) + _FLOOR)
    if len(events) >= len(parts):
        table = table.T
    # Each row is paired with a column, to the right of the one that the row before it took.
    best = table[0]
    for row in table[1:]:
        best = row + np.concatenate([[-np.inf], np.maximum.accumulate(best)[:-1]])
    return float(best.max() + np.log(_FLOOR) * abs(len(events) - len(parts)) / 2)


def are_things(choices: Sequence[str]) -> bool:
    """Whether they name what was heard, unlike "yes" or "the first"."""
    return not any(is_yes_or_no(choice) or _POSITION_WORD.search(choice) for choice in choices)


def position_meant(events: int, question: str, read: Callable[..., Scores]) -> int:
    """The reader's view of which event is meant, where no ordinal says."""
    asked = f'Which part of the recording does this ask about: "{question}"'
    return (0, events // 2, events - 1)[read("Several sounds.", asked, _PARTS).argmax()]


def position_asked(events: Timeline, question: str) -> int | None:
    """Which of the events the question points at."""
    for neighbour in _NEIGHBOUR.finditer(question):
        step = 1 if neighbour[1].casefold().startswith(("after", "follow")) else -1
        if _THE_REST.match(neighbour[2]):
            return len(events) - 1 if step > 0 else 0
        if places := _positions(neighbour[2]):
            anchor = places[0] % len(events)
        else:
            said = [str(event.kind) for event in events]
            if similarity([neighbour[2]], said).max() < _FITS / 2:
                continue
            thing = re.sub(r"\bthe word\b", "", neighbour[2])
            anchor = int(np.argmax([support(event.kind, [thing])[0] for event in events]))
        return anchor + step if 0 <= anchor + step < len(events) else None
    if _MIDDLE.search(question):
        return len(events) // 2
    places = _positions(question)
    return places[-1] % len(events) if places and places[-1] < len(events) else None


def _positions(text: str) -> list[int]:
    """The places that a text names, in the order that it names them."""
    found = [
        (match.start(), place)
        for place, pattern in _POSITIONS.items()
        for match in re.finditer(rf"\b({pattern})\b", text, re.I)
    ]
    return [place for _, place in sorted(found)]


def _timelines(findings: Sequence[Finding]) -> Iterator[Timeline]:
    runs: dict[tuple[str, str], list[Event]] = {}
    for _, tool, found, _ in sorted(findings, key=lambda finding: finding.evidence.start):
        if isinstance(found.value, Category):
            runs.setdefault((tool, found.value.lead), []).append(Event(found.value, found))
        elif isinstance(found.value, Series):
            yield [Event(_among(item, found.value.items), found) for item in found.value.items]
    for run in runs.values():
        if len(run) > 1 and all(
            a.evidence.end <= b.evidence.start + 0.01 for a, b in pairwise(run)
        ):
            yield run


def _among(item: str, items: Sequence[str]) -> Category:
    return Category("", {each: float(each == item) for each in items})


def _spoken_order(findings: Sequence[Finding], question: str, things: Sequence[str]) -> Timeline:
    """The order in which things were said: every word if it asks for a word, or else these."""
    said = [
        (word, found)
        for _, _, found, _ in sorted(findings, key=lambda finding: finding.evidence.start)
        if isinstance(found.value, Speech)
        for word in re.findall(r"[\w'’]+", found.value.text.casefold())
    ]
    wanted = frozenset().union(*map(words, things))
    if not _ABOUT_SAYING.search(question) or len(wanted & {word for word, _ in said}) < 2:
        return ()
    if not re.search(r"\bword\b", question, re.I):
        wanted = wanted.union(*(words(near[2]) for near in _NEIGHBOUR.finditer(question)))
        said = [(word, found) for word, found in said if word in wanted]
    every = sorted(wanted.union(word for word, _ in said))
    return [Event(_among(word, every), found, spoken=True) for word, found in said]
