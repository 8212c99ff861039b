"""The reasoner that runs on a laptop: two small language models, and arithmetic.

Each way of weighing is tried in turn, the most exact first, and passes if the question is not of
its kind. Only the last two call the reader, which takes most of the time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from podium.listeners.agent import association, keywords, ordering, planning, quantities
from podium.listeners.agent.chain import quoted
from podium.listeners.agent.embeddings import Scores, similarity
from podium.listeners.agent.readers import Reader
from podium.listeners.agent.reasoner import Question, ToolCall, Verdict
from podium.listeners.evidence import Evidence, Tool

_FLOOR = 0.005
_SOME_SUPPORT = 0.1
_RELATED = 0.25
_READER_WEIGHT = 0.6
_STATED_BONUS = 2.0
_WORDS_OF_THE_BEST_TOOL = 160
_WORDS_OF_ANOTHER = 60
_MEASUREMENTS_OFFERED = 6


class LocalReasoner:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def plan(self, question: Question, tools: Sequence[Tool]) -> Sequence[Mapping[str, float]]:
        return planning.rounds(planning.tool_scores(question, tools))

    def weigh(self, question: Question, calls: Sequence[ToolCall]) -> Verdict:
        calls = sorted((call for call in calls if call.evidence), key=lambda c: -c.relevance)
        return (
            _by_sequence(question, calls)
            or _by_position(question, calls)
            or _by_name(question, calls)
            or _by_number(self._reader, question, calls)
            or _by_reading(self._reader, question, calls)
        )


def _by_sequence(question: Question, calls: Sequence[ToolCall]) -> Verdict | None:
    orders = ordering.sequences(question.choices)
    if not orders:
        return None
    events = ordering.timeline(calls, question.text, sorted(set().union(*orders)))
    if not events:
        return None
    scores = np.array([ordering.agreement(events, parts) for parts in orders])
    step = f"Taken in turn, the {len(events)} things heard agree best with the order {{}}."
    return _verdict(question, -scores if keywords.negated(question.text) else scores, events, step)


def _by_position(question: Question, calls: Sequence[ToolCall]) -> Verdict | None:
    if not ordering.asks_for_a_position(question) or keywords.negated(question.text):
        return None
    events = ordering.timeline(calls, question.text, question.choices)
    place = ordering.position_asked(events, question.text) if events else None
    if place is None or any(map(keywords.is_yes_or_no, question.choices)):
        return None
    event = events[place]
    scores = np.log(association.support(event, question.choices) + _FLOOR)
    step = f"The question points at number {place + 1} of the {len(events)} things heard."
    return _verdict(question, scores, [event], f"{step} It matches {{}} best.")


def _by_name(question: Question, calls: Sequence[ToolCall]) -> Verdict | None:
    """The choices are the very things that a tool tells apart, so its chances are theirs."""
    for call in calls:
        own = [e for e in call.evidence if association.are_all_classes(e, question.choices)]
        if not own:
            continue
        chances, evidence = _support(question, own)
        if _stated(question, calls).max() > _override_threshold(call, chances):
            return None
        if keywords.negated(question.text):
            step = "The question asks for what is not there, and {} was heard least."
            return _verdict(question, -np.log(chances + _FLOOR), own, step)
        step = f"The {call.tool} tool tells these choices apart, and it favours {{}}."
        verdict = _verdict(question, np.log(chances + 1e-6), [evidence], step)
        return replace(verdict, settled=bool(chances.max() >= _SOME_SUPPORT))
    return None


def _by_number(reader: Reader, question: Question, calls: Sequence[ToolCall]) -> Verdict | None:
    covered = quantities.ranges(question.choices)
    if not covered:
        return None
    read = _excerpt(question, calls)
    offered: dict[str, tuple[float, Evidence]] = {}
    for found in sorted(read, key=lambda each: -_relevance(question, calls, each)):
        for value, phrase in quantities.measurements(found.statement):
            offered.setdefault(phrase, (value, found))
    asked = " ".join((question.text, *question.choices))
    phrases = [p for p in offered if quantities.could_answer(p, asked)][:_MEASUREMENTS_OFFERED]
    if not phrases:
        return None
    scores = np.array([10 * _relevance(question, calls, offered[p][1]) for p in phrases])
    if len(phrases) > 1:
        scores += reader.scores(_text(read), question.text, phrases)
    # A number far from every choice is likely the answer to some other question.
    scores -= [2 * quantities.relative_distance(offered[p][0], covered) for p in phrases]
    value, found = offered[phrases[scores.argmax()]]
    step = f"The figure that the question asks for is {value:g}, which fits {{}} best."
    return _verdict(question, np.log(quantities.nearness(value, covered)), [found], step)


def _by_reading(reader: Reader, question: Question, calls: Sequence[ToolCall]) -> Verdict:
    read = _excerpt(question, calls)
    scores = _READER_WEIGHT * reader.scores(_text(read), question.text, question.choices)
    evidence = max(read, key=lambda found: _relevance(question, calls, found))
    settled = True
    if not any(map(keywords.is_yes_or_no, question.choices)):
        stated = _stated(question, calls)
        # The reader picks a choice whatever it reads, even if nothing there is about any.
        related = similarity(question.choices, [e.statement for e in read])
        settled = bool(stated.any() or related.max() >= _RELATED)
        hints = _STATED_BONUS * stated / max(stated.max(), _FLOOR)
        # Of "I don't like tea", "What doesn't he like?" wants the very thing that is said.
        if keywords.negated(question.text) and keywords.denies(_text(read)):
            hints *= 0
        near = (call for call in calls if call.relevance >= calls[0].relevance / 2)
        if call := next((c for c in near if any(e.rivals for e in c.evidence)), None):
            chances, best = _support(question, [e for e in call.evidence if e.rivals])
            if stated.max() <= _override_threshold(call, chances):
                hints, evidence = np.log(chances + _FLOOR), best
                # Less than by name, since a choice may belong with several classes at once.
                settled = bool(chances.max() >= _SOME_SUPPORT / 5)
        scores += -hints if keywords.negated(question.text) else hints
    finding = quoted(evidence.statement).replace("{}", "{ }")
    step = f"What bears most on the question is {finding} Given that, {{}} scores highest."
    return replace(_verdict(question, scores, [evidence], step), settled=settled)


def _support(question: Question, heard: Sequence[Evidence]) -> tuple[Scores, Evidence]:
    """Each choice's best support from any of these findings, and the one that gave most."""
    table = np.array([association.support(e, question.choices) for e in heard])
    return table.max(axis=0), heard[table.max(axis=1).argmax()]


