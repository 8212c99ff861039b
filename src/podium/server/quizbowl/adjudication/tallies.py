"""Changing scores by just what a decision moves. No run is read, and no guess is matched again."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

import numpy as np

from podium.quizbowl import Rules, Verdict, review
from podium.quizbowl.adjudications import AdjudicationIndex, Case
from podium.quizbowl.rules import deflations, lowest_score
from podium.quizbowl.scorecards import Scorecard
from podium.quizbowl.selection import in_play
from podium.quizbowl.totals import MILLION, Draws, Totals
from podium.server.competitions.kinds import Board, Outcome, Submitted
from podium.server.competitions.models import Phase
from podium.server.leaderboards import scores
from podium.server.quizbowl.adjudication.decisions import (
    as_adjudication,
    case_key,
    standing_decisions,
)
from podium.server.quizbowl.adjudication.models import ScoredGuess, Tally
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key
from podium.server.services.bulk import batches, update_rows

UNDEFLATED = Board("_undeflated", "the divisions' ranking", "Score")
"""Where every class has a cap, no leaderboard has the undeflated score. No class has this name."""

_STORED = "<i8"


def outcome_of(totals: Totals, columns: Mapping[str, Any], rules: Rules) -> Outcome:
    """A submission's places, and its columns with those that decisions change."""
    boards = totals.contenders("", *_terms(columns["size_bytes"], rules))
    return Outcome(boards, {**columns, "overall_human": totals.overall})


def shares_of(size_bytes: int | None, rules: Rules) -> dict[str, Fraction]:
    """The share of its score that an entry keeps on each of its boards."""
    capped = rules.size_classes[-1].cap
    return deflations(size_bytes, rules) | ({UNDEFLATED.slug: Fraction(1)} if capped else {})


def save_tally(phase: Phase, submission: Submitted, outcome: Outcome) -> None:
    card: Scorecard = outcome.details
    Tally.objects.create(
        submission_id=submission.pk,
        columns=outcome.json_columns,
        earned=card.totals.earned.astype(_STORED).tobytes(),
    )
    guesses = [each for each in card.guesses() if each.guess.strip()]
    ScoredGuess.objects.bulk_create(
        ScoredGuess(
            submission_id=submission.pk,
            phase_id=phase.pk,
            case=case_key(Case.of(each.qid, each.part, each.guess)),
            track_record=record,
            **each._asdict(),
        )
        for each, record in zip(guesses, review.track_records(guesses), strict=True)
    )


def apply_decisions(phase: Phase, cases: Collection[str]) -> None:
    """Bring the verdicts on some cases into line with the log, and the scores with them."""
    if scores.change_matcher(phase):
        return  # After an upgrade, the rescore applies the whole log.
    rules = Settings.of(phase.edition).scoring
    draws = _draws(phase.edition.key, rules)
    counts, swings = cache(draws.counts), _overrule(phase, cases)
    for batch in batches(swings):
        outcomes, sums = {}, []
        tallies = Tally.objects.filter(pk__in=batch).values_list("pk", "columns", "earned")
        for submission, columns, stored in tallies:
            earned = np.frombuffer(stored, _STORED)
            for qid, part, millionths in swings[submission]:
                earned = earned + millionths * counts(qid, part)
            sums.append((earned.astype(_STORED).tobytes(), submission))
            outcomes[submission] = outcome_of(Totals(earned, draws.possible), columns, rules)
        update_rows(Tally, ["earned"], ["submission"], sums)
        scores.revise(phase, outcomes)


def _overrule(phase: Phase, cases: Collection[str]) -> dict[UUID, list[tuple[str, int, int]]]:
    """Set the guesses' verdicts. By submission, give each question and what is gained on it."""
    swings, changed = defaultdict(list), defaultdict(list)
    for batch in batches(cases):
        lines = standing_decisions(phase).filter(case__in=batch)
        decided = {line.case: (line.qid, line.part, line.guess) for line in lines}
        find = cache(AdjudicationIndex(map(as_adjudication, lines)).find)
        guesses = ScoredGuess.objects.filter(phase=phase, case__in=batch).values_list(
            *("pk", "submission", "points", "verdict", "matcher_verdict"),
            *("qid", "part", "case", "position"),
        )
        for pk, submission, points, before, matcher, qid, part, case, position in guesses:
            decision = find(*decided[case], position) if case in decided else None
            verdict = decision.verdict.value if decision else matcher
            changed[verdict, decision is not None].append(pk)
            if gain := points * ((verdict == Verdict.ACCEPT) - (before == Verdict.ACCEPT)):
                swings[submission].append((qid, part, round(gain * MILLION)))
    for (verdict, adjudicated), keys in changed.items():
        for ids in batches(keys):
            ScoredGuess.objects.filter(pk__in=ids).update(verdict=verdict, adjudicated=adjudicated)
    return swings


@lru_cache(maxsize=4_096)
def _terms(size_bytes: int | None, rules: Rules) -> tuple[Mapping[str, Fraction], Fraction]:
    return shares_of(size_bytes, rules), lowest_score(rules)


@lru_cache(maxsize=8)
def _draws(key: str, rules: Rules) -> Draws:
    questions = in_play(read_key(key), rules)
    parts = {qid: len(bonus.parts) for qid, bonus in questions.bonuses.items()}
    return Draws(questions.tossups, parts, rules)
