"""Scoring runs and ranking them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from podium.files import InputError, Problems, quote, some
from podium.quizbowl.adjudications import Adjudication
from podium.quizbowl.items import Item, items
from podium.quizbowl.losses import Breakdown, breakdown
from podium.quizbowl.questions import Questions
from podium.quizbowl.referee import Referee, Verdicts
from podium.quizbowl.review import Entry, Review, answer_lines
from podium.quizbowl.rules import DEFAULT_RULES, Rules, lowest_score
from podium.quizbowl.runs import Run
from podium.quizbowl.scorecards import Scorecard, score_bonus, score_tossup
from podium.quizbowl.selection import in_play, within
from podium.ranking import Contender, Standing, standings

COLUMNS = (
    "points",
    "tossup_points",
    "bonus_points",
    "points_per_question",
    "overall",
    "overall_human",
    "raw_accuracy",
    "calibrated_accuracy",
    "bonus_accuracy",
)

UNDEFLATED = "any size"
"""The review's name for the ranking of all systems, which no size class can have."""


@dataclass(frozen=True)
class Results:
    """Every system's scorecard by name, in the order of submission.

    If every run was played on a sample, the results are `sampled`, and `questions` has only those
    of the samples. A run that was played on fewer than `questions` has no rank.
    """

    systems: Mapping[str, Scorecard]
    warnings: tuple[str, ...]
    questions: Questions = field(repr=False)
    rules: Rules = field(repr=False)
    referee: Referee = field(repr=False)
    sampled: bool = False

    @cached_property
    def ranked(self) -> list[Scorecard]:
        return [card for card in self.systems.values() if _covers(card, self.questions)]

    @cached_property
    def unranked(self) -> tuple[Standing, ...]:
        """The other systems, each alone, for its score and interval over its own sample."""
        cards = (card for card in self.systems.values() if not _covers(card, self.questions))
        return tuple(_undeflated([card])[0] for card in cards)

    @property
    def in_order(self) -> list[Scorecard]:
        """Every system, the best first and the unranked last."""
        return [self.systems[each.name] for each in (*self.standings, *self.unranked)]

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """The ranked systems by Overall points (human), undeflated."""
        return _undeflated(self.ranked)

    @cached_property
    def unsandboxed(self) -> tuple[Standing, ...]:
        """The systems that were played without the sandbox, and so are on no class's board."""
        return _undeflated(card for card in self.ranked if card.unsandboxed)

    def board(self, size_class: str) -> tuple[Standing, ...]:
        """The systems that fit a class, by size-adjusted Overall points (human)."""
        return standings(filter(None, (contender(card, size_class) for card in self.ranked)))

    @cached_property
    def review(self) -> Review:
        """The verdicts that a person should look at, and the ranks that they could change."""
        entries = [
            Entry(
                card.name,
                {UNDEFLATED: Fraction(1), **card.deflations}
                if _covers(card, self.questions)
                else {},
                card.guesses(),
                card.penalties_risked,
            )
            for card in self.systems.values()
        ]
        return Review(entries, answer_lines(self.questions), self.rules)

    @cached_property
    def losses(self) -> dict[str, Breakdown]:
        """Where each system's points went, after adjudications."""
        return {name: breakdown(found) for name, found in self._items.items()}

    def item_rows(self) -> Iterator[dict[str, Any]]:
        """A row for each system and tossup or bonus part."""
        for name, found in self._items.items():
            yield from ({"system": name, **item.to_json()} for item in found)

    @cached_property
    def _items(self) -> dict[str, list[Item]]:
        return {c.name: list(items(c, self.questions, self.referee)) for c in self.in_order}

    def to_json(self) -> dict[str, Any]:
        classes = [each.name for each in self.rules.size_classes]
        ranks = {each: {s.name: s.rank for s in self.board(each)} for each in classes}
        systems = []
        for standing in (*self.standings, *self.unranked):
            card = self.systems[standing.name]
            ranked = _covers(card, self.questions)
            systems.append(
                {
                    "name": card.name,
                    "rank": standing.rank if ranked else None,
                    **{column: float(getattr(card, column)) for column in COLUMNS},
                    "points_human": float(card.points_human),
                    "sample": None if ranked and not self.sampled else counts(card),
                    "size_bytes": card.size_bytes,
                    "unsandboxed": card.unsandboxed,
                    "adjusted": {
                        each: _number(card.adjusted(each)) if ranked else None for each in classes
                    },
                    "ranks": {each: ranks[each].get(card.name) for each in classes},
                    "rank_range": self._rank_range(UNDEFLATED, card.name),
                    "rank_ranges": {each: self._rank_range(each, card.name) for each in classes},
                    "interval": list(standing.interval),
                    "close_to_next": standing.close_to_next,
                }
            )
        return {
            "systems": systems,
            "review": {"undecided": self.review.undecided, "settled": self.review.settled},
            **counts(self.questions),
            "verdicts": self.referee.verdicts,
            "rules": self.rules.model_dump(mode="json"),
            "warnings": list(self.warnings),
        }

    def _rank_range(self, board: str, name: str) -> list[int] | None:
        found = self.review.rank_ranges.get(board, {}).get(name)
        return list(found) if found else None


