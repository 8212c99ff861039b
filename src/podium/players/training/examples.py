"""Training examples, from held-out questions played against an index that lacks them."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import NamedTuple

from podium.players.lightweight.candidates import Candidates
from podium.players.lightweight.index import Index
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.training.corpus import Item
from podium.quizbowl.answers import Verdict, judge
from podium.quizbowl.questions import Answer, Token, Tossup
from podium.quizbowl.rules import DEFAULT_RULES, commit_points

_EARLY_POINTS = 3


class Turn(NamedTuple):
    """A decision point or a bonus part. `points` is what a right commit would earn."""

    candidates: Candidates
    text: str
    answer: Answer
    points: int


@dataclass
class RerankerExamples:
    """Shortlists end to end: each one's length, and each candidate's features and verdict."""

    sizes: list[int] = field(default_factory=list)
    rows: "array[float]" = field(default_factory=lambda: array("f"))
    right: list[bool] = field(default_factory=list)


def turns(tracker: QuestionTracker, item: Item, sample: Random | None = None) -> Iterator[Turn]:
    """With `sample`, only a tossup's end and a few points before it: neighbours are alike."""
    if item.leadin is not None:
        for text, answer in zip(item.texts, item.answers, strict=True):
            yield Turn(tracker.part(item.leadin, text), f"{item.leadin} {text}", answer, 0)
        return
    tokens = tuple(Token("text", word) for word in item.texts[0].split())
    tossup = Tossup("", tokens, item.answers[0])
    every = points = tossup.decision_points(DEFAULT_RULES)
    if sample and len(every) > _EARLY_POINTS:
        points = (*sorted(sample.sample(every[:-1], _EARLY_POINTS)), every[-1])
    for point in points:
        text = tossup.words_through(point)
        earned = commit_points(point, len(tokens), every[0], DEFAULT_RULES)
        yield Turn(tracker.tossup(text), text, tossup.answer, earned)


def accepts(answer: Answer, name: str, item: Item, revealed: str | None = None) -> bool:
    question = " ".join(item.texts) if item.tossup else revealed or ""
    ruling = judge(answer.parsed, name, question=question, revealed=revealed)
    return ruling.verdict is Verdict.ACCEPT


def add_examples(
    index: Index, tracker: QuestionTracker, item: Item, sample: Random, into: RerankerExamples
) -> None:
    """Add one question's shortlists, judged as at its end."""

    @cache
    def right(answer: Answer, number: int, text: str) -> bool:
        return accepts(answer, index.answer(number).name, item, text)

    for turn in turns(tracker, item, sample):
        answers, rows = turn.candidates.shortlist()
        if answers:
            text = item.texts[0] if item.tossup else turn.text
            into.sizes.append(len(answers))
            into.right += [right(turn.answer, number, text) for number in answers]
            for row in rows:
                into.rows.extend(row)
