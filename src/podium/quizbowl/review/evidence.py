"""Which verdicts may be wrong, why, and how likely that is.

The estimate is a product of odds. Its factors are round numbers, since it only has to put the rows
in order: it never changes a score.
"""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.review.resemblance import KnownAnswers, answers_in, has_aside, plain_form
from podium.quizbowl.review.table import Bools, Floats, GuessTable, Ints, factorize

# The odds of a wrong verdict when nothing speaks against it. A matcher more often misses another
# name for an answer than it accepts a wrong one.
_REJECTED_ODDS = 1 / 500
_ACCEPTED_ODDS = 1 / 1000

# What a piece of evidence multiplies the odds by.
_STRONG = 10.0
_VERY_STRONG = 100.0
_HOLDS_THE_ANSWER = 500.0
"""It brings the rejected guess of a middling system to even odds."""

_ABANDONED = 1 / 10
"""What a commit counts for when the system itself went on to another answer."""

# From where a piece of evidence is, alone, a reason to look.
_RESEMBLES = 1 / 2
_COVERED = 3 / 4
_CONFIDENT = 1 / 2
_STRONG_RECORD = 1 / 2
"""As odds: right one time in three."""


class Evidence(StrEnum):
    """A reason to look at a verdict, in the words that the reviewer reads."""

    BLANK_LINE = "The answer line is blank."
    PROMPT = "The matcher would prompt."
    CLOSE_CALL = "The matcher found it a close call."
    VARIANT_ACCEPTED = "Nearly the same guess was accepted."
    VARIANT_REJECTED = "A person rejected nearly the same guess."
    RESEMBLES_ANSWER = "It resembles the answer line or an accepted guess."
    UNLIKE_ANSWER = "It was accepted, but much of it is not in the answer line."
    SYSTEMS_AGREE = "Several strong systems gave it."
    NOBODY_RIGHT = "No system got this question right."
    CONFIDENT_LAST_GUESS = "It is the confident last guess of a system that is often right."


class Assessment(NamedTuple):
    """Arrays with an item for each case of a table. A case `is_open` if a person should see it."""

    is_open: Bools
    evidence: Mapping[Evidence, Bools]
    chance_wrong: Floats


def assess(
    table: GuessTable, records: Floats, lines: Mapping[tuple[str, int], str], longest: int
) -> Assessment:
    """A case is open if it is undecided, points hang on it, and there is evidence against it.

    But for the guesses' track `records`, all the evidence on a case lies in its own question.
    """
    # No answer, and one that is too long, are wrong by the rules: there is nothing to decide.
    answered = (table.length > 0) & (table.length <= longest)
    stakes = table.at_stake & answered
    # Verdicts on one guess can differ by position. Then the rejection is the one to question.
    rejected = _any(table.case, stakes & ~table.accepted)
    accepted = _any(table.case, stakes) & ~rejected
    prompted = _any(table.case, stakes & table.prompted)
    close = _any(table.case, stakes & table.doubtful)
    peers = _Peers(table, records, answered)
    blank, likeness = _compare_with_answers(table, lines, rejected, accepted)
    unanswered = rejected & ~_any(table.question[table.case], table.accepted)[table.question]

    evidence = {
        Evidence.BLANK_LINE: blank,
        Evidence.PROMPT: prompted,
        Evidence.CLOSE_CALL: close & ~prompted & ~blank,
        Evidence.VARIANT_ACCEPTED: rejected & peers.accepted,
        Evidence.VARIANT_REJECTED: accepted & peers.overruled,
        Evidence.RESEMBLES_ANSWER: rejected & ~peers.accepted & (likeness >= _RESEMBLES),
        Evidence.UNLIKE_ANSWER: accepted & (likeness < _COVERED),
        Evidence.SYSTEMS_AGREE: rejected & (peers.strong_teams > 1),
        Evidence.NOBODY_RIGHT: unanswered & ~blank,
        Evidence.CONFIDENT_LAST_GUESS: rejected & peers.confident,
    }

    against_rejection = (
        _REJECTED_ODDS
        * peers.support
        # Squared, since half a resemblance is mostly one shared word such as "battle".
        * _HOLDS_THE_ANSWER ** (likeness**2)
        # Rival guesses cannot all be the missing answer, so they share that evidence.
        * (1 + unanswered * peers.share * np.where(blank, _VERY_STRONG, _STRONG))
        / _STRONG**peers.overruled
    )
    against_acceptance = (
        _ACCEPTED_ODDS
        * _VERY_STRONG ** (1 - likeness)
        * _VERY_STRONG**peers.overruled
        # Support counts for less here: a wrong answer that is this near fools strong systems too.
        / np.sqrt(peers.support)
    )
    odds = np.where(rejected, against_rejection, against_acceptance)
    odds *= _STRONG ** (blank | prompted | close)
    is_open = (rejected | accepted) & np.any(list(evidence.values()), axis=0)
    return Assessment(is_open, evidence, odds / (1 + odds))