def score(
    questions: Questions,
    runs: Iterable[Run],
    *,
    sizes: Mapping[str, int] | None = None,
    adjudications: Iterable[Adjudication] = (),
    verdicts: Verdicts = "matcher",
    rules: Rules = DEFAULT_RULES,
) -> Results:
    """Score and rank runs. `sizes`, in bytes by run name, overrides what a run's manifest says."""
    runs, sizes = list(runs), sizes or {}
    _check(runs, sizes, verdicts)
    whole = in_play(questions, rules)
    asked = {run.name: within(whole, [run.sample]) for run in runs}
    if empty := [name for name, own in asked.items() if not own.tossups and not own.bonuses]:
        raise InputError(f"none of these questions is in the sample of {some(empty)}")
    questions = within(whole, [run.sample for run in runs])
    referee = Referee(whole, rules, verdicts, adjudications)
    points = {qid: tossup.decision_points(rules) for qid, tossup in questions.tossups.items()}
    cards = {
        run.name: Scorecard(
            run.name,
            sizes.get(run.name, None if run.unsandboxed else run.size_bytes),
            {
                qid: score_tossup(tossup, points[qid], run.tossups.get(qid, ()), referee, rules)
                for qid, tossup in asked[run.name].tossups.items()
            },
            {
                qid: score_bonus(bonus, run.bonuses.get(qid, ()), referee)
                for qid, bonus in asked[run.name].bonuses.items()
            },
            rules,
            run.unsandboxed,
        )
        for run in runs
    }
    warnings = [*_unequal_counts(whole, rules), *questions.warnings]
    for run in runs:
        if not _covers(own := asked[run.name], whole):
            unranked = "" if _covers(own, questions) else ", so it has no rank among these runs"
            warnings.append(
                f"{run.name}: its score is over a sample of {count_text(own)}{unranked}"
            )
        warnings += [*run.warnings, *_missing(run, own)]
    warnings += _warnings(list(cards.values()), referee.adjudications)
    return Results(cards, tuple(warnings), questions, rules, referee, not _covers(questions, whole))


def counts(questions: Questions | Scorecard) -> dict[str, int]:
    return {"tossups": len(questions.tossups), "bonuses": len(questions.bonuses)}


def count_text(questions: Questions | Scorecard) -> str:
    """Such as `20 tossups and 1 bonus`."""
    singular = {"tossups": "1 tossup", "bonuses": "1 bonus"}
    found = counts(questions).items()
    return " and ".join(singular[kind] if n == 1 else f"{n:,} {kind}" for kind, n in found if n)


def _covers(part: Questions | Scorecard, whole: Questions) -> bool:
    return counts(part) == counts(whole)


def contender(card: Scorecard, size_class: str) -> Contender | None:
    """A system as it is ranked in a class, if it fits."""
    if card.adjusted(size_class) is None:
        return None
    return card.totals.contenders(card.name, card.deflations, lowest_score(card.rules))[size_class]


def _undeflated(cards: Iterable[Scorecard]) -> tuple[Standing, ...]:
    return standings(Contender(card.name, card.overall_human, card.resamples) for card in cards)


def _number(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def _check(runs: Sequence[Run], sizes: Mapping[str, int], verdicts: Verdicts) -> None:
    if not runs:
        raise InputError("there is no run to score")
    names = Counter(run.name for run in runs)
    with Problems() as problems:
        for name, count in names.items():
            if count > 1:
                problems.add(f"{count} runs are named {name}")
        for name, size in sizes.items():
            if name not in names:
                problems.add(f"a size is given for {quote(name)}; the runs are {some(names, 30)}")
            elif size < 0:
                problems.add(f"the size of {name} is below zero")
        for run in runs if verdicts == "recorded" else ():
            if unjudged := list(_without_recorded_verdict(run)):
                problems.add(f"{run.name} records no `correct` (0 or 1) for {some(unjudged)}")


def _without_recorded_verdict(run: Run) -> Iterator[str]:
    for qid, outputs in run.tossups.items():
        deciding = [output for output in outputs if output.commit][:1] + list(outputs[-1:])
        if any(output.recorded is None for output in deciding):
            yield qid
    for qid, outputs in run.bonuses.items():
        if any(output.recorded is None for output in outputs):
            yield qid


def _unequal_counts(questions: Questions, rules: Rules) -> Iterator[str]:
    tossups, bonuses = len(questions.tossups), len(questions.bonuses)
    if tossups != bonuses and not rules.tossups_only:
        yield (
            f"a competition needs as many tossups as bonuses; "
            f"these files have {tossups:,} and {bonuses:,}"
        )


def _missing(run: Run, questions: Questions) -> Iterator[str]:
    for kind, played, asked in (
        ("tossups", run.tossups, questions.tossups),
        ("bonuses", run.bonuses, questions.bonuses),
    ):
        if missing := len(asked.keys() - played.keys()):
            yield f"{run.name}: {missing:,} of {len(asked):,} {kind} are missing, and score 0"


def _warnings(cards: Sequence[Scorecard], adjudications: Sequence[Adjudication]) -> Iterator[str]:
    for card in cards:
        commits = (result.commit for result in card.tossups.values() if result.commit)
        if moved := [call.qid for call in commits if call.position != call.output.at]:
            yield f"{card.name}: a commit between decision points moves to the next: {some(moved)}"
        if card.unsandboxed:
            yield f"{card.name}: it was played with --no-sandbox, so it is in no size class"
        elif (largest := card.rules.size_classes[-1]).name not in card.deflations:
            yield f"{card.name}: at {card.size_bytes:,} bytes it is over the {largest.title} cap"
    if adjudications:
        made = {call.case for card in cards for call in card.calls_at_stake()}
        unused = (a for a in adjudications if a.case not in made)
        if idle := [f"{quote(a.guess)} on {a.qid} part {a.part}" for a in unused]:
            yield f"some adjudications match no commit or bonus answer: {some(idle)}"