def _stated(question: Question, calls: Sequence[ToolCall]) -> Scores:
    """For each choice, the relevance of the best tool that says it in so many words."""
    said = [(c.relevance, e.statement) for c in calls for e in c.evidence if not e.rivals]
    weights = ([w for w, text in said if keywords.mentions(c, text)] for c in question.choices)
    return np.array([max(own, default=0.0) for own in weights])


def _relevance(question: Question, calls: Sequence[ToolCall], found: Evidence) -> float:
    """How much a finding has to do with the question, by its words and by its tool."""
    relevance = next(call.relevance for call in calls if found in call.evidence)
    asked = f"{question.text} {', '.join(question.choices)}"
    return float(similarity([asked], [found.statement])[0, 0] + 0.2 * relevance)


def _excerpt(question: Question, calls: Sequence[ToolCall]) -> list[Evidence]:
    """What the reader has time for: of each tool, the findings that bear most, in order."""
    read: list[Evidence] = []
    for call in calls:
        long = call is calls[0] or call.tool == planning.GENERAL_TOOLS[0]
        room = _WORDS_OF_THE_BEST_TOOL if long else _WORDS_OF_ANOTHER
        kept = []
        for found in sorted(call.evidence, key=lambda e: -_relevance(question, [call], e)):
            if room > 0:
                kept.append(found)
                room -= len(found.statement.split())
        read += (found for found in call.evidence if found in kept)
    return read


def _override_threshold(call: ToolCall, chances: Scores) -> float:
    """The relevance above which a tool that states a choice outright counts for more than this."""
    return 0.4 * call.relevance if chances.max() >= _SOME_SUPPORT else 0.0


def _text(read: Sequence[Evidence]) -> str:
    """The reader sees no times, so a classifier's findings in a row say which came first."""
    said = [found.statement for found in read]
    for place, (found, following) in enumerate(pairwise(read), 1):
        if found.rivals and following.statement in found.rivals and found.end <= following.start:
            said[place] = f"Then: {said[place]}"
    return " ".join(said)


def _verdict(
    question: Question, scores: Scores, evidence: Sequence[Evidence], step: str
) -> Verdict:
    """`step` has a `{}` where the winning choice goes."""
    chances = dict(zip(question.choices, softmax(scores).tolist(), strict=True))
    winner = quoted(max(chances, key=chances.__getitem__))
    return Verdict(chances, tuple(evidence), (step.replace("{}", winner),))
