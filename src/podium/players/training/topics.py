"""Answers as vectors: tf-idf profiles, and their latent semantic analysis."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from podium.players.lightweight.index import TOPICS
from podium.players.training.clues import Clues, Integers

_TOPIC_STEMS = 24_000
_POWER_STEPS = 3
_STEM_STEPS, _ANSWER_STEPS = 4, 16


def profiles(clues: Clues, text_answer: Integers, answers: int) -> csr_array:
    word_answer = text_answer[clues.clue_text][clues.word_clue]
    kept = word_answer >= 0
    return tf_idf(word_answer[kept], clues.word_stem[kept], (answers, len(clues.stems)))[0]


def tf_idf(
    answer: Integers, stem: Integers, shape: tuple[int, int]
) -> tuple[csr_array, NDArray[np.float64]]:
    """A row of unit length for each answer, and the stems' idf."""
    matrix = csr_array((np.ones(len(stem), np.float32), (answer, stem)), shape=shape)
    matrix.sum_duplicates()
    idf = np.log((shape[0] + 1) / (np.bincount(matrix.indices, minlength=shape[1]) + 0.5))
    matrix.data = (np.log1p(matrix.data) * idf[matrix.indices]).astype(np.float32)
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix, idf


def topic_tables(
    answer: Integers, stem: Integers, shape: tuple[int, int], seed: int
) -> dict[str, bytes]:
    """Stems are numbered from the commonest. A randomised SVD, rounded to a few bits a value."""
    matrix, idf = tf_idf(answer, stem, shape)
    matrix = matrix[:, :_TOPIC_STEMS]
    # An answer that is often asked should shape the topics more than one that was asked once.
    weights = np.sqrt(np.bincount(answer, minlength=shape[0]), dtype=np.float32)[:, None]
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], TOPICS), np.float32)
    for _ in range(_POWER_STEPS):
        basis, _ = np.linalg.qr(matrix.T @ (weights * (matrix @ basis)))
    basis = np.pad(basis, ((0, 0), (0, TOPICS - basis.shape[1])))
    stems = basis * idf[: len(basis), None]
    stems *= _STEM_STEPS / (stems.std() or 1)
    answers = matrix @ basis
    answers *= _ANSWER_STEPS / np.maximum(np.linalg.norm(answers, axis=1, keepdims=True), 1e-9)
    return {
        "stem_topics": np.clip(stems.round(), -127, 127).astype(np.int8).tobytes(),
        "answer_topics": answers.round().astype(np.int8).T.tobytes(),
    }
