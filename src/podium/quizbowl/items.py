"""A system's result on each tossup and bonus part, and why it lost the points that it did."""

from collections.abc import Iterator
from decimal import Decimal
from enum import StrEnum
from typing import Any, NamedTuple

from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.questions import Questions, Tossup
from podium.quizbowl.referee import Call, Referee
from podium.quizbowl.rules import most_tossup_points
from podium.quizbowl.scorecards import Scorecard, TossupResult

Points = int | Decimal


class Cause(StrEnum):
    """Why points were lost."""

    EARLY_AND_WRONG = "early_and_wrong"
    RIGHT_BUT_LATE = "right_but_late"
    NEVER_COMMITTED = "never_committed"
    NEVER_KNEW = "never_knew"
    FAILED_CALLS = "failed_calls"
    NOT_PLAYED = "not_played"
    PENALTIES = "penalties"


class Item(NamedTuple):
    """A tossup, whose `part` is 0, or a bonus part. `call` is the commit or the bonus answer.

    After adjudications, `cause` cost it `lost` of the `possible` points, and `penalty` more.
    """

    qid: str
    part: int
    category: str
    pictures: bool
    call: Call | None
    last: Call | None
    possible: Points
    points: Points
    lost: Points
    penalty: int
    cause: Cause | None

    def to_json(self) -> dict[str, Any]:
        call = self.call
        return {
            "qid": self.qid,
            "part": self.part,
            "guess": call and call.output.guess,
            "correct": bool(call and call.correct),
            "points": float(self.points),
            "correct_human": bool(call and call.correct_human),
            "points_human": float(self.possible - self.lost - self.penalty),
            "position": call and call.position,
            "confidence": call and call.output.confidence,
            "reason": call and (call.adjudication or call.ruling).reason,
            "last_guess": self.last and self.last.output.guess,
            "lost": float(self.lost),
            "penalty": self.penalty,
            "cause": self.cause,
            "category": self.category,
            "pictures": self.pictures,
        }


def items(card: Scorecard, questions: Questions, referee: Referee) -> Iterator[Item]:
    most, worth = most_tossup_points(card.rules), card.rules.bonus_part
    for qid, result in card.tossups.items():
        tossup, earned = questions.tossups[qid], max(result.points_human, 0)
        yield Item(
            *(qid, TOSSUP, tossup.category, any(token.kind == "image" for token in tossup.tokens)),
            *(result.commit, result.last, most, result.points),
            lost=most - earned,
            penalty=earned - result.points_human,
            cause=_tossup_cause(tossup, result, referee) if earned < most else None,
        )
    for qid, calls in card.bonuses.items():
        bonus = questions.bonuses[qid]
        for part, call in zip(bonus.parts, calls, strict=True):
            cause = _part_cause(call)
            yield Item(
                *(qid, part.number, bonus.category, bool(part.picture or bonus.leadin_picture)),
                *(call, call, worth, worth if call and call.correct else 0),
                lost=worth if cause else 0,
                penalty=0,
                cause=cause,
            )


def _tossup_cause(tossup: Tossup, result: TossupResult, referee: Referee) -> Cause:
    outputs, commit = result.outputs, result.commit
    if not outputs:
        return Cause.NOT_PLAYED
    if commit and commit.correct_human:
        return Cause.RIGHT_BUT_LATE
    # From the end, where a right guess is likeliest.
    right = (o for o in reversed(outputs) if referee.tossup(tossup, o, o.at).correct_human)
    last_right = next(right, None)
    if commit is None:
        if outputs[-1].failed or (not last_right and any(o.failed for o in outputs)):
            return Cause.FAILED_CALLS
    elif last_right and last_right.at > commit.output.at:
        return Cause.EARLY_AND_WRONG
    elif commit.position != len(tossup.tokens) and all(
        o.failed for o in outputs if o.at > commit.output.at
    ):
        # With no later answer on record, nothing shows that waiting would not have helped.
        return Cause.EARLY_AND_WRONG
    return Cause.NEVER_COMMITTED if last_right else Cause.NEVER_KNEW


def _part_cause(call: Call | None) -> Cause | None:
    if call is None:
        return Cause.NOT_PLAYED
    if call.correct_human:
        return None
    return Cause.FAILED_CALLS if call.output.failed else Cause.NEVER_KNEW
