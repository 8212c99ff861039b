"""How sure the player is of its best guess, and whether to commit to it now."""

from collections.abc import Sequence
from math import exp, log

from .candidates import FEATURES
from .query import Query
from .reranker import Ranked
from .text import words_since_giveaway
from .trees import Tree, compile_trees

_TIMING = ("words", "sentences", "since_giveaway", "at_full_stop")
STATE = ("log_odds", "second", "third", "none", "akin", *_TIMING, *FEATURES)
STOPPING = ("confidence", *STATE[1 : -len(FEATURES)])

_SURE_UNTRAINED = 0.8
_SINCE_GIVEAWAY, _AT_FULL_STOP = STATE.index("since_giveaway"), STATE.index("at_full_stop")


def state_of(ranked: Sequence[Ranked], query: Query, text: str) -> list[float]:
    """The values of `STATE`. `akin` is the chance of names that share a word with the best."""
    best, *rest = ranked
    chance = min(max(best.chance, 1e-6), 1 - 1e-6)
    key = set(query.index.answer(best.answer).key)
    return [
        log(chance / (1 - chance)),
        *[*(each.chance for each in rest), 0.0, 0.0][:2],
        1 - sum(each.chance for each in ranked),
        sum(each.chance for each in rest[:5] if key & set(query.index.answer(each.answer).key)),
        *timing_of(query, text),
        *best.row,
    ]


def timing_of(query: Query, text: str) -> list[float]:
    sentences = query.sentences
    return [
        sum(map(len, sentences)),
        len(sentences),
        words_since_giveaway(text),
        bool(sentences) and sentences[-1][-1].ends_sentence,
    ]


class Policy:
    """`calibration` corrects the log odds; `stopping` is the gain of a commit over waiting."""

    def __init__(self, calibration: Sequence[Tree], stopping: Sequence[Tree]) -> None:
        self._correction = compile_trees(calibration, len(STATE))
        self._gain = compile_trees(stopping, len(STOPPING)) if stopping else None

    def confidence(self, state: Sequence[float]) -> float:
        return 1 / (1 + exp(-state[0] - self._correction(state)))

    def commits(self, state: Sequence[float], confidence: float) -> bool:
        if self._gain is None:
            over = state[_SINCE_GIVEAWAY] >= 0 and bool(state[_AT_FULL_STOP])
            return over or confidence >= _SURE_UNTRAINED
        return self._gain([confidence, *state[1 : len(STOPPING)]]) > 0
