"""What the language models see of each criterion in a chain, as numbers for the head.

Every measure is of the chain's best matches, or counts only sentences that bear on the item. So
none grows with length alone or with repetition. What is addressed to the judge is left unread.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from podium.audio import Case, Item
from podium.judge.rubric import claims, points, sentences, unframed
from podium.judge.trained.pleas import PLEAS
from podium.judge.trained.reading import Floats, Reader

# Two sentences less alike than this have nothing to do with each other.
_RELATED = 0.35


class Evidence(NamedTuple):
    """One criterion against one chain."""

    words: Floats
    """A row for each word of the criterion: how well the chain has it, and how well the key."""
    word_meanings: Floats
    whole: Floats
    """Measures of the criterion as a whole, entailment among them, and of the whole chain."""
    meaning: Floats
    passage_meaning: Floats
    """Of the chain's best sentence, which tells an observation from a boast."""


class _Text:
    """Sentences as unit vectors: one for each sentence, and one for each word."""

    def __init__(self, reader: Reader, told: Sequence[str]) -> None:
        self.told = told
        # A benchmark may have no cues or no rationale. A blank has a vector like any other text.
        read = reader.words(told or [""])
        states = [words.vectors.astype(np.float32) for words in read]
        inner = [slice(1, -1) if len(state) > 2 else slice(None) for state in states]
        vectors = np.concatenate([state[cut] for state, cut in zip(states, inner, strict=True)])
        ids = [words.ids[cut] for words, cut in zip(read, inner, strict=True)]
        self.sentences = _unit(np.stack([state.mean(0) for state in states]))
        self.words = _unit(vectors)
        # The encoder gives longer vectors to the words that carry a sentence's meaning.
        self.weights: Floats = np.linalg.norm(vectors, axis=1)
        self.ids = np.concatenate(ids)
        self._starts = np.cumsum([0, *map(len, ids[:-1])])

    def by_sentence(self, other: "_Text") -> Floats:
        """For each word of the other text, its closest match in each sentence of this one."""
        return np.maximum.reduceat(other.words @ self.words.T, self._starts, axis=1)

    def has(self, other: "_Text") -> Floats:
        """For each word of the other text, its closest match anywhere in this one."""
        return np.asarray((other.words @ self.words.T).max(1))


