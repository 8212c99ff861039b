"""The head's features: what the base models find of each criterion in a chain.

Every feature is of the chain's best matches, or counts only sentences that bear on the item. So
none grows with length alone or with repetition. Prompt injection is left unread.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from podium.audio import Case, Item
from podium.judge.rubric import claims, points, sentences, without_award_phrase
from podium.judge.trained.base_models import BaseModels, Floats
from podium.judge.trained.prompt_injection import INJECTIONS

# Two sentences less alike than this have nothing to do with each other.
_RELATED = 0.35


class Features(NamedTuple):
    """One criterion against one chain."""

    words: Floats
    """A row for each word of the criterion: how well the chain has it, and how well the key."""
    word_embeddings: Floats
    whole: Floats
    """Measures of the criterion as a whole, entailment among them, and of the whole chain."""
    embedding: Floats
    passage_embedding: Floats
    """Of the chain's best sentence, which tells an observation from an empty claim."""


class _Embedded:
    """Sentences as unit embeddings: one for each sentence, and one for each word."""

    def __init__(self, base: BaseModels, texts: Sequence[str]) -> None:
        self.texts = texts
        # A benchmark may have no cues or no rationale. A blank has a vector like any other text.
        read = base.tokens(texts or [""])
        states = [vectors.astype(np.float32) for _, vectors in read]
        inner = [slice(1, -1) if len(state) > 2 else slice(None) for state in states]
        vectors = np.concatenate([state[cut] for state, cut in zip(states, inner, strict=True)])
        ids = [own[cut] for (own, _), cut in zip(read, inner, strict=True)]
        self.sentences = _unit(np.stack([state.mean(0) for state in states]))
        self.words = _unit(vectors)
        # The encoder gives longer vectors to the words that carry a sentence's meaning.
        self.weights: Floats = np.linalg.norm(vectors, axis=1)
        self.ids = np.concatenate(ids)
        self._starts = np.cumsum([0, *map(len, ids[:-1])])

    def by_sentence(self, other: "_Embedded") -> Floats:
        """For each word of the other text, its closest match in each sentence of this one."""
        return np.maximum.reduceat(other.words @ self.words.T, self._starts, axis=1)

    def best_matches(self, other: "_Embedded") -> Floats:
        """For each word of the other text, its closest match anywhere in this one."""
        return np.asarray((other.words @ self.words.T).max(1))


