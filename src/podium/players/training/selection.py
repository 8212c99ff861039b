"""Which clues go into an index, and which questions are held out of it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from podium.players.training.clues import Clues, Integers, Source
from podium.players.training.corpus import Item
from podium.players.training.indexing import Corpus, Mask

_COPIED_STEMS = 8


def fingerprints(clues: Clues) -> Integers:
    """Equal for clues with the same stems."""
    codes = np.random.default_rng(0).integers(1 << 62, size=len(clues.stems))
    starts = np.flatnonzero(np.diff(clues.word_clue, prepend=-1))
    return np.add.reduceat(codes[clues.word_stem], starts)


def by_usefulness(corpus: Corpus, allowed: Mask) -> Integers:
    """The allowed clues, less repeats, from the most useful to the least.

    A clue is worth the chance that its answer is asked, divided among the clues before it. An
    answer's most recent clues come first.
    """
    clues, answer = corpus.clues, corpus.clue_answer
    chosen = np.flatnonzero(allowed & (answer >= 0))
    chosen = chosen[np.lexsort((corpus.text_age[clues.clue_text[chosen]], answer[chosen]))]
    _, firsts = np.unique(fingerprints(clues)[chosen] + answer[chosen], return_index=True)
    chosen = chosen[np.sort(firsts)]
    texts = np.unique(clues.clue_text[chosen])
    asked = np.bincount(corpus.answers.text_answer[texts], 0.2 + corpus.text_freshness[texts])
    before = np.arange(len(chosen)) - np.searchsorted(answer[chosen], answer[chosen])
    worth = asked[answer[chosen]] ** 0.8 / (before + 4)
    return chosen[np.argsort(-worth, kind="stable")]


def split_folds(items: Sequence[Item], folds: int, size: int, seed: int) -> list[list[int]]:
    """The latest tournaments, dealt whole into folds of about `size` questions.

    The player will meet tournaments that come after all that it knows, and a tournament's
    questions share their writers' habits, so a random split would flatter it.
    """
    tournaments: defaultdict[str | int, list[int]] = defaultdict(list)
    for number, item in enumerate(items):
        if not item.article:
            tournaments[item.origin.tournament or number].append(number)
    questions = sum(map(len, tournaments.values()))
    size = min(size, questions // (2 * folds))
    units = [
        unit[start : start + max(size, 1)]
        for unit in tournaments.values()
        for start in range(0, len(unit), max(size, 1))
    ]
    units = [units[at] for at in np.random.default_rng(seed).permutation(len(units))]
    units.sort(key=lambda unit: -(items[unit[0]].origin.year or 0))
    dealt: list[list[int]] = [[] for _ in range(folds)]
    for unit in units:
        if len(smallest := min(dealt, key=len)) >= size:
            break
        smallest += unit
    return dealt


def without_duplicates(corpus: Corpus, fold: Sequence[int], kept: Mask) -> list[int]:
    """The fold less any question that is in the index after all, as a copy or a reprint."""
    clues = corpus.clues
    prints = fingerprints(clues)
    telling = (np.bincount(clues.word_clue) >= _COPIED_STEMS) & (
        clues.clue_source < Source.SIBLINGS
    )
    copied = telling & ~kept & np.isin(prints, prints[kept])
    copies = np.bincount(clues.text_item[clues.clue_text[copied]], minlength=len(corpus.items))
    return [item for item in fold if copies[item] < 2]