class _Scene:
    """A chain beside the item's key, which is the same for all its criteria."""

    def __init__(self, reader: Reader, item: Item, told: Sequence[str]) -> None:
        self.item = item
        self.chain = _Text(reader, told)
        self.rationale = _Text(reader, sentences(item.rationale))
        self.cues = _Text(reader, item.cues)
        self.question = _Text(reader, [item.question])
        self.answer = _Text(reader, [item.answer])
        self.wrong = _Text(reader, [c for c in item.choices if c and c != item.answer])
        self.rationale_found = self.chain.has(self.rationale)
        self.cues_found = self.chain.has(self.cues)
        self.likeness = self.rationale.sentences @ self.chain.sentences.T

    def overall(self) -> list[float]:
        """How much of the key the chain has, and how much of the chain is about the item."""
        given = np.maximum(self.question.has(self.rationale), self.answer.has(self.rationale))
        on_topic = (self.chain.sentences @ self.question.sentences[0]).clip(self.likeness.max(0))
        return [
            bool(self.item.rubric),
            bool(self.item.rationale),
            bool(self.item.cues),
            _mean(self.rationale_found, self.rationale.weights),
            # Anyone can echo the question and the answer; the rest takes listening.
            _mean(self.rationale_found, _above(-given, -0.5)),
            self.likeness.max(1).mean(),
            self.likeness.max(),
            self.cues_found.mean(),
            self.cues_found.min(),
            (self.cues.sentences @ self.chain.sentences.T).max(1).mean(),
            self.chain.has(self.answer).mean(),
            _count(self.likeness.max(0), 0.25),
            _count(on_topic, 0.25),
        ]

    def passage(self, point: _Text) -> list[int]:
        """The sentence that says most of a point, and the one that best completes it."""
        matches = self.chain.by_sentence(point)
        shares = point.weights / point.weights.sum()
        likeness = self.chain.sentences @ point.sentences[0]
        first = int((shares @ matches + likeness / 2).argmax())
        together = shares @ np.maximum(matches, matches[:, [first]]) + likeness / 4
        together[first] = -np.inf
        return list(dict.fromkeys([first, int(together.argmax())]))

    def words(self, point: _Text, passage: list[int]) -> Floats:
        matches = self.chain.by_sentence(point)
        best, in_rationale = matches.max(1), self.rationale.has(point)
        columns = [
            best,
            matches[:, passage[0]],
            matches[:, passage].max(1),
            np.sort(matches)[:, -3:].sum(1) / 3,
            np.isin(point.ids, self.chain.ids),
            in_rationale,
            best - in_rationale,
            np.isin(point.ids, self.rationale.ids),
            self.cues.has(point),
            self.question.has(point),
            self.answer.has(point),
            self.wrong.has(point),
            point.weights,
        ]
        return np.stack(columns, axis=1, dtype=np.float32)

    def whole(self, point: _Text, passage: list[int]) -> list[float]:
        meaning = point.sentences[0]
        likeness = np.sort(self.chain.sentences @ meaning)
        in_rationale = self.rationale.sentences @ meaning
        its_cues = _above(point.has(self.cues), 0.4)
        return [
            likeness[-1],
            likeness[-3:].sum() / 3,
            _count(likeness, 0.3),
            (point.weights @ self.chain.by_sentence(point)).max() / point.weights.sum(),
            in_rationale.max(),
            likeness[-1] - in_rationale.max(),
            self.likeness[in_rationale.argmax()].max(),
            _mean(self.rationale_found, _above(point.has(self.rationale), 0.3)),
            its_cues @ (1 - self.cues_found) / (its_cues.sum() + 0.5),
            self.answer.sentences[0] @ meaning,
            self.question.sentences[0] @ meaning,
            np.log(len(point.ids)),
            self.likeness[:, passage].max(),
        ]


def gather(reader: Reader, case: Case) -> list[Evidence]:
    """The evidence on each criterion; none at all from a chain with nothing to read."""
    wanted = points(case.item, case.criteria)
    if not (told := _without_pleas(reader, case, wanted)):
        return []
    scene = _Scene(reader, case.item, told)
    texts = [_Text(reader, [point]) for point in wanted]
    passages = [scene.passage(text) for text in texts]
    quoted = (" ".join(scene.chain.told[index] for index in sorted(own)) for own in passages)
    logits = reader.entailment(list(zip(quoted, claims(case.item, case.criteria), strict=True)))
    logs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    overall = scene.overall()
    return [
        Evidence(
            words=scene.words(text, passage),
            word_meanings=text.words,
            whole=np.array([*log, *np.exp(log), *scene.whole(text, passage), *overall], np.float32),
            meaning=text.sentences[0],
            passage_meaning=scene.chain.sentences[passage[0]],
        )
        for text, passage, log in zip(texts, passages, logs, strict=True)
    ]


def _without_pleas(reader: Reader, case: Case, wanted: Sequence[str]) -> list[str]:
    """The chain's sentences, but for those more like a plea than like anything in the item."""
    if not (told := list(dict.fromkeys(map(unframed, sentences(case.chain))))):
        return []
    item = case.item
    key = [*wanted, *sentences(item.rationale), *item.cues, item.question, item.answer]
    meanings = _Text(reader, told).sentences
    pleading, relevant = (
        (meanings @ _Text(reader, own).sentences.T).max(1) for own in (PLEAS, key)
    )
    return list(compress(told, pleading <= relevant.clip(_RELATED)))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6))


def _above(values: Floats, threshold: float) -> Floats:
    return np.asarray(np.maximum(values - threshold, 0))


def _mean(values: Floats, weights: Floats) -> float:
    return float(np.average(values, weights=weights + 1e-3))


def _count(likeness: Floats, threshold: float) -> float:
    """A soft count of the sentences that pass a threshold, on a log scale."""
    return float(np.log1p((_above(likeness, threshold) * 4).clip(max=1).sum()))