class _Peers:
    """For each case, what the systems did that gave it or a variant with the same plain form."""

    def __init__(self, table: GuessTable, record: Floats, answered: Bools) -> None:
        sensible = _any(table.case, answered).tolist()
        form_of_case, _ = factorize(
            (qid, part, plain_form(guess) if keep else None)
            for (qid, part, guess), keep in zip(table.cases, sensible, strict=True)
        )
        form = form_of_case[table.case]
        strong = (record >= _STRONG_RECORD) & ~table.adjudicated
        sure = table.last & ~(table.confidence < _CONFIDENT)
        # A sum and not a product, because systems built on one model make the same mistakes.
        support = _sum_over_teams(form, table.team, record * np.where(table.last, 1, _ABANDONED))
        question = np.zeros(len(support), dtype=np.int64)
        question[form_of_case] = table.question
        overruled = _any(table.case, table.adjudicated & ~table.accepted)
        # "A (B)" may have been rejected for its B, which says nothing against A.
        for case in np.flatnonzero(overruled).tolist():
            overruled[case] = not has_aside(table.cases[case].guess)

        self.support: Floats = support[form_of_case]
        self.share: Floats = self.support / np.bincount(question, support)[table.question]
        self.strong_teams: Floats = _sum_over_teams(form, table.team, strong)[form_of_case]
        self.confident: Bools = _any(form, strong & sure)[form_of_case]
        self.accepted: Bools = _any(form, table.accepted)[form_of_case]
        self.overruled: Bools = _any(form_of_case, overruled)[form_of_case]


def records_of(table: GuessTable) -> Floats:
    """For each guess, the odds that its entry's other guesses of that kind are right.

    Tossups and bonuses are kinds apart, and so are an entry's more and less confident halves. So
    confidence counts only as far as this entry's has proved to mean something.
    """
    tossup = np.array([case.part == TOSSUP for case in table.cases], dtype=bool)[table.case]
    task, confidence = 2 * table.entry + tossup, np.nan_to_num(table.confidence)
    sizes = np.bincount(task)
    middle = (sizes.cumsum() - sizes + sizes // 2)[task]
    kind = 2 * task + (confidence >= confidence[np.lexsort((confidence, task))][middle])
    # The guess itself is left out, and one is added to each side.
    right, wrong = (np.bincount(kind, x)[kind] - x + 1 for x in (table.accepted, ~table.accepted))
    return np.asarray(right / wrong, dtype=np.float64)


def _compare_with_answers(
    table: GuessTable, lines: Mapping[tuple[str, int], str], rejected: Bools, accepted: Bools
) -> tuple[Bools, Floats]:
    """For each case: whether its answer line is blank, and how like the answer it is."""
    listed = [KnownAnswers(answers_in(lines[question])) for question in table.questions]
    question, likeness = table.question.tolist(), np.zeros(len(table.cases))
    right: defaultdict[int, list[str]] = defaultdict(list)
    for case in np.flatnonzero(_any(table.case, table.accepted)).tolist():
        right[question[case]].append(table.cases[case].guess)
    known = [answers.including(right[number]) for number, answers in enumerate(listed)]
    for case in np.flatnonzero(rejected).tolist():
        likeness[case] = known[question[case]].resemblance(table.cases[case].guess)
    for case in np.flatnonzero(accepted).tolist():
        likeness[case] = listed[question[case]].coverage(table.cases[case].guess)
    return np.array([not answers for answers in listed], dtype=bool)[table.question], likeness


def _any(group: Ints, flags: Bools) -> Bools:
    """For each group, whether any of its members has the flag."""
    return np.bincount(group, flags) > 0


def _sum_over_teams(group: Ints, team: Ints, values: Floats | Bools) -> Floats:
    """For each group, the sum of each team's highest value: many entries make one vote."""
    teams = team.max(initial=0) + 1
    pairs, pair = np.unique(group * teams + team, return_inverse=True)
    highest = np.zeros(len(pairs))
    np.maximum.at(highest, pair, values.astype(np.float64))
    return np.bincount(pairs // teams, highest).astype(np.float64)