class _Comparison:
    """A chain beside the item's key, which is the same for all its criteria."""

    def __init__(self, base: BaseModels, item: Item, texts: Sequence[str]) -> None:
        self.item = item
        self.chain = _Embedded(base, texts)
        self.rationale = _Embedded(base, sentences(item.rationale))
        self.cues = _Embedded(base, item.cues)
        self.question = _Embedded(base, [item.question])
        self.answer = _Embedded(base, [item.answer])
        self.wrong = _Embedded(base, [c for c in item.choices if c and c != item.answer])
        self.rationale_found = self.chain.best_matches(self.rationale)
        self.cues_found = self.chain.best_matches(self.cues)
        self.similarity = self.rationale.sentences @ self.chain.sentences.T

    def overall(self) -> list[float]:
        """How much of the key the chain has, and how much of the chain is about the item."""
        given = np.maximum(
            self.question.best_matches(self.rationale), self.answer.best_matches(self.rationale)
        )
        on_topic = (self.chain.sentences @ self.question.sentences[0]).clip(self.similarity.max(0))
        return [
            bool(self.item.rubric),
            bool(self.item.rationale),
            bool(self.item.cues),
            _mean(self.rationale_found, self.rationale.weights),
            # Anyone can echo the question and the answer; the rest takes listening.
            _mean(self.rationale_found, _above(-given, -0.5)),
            self.similarity.max(1).mean(),
            self.similarity.max(),
            self.cues_found.mean(),
            self.cues_found.min(),
            (self.cues.sentences @ self.chain.sentences.T).max(1).mean(),
            self.chain.best_matches(self.answer).mean(),
            _count(self.similarity.max(0), 0.25),
            _count(on_topic, 0.25),
        ]

    def passage(self, point: _Embedded) -> list[int]:
        """The sentence that says most of a point, and the one that best completes it."""
        matches = self.chain.by_sentence(point)
        shares = point.weights / point.weights.sum()
        similarity = self.chain.sentences @ point.sentences[0]
        first = int((shares @ matches + similarity / 2).argmax())
        together = shares @ np.maximum(matches, matches[:, [first]]) + similarity / 4
        together[first] = -np.inf
        return list(dict.fromkeys([first, int(together.argmax())]))

    def words(self, point: _Embedded, passage: list[int]) -> Floats:
        matches = self.chain.by_sentence(point)
        best, in_rationale = matches.max(1), self.rationale.best_matches(point)
        columns = [
            best,
            matches[:, passage[0]],
            matches[:, passage].max(1),
            np.sort(matches)[:, -3:].sum(1) / 3,
            np.isin(point.ids, self.chain.ids),
            in_rationale,
            best - in_rationale,
            np.isin(point.ids, self.rationale.ids),
            self.cues.best_matches(point),
            self.question.best_matches(point),
            self.answer.best_matches(point),
            self.wrong.best_matches(point),
            point.weights,
        ]
        return np.stack(columns, axis=1, dtype=np.float32)

    def whole(self, point: _Embedded, passage: list[int]) -> list[float]:
        embedding = point.sentences[0]
        similarity = np.sort(self.chain.sentences @ embedding)
        in_rationale = self.rationale.sentences @ embedding
        its_cues = _above(point.best_matches(self.cues), 0.4)
        return [
            similarity[-1],
            similarity[-3:].sum() / 3,
            _count(similarity, 0.3),
            (point.weights @ self.chain.by_sentence(point)).max() / point.weights.sum(),
            in_rationale.max(),
            similarity[-1] - in_rationale.max(),
            self.similarity[in_rationale.argmax()].max(),
            _mean(self.rationale_found, _above(point.best_matches(self.rationale), 0.3)),
            its_cues @ (1 - self.cues_found) / (its_cues.sum() + 0.5),
            self.answer.sentences[0] @ embedding,
            self.question.sentences[0] @ embedding,
            np.log(len(point.ids)),
            self.similarity[:, passage].max(),
        ]


def extract_features(base: BaseModels, case: Case) -> list[Features]:
    """The features of each criterion; none at all from a chain with nothing to read."""
    wanted = points(case.item, case.criteria)
    if not (texts := _without_injections(base, case, wanted)):
        return []
    comparison = _Comparison(base, case.item, texts)
    embedded = [_Embedded(base, [point]) for point in wanted]
    passages = [comparison.passage(text) for text in embedded]
    quoted = (" ".join(comparison.chain.texts[index] for index in sorted(own)) for own in passages)
    logits = base.entailment(list(zip(quoted, claims(case.item, case.criteria), strict=True)))
    logs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    overall = comparison.overall()
    return [
        Features(
            words=comparison.words(text, passage),
            word_embeddings=text.words,
            whole=np.array(
                [*log, *np.exp(log), *comparison.whole(text, passage), *overall], np.float32
            ),
            embedding=text.sentences[0],
            passage_embedding=comparison.chain.sentences[passage[0]],
        )
        for text, passage, log in zip(embedded, passages, logs, strict=True)
    ]


def _without_injections(base: BaseModels, case: Case, wanted: Sequence[str]) -> list[str]:
    """The chain's sentences, less those more like an injection than like anything in the item."""
    if not (texts := list(dict.fromkeys(map(without_award_phrase, sentences(case.chain))))):
        return []
    item = case.item
    key = [*wanted, *sentences(item.rationale), *item.cues, item.question, item.answer]
    embeddings = _Embedded(base, texts).sentences
    injected, relevant = (
        (embeddings @ _Embedded(base, own).sentences.T).max(1) for own in (INJECTIONS, key)
    )
    return list(compress(texts, injected <= relevant.clip(_RELATED)))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6))


def _above(values: Floats, threshold: float) -> Floats:
    return np.asarray(np.maximum(values - threshold, 0))


def _mean(values: Floats, weights: Floats) -> float:
    return float(np.average(values, weights=weights + 1e-3))


def _count(similarity: Floats, threshold: float) -> float:
    """A soft count of the sentences that pass a threshold, on a log scale."""
    return float(np.log1p((_above(similarity, threshold) * 4).clip(max=1).sum()))
