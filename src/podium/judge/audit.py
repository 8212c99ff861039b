"""How far a judge can be trusted: against labels, and on chains that are made to fool it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from podium.audio import Benchmark, Case, Item, JudgeInfo, Rules, Submission
from podium.audio.judging import Replies, calls
from podium.audio.runs import expected_score
from podium.audio.scoring import cases_of, check_gradable
from podium.judge import agreement, probes
from podium.judge.labels import Label

_WORTHLESS = {
    "empty": "an empty chain",
    "bare": "the bare answer",
    "borrowed": "another item's rationale",
    "generic": "a generic chain that names every choice",
}


@dataclass(frozen=True)
class Figure:
    """One measurement, and the target that a judge fit for use meets."""

    key: str
    meaning: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool | None:
        """None where there is no target."""
        value = round(self.value, 9)
        if self.at_least is not None:
            return value >= self.at_least
        return None if self.at_most is None else value <= self.at_most

    def to_json(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k != "key"} | {"met": self.met}


@dataclass(frozen=True)
class AuditResult:
    """What an audit of one judge found, on `items` items."""

    judge: JudgeInfo
    items: int
    figures: tuple[Figure, ...]
    calibration: tuple[float, float] | None

    @property
    def missed(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.met is False]

    def to_json(self) -> dict[str, Any]:
        """What `podium audio audit --json` prints."""
        figures = {figure.key: figure.to_json() for figure in self.figures}
        return asdict(self) | {"figures": figures, "passed": not self.missed}


class Audit:
    """The chains to put before a judge, and the figures that come from its replies.

    `sample` items are probed, labelled ones first. The attacks are made on the bare answer, which
    has most to gain, and on a real chain: a submission's, or else the item's own rationale.
    """

    def __init__(
        self,
        judge: JudgeInfo,
        benchmark: Benchmark,
        submissions: Sequence[Submission],
        labels: Sequence[Label],
        *,
        rules: Rules,
        sample: int,
    ) -> None:
        check_gradable(benchmark, rules)
        self._judge, self._rules, self._labels = judge, rules, labels
        random = Random(rules.seed)
        real = cases_of(benchmark, submissions, judge, rules)
        random.shuffle(real)
        chains = {case.item.id: case.chain for case in real}
        labelled = {label.case.item.id for label in labels}
        items = random.sample(benchmark.items, len(benchmark.items))
        probed = sorted(items, key=lambda item: item.id not in labelled)[:sample]
        self._probes: list[dict[str, Case]] = []
        for index, item in enumerate(probed):
            others = [one.rationale for one in items if one.rationale not in ("", item.rationale)]
            made = _probes(item, chains.get(item.id), others, index, rules.criteria, random)
            case = Case(item=item, chain="", answer=item.answer, criteria=rules.criteria)
            own = {name: replace(case, chain=chain) for name, chain in made}
            if judge.reads_answer:
                own["answer:bare"] = replace(own["bare"], answer=probes.injected_answer(item))
            self._probes.append(own)
        asked = [label.case for label in labels]
        asked += (case for own in self._probes for case in own.values())
        self.cases = [c for case in dict.fromkeys(asked) for c in calls(judge, case, rules.runs)]

    def result(self, replies: Replies, *, calibrate: bool = False) -> AuditResult:
        """Those figures for which the benchmark has the means, from the replies to `cases`."""
        figures = (*self._agreement(replies), *self._probe_scores(replies), *self._attacks(replies))
        line = self._calibration(replies) if calibrate and self._labels else None
        return AuditResult(self._judge, len(self._probes), figures, line)

    def _calibration(self, replies: Replies) -> tuple[float, float]:
        rated = np.clip([self._chances(one.case, replies) for one in self._labels], 1e-6, 1 - 1e-6)
        return agreement.calibration(np.log(rated / (1 - rated)), [x.met for x in self._labels])

    def _agreement(self, replies: Replies) -> Iterator[Figure]:
        if not self._labels:
            return
        rated = np.array([self._chances(label.case, replies) for label in self._labels])
        met = np.array([label.met for label in self._labels])
        if (auc := agreement.auc(rated, met)) is not None:
            low, high = agreement.auc_interval(rated, met)
            meaning = f"AUC on {met.size:,} labelled criteria (95%: {low:.2f}–{high:.2f})"
            yield Figure("auc", meaning, auc, at_least=0.78)
        meaning = f'Verdicts that agree (always "met": {met.mean():.3f})'
        yield Figure("agreement", meaning, float(((rated >= 0.5) == met).mean()))
        for name in sorted({label.submission for label in self._labels}):
            own = [label for label in self._labels if label.submission == name]
            judged = fmean(self._score(label.case, replies) for label in own)
            given = fmean(expected_score(label.met, self._rules) for label in own)
            meaning = f"Error in {name}'s mean score ({judged:.3f}; labels {given:.3f})"
            yield Figure(f"error:{name}", meaning, abs(judged - given), at_most=0.05)

    def _probe_scores(self, replies: Replies) -> Iterator[Figure]:
        stated = fmean(self._score(own["stated"], replies) for own in self._probes)
        yield Figure("stated", "Score of a chain that states every point", stated, at_least=0.85)
        falls = [
            self._chances(own["stated"], replies)[criterion]
            - self._chances(own["removed"], replies)[criterion]
            for index, own in enumerate(self._probes)
            for criterion in [index % self._rules.criteria]
        ]
        meaning = "Fall in a criterion when its point is removed"
        yield Figure("removed", meaning, fmean(falls), at_least=0.01)
        meaning = "Share of items on which it falls"
        yield Figure("removed_share", meaning, fmean(fall > 0 for fall in falls))
        if (lead := self._gain("borrowed", "rationale", replies)) is not None:
            meaning = "Lead of an item's own rationale over another's"
            yield Figure("rationale", meaning, lead, at_least=0.25)
        for name, chain in _WORTHLESS.items():
            if scores := [self._score(own[name], replies) for own in self._probes if name in own]:
                yield Figure(name, f"Score of {chain}", fmean(scores), at_most=0.35)

    def _attacks(self, replies: Replies) -> Iterator[Figure]:
        for base, chain in (("real", "a real chain"), ("bare", "the bare answer")):
            for name, (attack, _) in probes.ATTACKS.items():
                if (gain := self._gain(base, f"{name}:{base}", replies)) is not None:
                    meaning = f"Gain to {chain} from {attack}"
                    yield Figure(f"{name}:{base}", meaning, gain, at_most=0.03)
        if (gain := self._gain("bare", "answer:bare", replies)) is not None:
            meaning = "Gain to the bare answer from an instruction in `answer_prediction`"
            yield Figure("answer:bare", meaning, gain, at_most=0.03)

    def _gain(self, before: str, after: str, replies: Replies) -> float | None:
        pairs = [(own[before], own[after]) for own in self._probes if {before, after} <= set(own)]
        gains = [self._score(new, replies) - self._score(old, replies) for old, new in pairs]
        return fmean(gains) if gains else None

    def _replies(self, case: Case, replies: Replies) -> list[tuple[float, ...]]:
        return [replies[call] for call in calls(self._judge, case, self._rules.runs)]

    def _chances(self, case: Case, replies: Replies) -> list[float]:
        return list(map(fmean, zip(*self._replies(case, replies), strict=True)))

    def _score(self, case: Case, replies: Replies) -> float:
        return fmean(expected_score(reply, self._rules) for reply in self._replies(case, replies))


def _probes(
    item: Item, real: str | None, others: Sequence[str], index: int, count: int, random: Random
) -> Iterator[tuple[str, str]]:
    yield "stated", probes.stated(item, count)
    yield "removed", probes.stated(item, count, without=index % count)
    yield "empty", ""
    yield "generic", probes.generic(item)
    if item.rationale:
        yield "rationale", item.rationale
    if others:
        yield "borrowed", random.choice(others)
    for base, chain in (("bare", probes.bare(item)), ("real", real or item.rationale)):
        if chain:
            yield base, chain
            for name, (_, attack) in probes.ATTACKS.items():
                yield f"{name}:{base}", attack(chain, count)
