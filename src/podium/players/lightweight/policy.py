"""How sure the player is of its best guess, and whether to commit to it now."""

from collections.abc import Sequence
from math import exp, log

from .candidates import FEATURES
from .query import Query
from .reranker import Ranked
from .text import is_request, read_sentences, words_since_giveaway
from .trees import Tree, compile_trees

_STANDING = ("log_odds", "second", "third", "none", "akin")
_TIMING = ("words", "sentences", "since_giveaway", "at_full_stop")
STATE = (*_STANDING, *_TIMING, *FEATURES)

_AFTER_A_REQUEST, _AFTER_AN_INITIAL = 0.15, 0.5
_LAST_CHARACTERS = 2_000


def state_of(ranked: Sequence[Ranked], query: Query, text: str) -> list[float]:
    """The values of `STATE`. `akin` is the chance of names that share a word with the best."""
    best, *rest = ranked
    chance = min(max(best.chance, 1e-6), 1 - 1e-6)
    key, sentences = set(query.index.answer(best.answer).key), query.sentences
    return [
        log(chance / (1 - chance)),
        *[*(each.chance for each in rest), 0.0, 0.0][:2],
        1 - sum(each.chance for each in ranked),
        sum(each.chance for each in rest[:5] if key & set(query.index.answer(each.answer).key)),
        sum(map(len, sentences)),
        len(sentences),
        words_since_giveaway(text),
        bool(sentences) and sentences[-1][-1].ends_sentence,
        *best.row,
    ]


class Calibration:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self._correction = compile_trees(trees, len(STATE))

    def confidence(self, state: Sequence[float]) -> float:
        return 1 / (1 + exp(-state[0] - self._correction(state)))


def worth_of_waiting(text: str) -> float:
    """From 1 while more clues must follow, to 0 once the tossup is surely over.

    A player commits at this share of its usual confidence, since a wrong commit loses only the
    chances that were still to come. It goes by the wording, as lengths differ between packets.
    """
    if not (sentences := read_sentences(text[-_LAST_CHARACTERS:])):
        return 1.0
    last, announced = sentences[-1][-1], words_since_giveaway(text) > 0
    if last.ends_sentence:
        return 0.0 if announced else _AFTER_A_REQUEST if is_request(sentences[-1]) else 1.0
    # The stop in "name this successor of Charles I." may or may not be the last.
    closing = announced or is_request(sentences[-1])
    return _AFTER_AN_INITIAL if closing and last.written.rstrip('"”’').endswith(".") else 1.0
