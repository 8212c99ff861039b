"""The reasoner that runs on a laptop: two small language models, and arithmetic.

Every cheap tool is run, and the findings are ranked by relevance. Each way of weighing them is
tried in turn, the most exact first, and passes if the question is not of its kind.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax

from podium.listeners.agent import association, keywords, ordering, quantities
from podium.listeners.agent.calls import Hearing
from podium.listeners.agent.chain import quoted
from podium.listeners.agent.embeddings import Scores
from podium.listeners.agent.readers import Reader
from podium.listeners.agent.reasoner import Question, Verdict
from podium.listeners.agent.relevance import (
    CERTAIN,
    CLEAR,
    FAIR,
    RELATED,
    Finding,
    asks_about,
    cheap_ones_lead,
    is_costly,
    is_named,
    leading,
    ranked,
)
from podium.listeners.evidence import Category, Evidence, Quantity, Series, Speech
from podium.listeners.tools.classifiers import NO_SOURCE

_FLOOR = 0.005
_SOME_SUPPORT = 0.1
_READER_WEIGHT = 0.6
_STATED_BONUS = 2.0
_FEW_LABELS = 4
_AFFINITY_WEIGHT = 0.5
_ROUNDS = 10
_AS_RELEVANT = 0.03
_SOME_SWAY = 0.15
_MUCH_SWAY = 0.4
_MOST_WORDS = 200
_MOST_FINDINGS = 3
_UNSAID = "It does not say"


class LocalReasoner:
    def __init__(self, reader: Reader) -> None:
        self._read = lru_cache(4_096)(reader.scores)

    def reason(self, question: Question, hearing: Hearing) -> Verdict:
        costly = [name for name, tool in hearing.tools.items() if is_costly(tool)]
        for name in hearing.tools:
            if name not in costly:
                hearing.call(name)
        findings = ranked(question, hearing)
        if cheap_ones_lead(question, hearing, findings):
            verdict = self._by_value(question, findings, alone=not costly)
            if verdict and verdict.settled:
                return verdict
        for name in costly:
            hearing.call(name, ask=f"{question.text} ({' / '.join(question.choices)})")
        findings = ranked(question, hearing)
        alone = not any(finding.costly for finding in findings)
        if (verdict := self._by_value(question, findings, alone)) and (verdict.settled or alone):
            return verdict
        return self._by_reading(question, findings)

    def _by_value(
        self, question: Question, findings: Sequence[Finding], alone: bool
    ) -> Verdict | None:
        """`alone` says that there are no words to read, nor any other costly finding."""
        return (
            self._by_order(question, findings)
            or self._by_number(question, findings)
            or self._by_category(question, findings, alone)
        )

    def _by_order(self, question: Question, findings: Sequence[Finding]) -> Verdict | None:
        orders, negated = ordering.sequences(question.choices), keywords.negated(question.text)
        things = sorted(set().union(*orders)) if orders else question.choices
        if not (events := ordering.timeline(findings, question.text, things)):
            return None
        evidence = [event.evidence for event in events]
        if orders:
            scores = np.array([ordering.agreement(events, parts) for parts in orders])
            step = f"Taken in turn, the {len(events)} things heard agree best with the order {{}}."
            return _verdict(question, -scores if negated else scores, evidence, step)
        if negated or not ordering.are_things(question.choices):
            return None
        table = np.array([association.support(event.kind, question.choices) for event in events])
        place = ordering.position_asked(events, question.text)
        # Where several choices were heard, only their order can tell them apart.
        if place is None and (table.max(axis=0) > 0.5).sum() > 1 and not events[0].spoken:
            place = ordering.position_meant(len(events), question.text, self._read)
        if place is None:
            return None
        step = f"The question points at number {place + 1} of the {len(events)} things heard."
        scores = np.log(table[place] + _FLOOR)
        return _verdict(question, scores, [evidence[place]], f"{step} It matches {{}} best.")

    def _by_number(self, question: Question, findings: Sequence[Finding]) -> Verdict | None:
        """The reader says which measurement is asked for, if any is. The nearest choice wins."""
        if not (covered := quantities.ranges(question.choices)):
            return None
        offered = quantities.offered(question, covered, findings)[:_MOST_FINDINGS]
        fits = [
            self._read(str(quantity), question.text, (f"{quantity.amount:g}", _UNSAID))[0]
            for quantity, _ in offered
        ]
        if max(fits, default=-np.inf) < np.log(0.5):
            return None
        quantity, found = offered[np.argmax(fits)]
        scores = np.log(quantities.nearness(quantity.amount, covered))
        step = (
            f"The figure that the question asks for is {quantity.amount:g}, which fits {{}} best."
        )
        return _verdict(question, scores, [found], step)

    def _by_category(
        self, question: Question, findings: Sequence[Finding], alone: bool
    ) -> Verdict | None:
        """The question is about which of its labels a tool heard."""
        near = [f for f in leading(findings) if not isinstance(f.evidence.value, Quantity | Series)]
        labelled = [f for f in near if f.evidence.rivals]
        if not near or near[0].tool not in {f.tool for f in labelled}:
            return None
        unsettled = None
        for finding in labelled[:_MOST_FINDINGS]:
            if unsettled and finding.relevance < near[0].relevance - _AS_RELEVANT:
                break
            if (verdict := self._by_labels(question, finding, findings, alone)) and verdict.settled:
                return verdict
            unsettled = unsettled or verdict
        return unsettled

    def _by_labels(
        self, question: Question, best: Finding, findings: Sequence[Finding], alone: bool
    ) -> Verdict | None:
        own = {
            found: found.value
            for _, tool, found, _ in findings
            if tool == best.tool and isinstance(found.value, Category)
            if found == best.evidence or found.statement in best.evidence.rivals
        }
        heard, negated = own[best.evidence], keywords.negated(question.text)
        table = np.array([association.support(each, question.choices) for each in own.values()])
        support, named = table.max(axis=0), association.are_all_labels(heard, question.choices)
        hints = np.log(support + (1e-6 if named and not negated else _FLOOR)) * (1 - 2 * negated)
        certain = best.relevance >= CERTAIN or is_named(best.tool, question)
        clear, numeric = certain or best.relevance >= CLEAR, quantities.ranges(question.choices)
        if named and (negated or support.max() >= _SOME_SUPPORT):
            scores, settled = hints, True
        elif _stated(question, findings).any():
            return None
        elif named:
            scores, settled = hints, False
        elif len(heard.chances) <= _FEW_LABELS:
            if numeric and not certain:
                return None
            scores, sway = self._contrasted(question, heard)
            if not certain and sway < (_SOME_SWAY if clear else _MUCH_SWAY):
                return None
            settled = certain or (sway >= _MUCH_SWAY and best.relevance >= FAIR)
        elif not (certain or asks_about(question, heard) or (clear and not numeric)):
            return None
        else:
            scores = _READER_WEIGHT * self._read(_text(list(own)), question.text, question.choices)
            settled = not numeric and heard.label not in NO_SOURCE
            if not any(map(keywords.is_yes_or_no, question.choices)):
                # Less than by name, since a choice may belong with several labels at once.
                scores, settled = scores + hints, settled and support.max() >= _SOME_SUPPORT / 5
        # A voice's traits share the speaker with every question about what is said.
        settled = settled and (named or certain or alone)
        return _inferred(question, scores, [list(own)[table.max(axis=1).argmax()]], settled)

    def _contrasted(self, question: Question, heard: Category) -> tuple[Scores, float]:
        """Read the question with each label in turn, and see which choice the true one helps.

        A reader leans towards yes, or to a likely answer, whatever it is told. That cancels when
        the table is scaled until every choice is as likely as any other over all the labels.
        The second result is how far the labels sway it: not at all, if they are beside the point.
        """
        said = [heard.sentence(label) for label in heard.chances]
        table = np.array([self._read(each, question.text, question.choices) for each in said])
        sway = float(np.ptp(np.exp(table), axis=0).max())
        if ordering.are_things(question.choices):
            table = table + _AFFINITY_WEIGHT * association.affinity(heard, question.choices).T
        for _ in range(_ROUNDS):
            table = log_softmax(table - logsumexp(table, axis=0), axis=1)
        return logsumexp(table, axis=0, b=np.array([*heard.chances.values()])[:, None]), sway

    def _by_reading(self, question: Question, findings: Sequence[Finding]) -> Verdict:
        """The reader is shown the words and what else is related, which may be nothing."""
        read = _excerpt(question, findings)
        evidence = [finding.evidence for finding in read]
        scores = _READER_WEIGHT * self._read(_text(evidence), question.text, question.choices)
        if not read:
            return Verdict(dict(zip(question.choices, softmax(scores).tolist(), strict=True)))
        stated = _stated(question, read)
        # Of "I don't like tea", "What doesn't he like?" wants the very thing that is said.
        if not keywords.negated(question.text):
            scores += _STATED_BONUS * stated
        elif not keywords.denies(_text(evidence)):
            scores -= _STATED_BONUS * stated
        # The reader picks a choice whatever it reads, even if nothing there is about any.
        settled = stated.any() or (
            read[0].relevance >= (RELATED if read[0].costly else CLEAR)
            and not quantities.ranges(question.choices)
        )
        return _inferred(question, scores, evidence, bool(settled))


def _excerpt(question: Question, findings: Sequence[Finding]) -> list[Finding]:
    """What the reader has time for. A number that no tool measures is not read from another."""
    numeric = quantities.ranges(question.choices)
    measured = (
        [] if numeric else [f for f in leading(findings) if f.relevance >= CLEAR][:_MOST_FINDINGS]
    )
    read, room = [], _MOST_WORDS
    for finding in findings:
        told = finding.costly and isinstance(finding.evidence.value, Speech | None)
        if room > 0 and (told or finding in measured):
            read.append(finding)
            room -= len(finding.evidence.statement.split())
    return read


def _stated(question: Question, findings: Sequence[Finding]) -> Scores:
    """For each choice, 1 if the words or a related remark hold it."""
    said = [
        quantities.in_digits(found.value.text if found.value else found.statement)
        for score, _, found, costly in findings
        if isinstance(found.value, Speech | None) and (costly or score >= CLEAR)
    ]
    choices = map(quantities.in_digits, question.choices)
    held = [any(keywords.mentions(choice, text) for text in said) for choice in choices]
    return np.array(
        [0] * len(held) if any(map(keywords.is_yes_or_no, question.choices)) else held, float
    )


def _text(read: Sequence[Evidence]) -> str:
    """The reader sees no times, so it is told things in the order in which they were heard."""
    return " ".join(e.statement for e in sorted(read, key=lambda e: e.start)) or "Nothing."


def _inferred(question: Question, scores: Scores, read: Sequence[Evidence], sure: bool) -> Verdict:
    said = quoted(read[0].statement).replace("{}", "{ }")
    step = f"What bears most on the question is {said} Given that, {{}} fits best."
    doubt = f"No finding clearly answers the question. The nearest is {said}"
    return replace(_verdict(question, scores, read, step if sure else doubt), settled=bool(sure))


def _verdict(
    question: Question, scores: Scores, evidence: Sequence[Evidence], step: str
) -> Verdict:
    """`step` has a `{}` where the winning choice goes."""
    chances = dict(zip(question.choices, softmax(scores).tolist(), strict=True))
    winner = quoted(max(chances, key=chances.__getitem__))
    return Verdict(chances, tuple(evidence), (step.replace("{}", winner),))
