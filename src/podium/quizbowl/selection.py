"""Which of the questions are played and counted."""

import hashlib
import heapq
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from podium.files import InputError
from podium.quizbowl.questions import Bonus, Question, Questions, Tossup, find
from podium.quizbowl.rules import Rules
from podium.quizbowl.runs import Run, Sample

NO_TOSSUPS = "the rules say `tossups_only`, and these questions have no tossup"


def in_play(questions: Questions, rules: Rules) -> Questions:
    """The questions that count under the rules."""
    if not rules.tossups_only:
        return questions
    if not questions.tossups:
        raise InputError(NO_TOSSUPS)
    return replace(questions, bonuses={})


def draw(
    questions: Iterable[Tossup | Bonus], size: int, seed: int
) -> tuple[list[Tossup | Bonus], Sample | None]:
    """`size` tossups and as many bonuses, in their order. If that is all, it is no sample.

    Only the seed and the ids decide, so every system gets the same questions, and a larger sample
    holds a smaller one.
    """
    if size < 1:
        raise InputError("a sample needs at least one question")
    heaps: dict[type, list[tuple[bytes, int, Tossup | Bonus]]] = {Tossup: [], Bonus: []}
    count = 0
    for count, question in enumerate(questions, 1):
        heap = heaps[type(question)]
        lot = hashlib.sha256(ascii((seed, type(question).__name__, question.qid)).encode()).digest()
        heapq.heappush(heap, (lot, count, question))
        if len(heap) > size:
            heapq.heappop(heap)
    tossups, bonuses = ([q for *_, q in sorted(h, key=lambda e: e[1])] for h in heaps.values())
    sample = Sample(tuple(q.qid for q in tossups), tuple(q.qid for q in bonuses))
    return [*tossups, *bonuses], sample if len(tossups) + len(bonuses) < count else None


def within(questions: Questions, samples: Iterable[Sample | None]) -> Questions:
    """The questions that are in any of the samples. None stands for all of them."""
    tossups: list[str] = []
    bonuses: list[str] = []
    for sample in samples:
        if sample is None:
            return questions
        tossups += sample.tossups
        bonuses += sample.bonuses
    return replace(
        questions,
        tossups=_named(questions.tossups, tossups),
        bonuses=_named(questions.bonuses, bonuses),
    )


def on_shared_questions(runs: Sequence[Run]) -> list[Run]:
    """The runs, each cut down to the questions that all their samples hold."""
    if not (samples := [run.sample for run in runs if run.sample]):
        return list(runs)
    shared = Sample(*(tuple(set(ids[0]).intersection(*ids)) for ids in zip(*samples, strict=True)))
    if not any(shared):
        raise InputError("their samples share no question; play both with one --sample and --seed")
    return [replace(run, sample=shared) for run in runs]


def _named(questions: Mapping[str, Question], qids: Iterable[str]) -> dict[str, Question]:
    wanted = {found.qid for qid in qids if (found := find(qid, questions))}
    return {qid: question for qid, question in questions.items() if qid in wanted}
