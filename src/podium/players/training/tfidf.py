"""Answers as tf-idf vectors, by which two spellings are seen to be about the same things."""

import numpy as np
from scipy.sparse import csr_array

from podium.players.training.clues import Clues, Integers


def tfidf_vectors(clues: Clues, text_answer: Integers, answers: int) -> csr_array:
    """A row of unit length for each answer."""
    word_answer = text_answer[clues.clue_text][clues.word_clue]
    kept = word_answer >= 0
    places = word_answer[kept], clues.word_stem[kept]
    matrix = csr_array((np.ones(kept.sum(), np.float32), places), shape=(answers, len(clues.stems)))
    matrix.sum_duplicates()
    idf = np.log((answers + 1) / (np.bincount(matrix.indices, minlength=len(clues.stems)) + 0.5))
    matrix.data = (np.log1p(matrix.data) * idf[matrix.indices]).astype(np.float32)
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def cosine_of(vectors: csr_array, small: int, large: int) -> float:
    mine, theirs = (slice(*vectors.indptr[row : row + 2]) for row in (small, large))
    stems, others = vectors.indices[mine], vectors.indices[theirs]
    if not len(others):
        return 0.0
    places = np.minimum(np.searchsorted(others, stems), len(others) - 1)
    return float((vectors.data[mine] * (others[places] == stems)) @ vectors.data[theirs][places])
