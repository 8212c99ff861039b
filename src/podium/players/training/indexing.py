"""From the clues that are kept to the tables and postings that `lightweight.index` reads."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from podium.players.lightweight.index import KINDS_AN_ANSWER, LIFT_STEPS, PRIORS
from podium.players.lightweight.postings import ONE_MORE_BYTE, TAGS, TWO_MORE_BYTES, tag_of
from podium.players.training.answers import Answers
from podium.players.training.clues import Clues, Integers
from podium.players.training.corpus import Item

Mask = NDArray[np.bool_]

_BLOCK_POSTINGS = 8_192
_HALF_LIFE_YEARS = 4
_UNDATED_YEARS = 14
_COLLEGE = ("college", "open")


@dataclass(frozen=True)
class Corpus:
    """All that was read. An index is built from a choice of its clues."""

    items: Sequence[Item]
    clues: Clues
    answers: Answers

    @cached_property
    def clue_answer(self) -> Integers:
        return self.answers.text_answer[self.clues.clue_text]

    @cached_property
    def text_age(self) -> Integers:
        """In years before the latest question."""
        years = np.array([min(max(item.origin.year or 0, 0), 9999) for item in self.items])
        return np.where(years, years.max() - years, _UNDATED_YEARS)[self.clues.text_item]

    @cached_property
    def text_freshness(self) -> NDArray[np.float64]:
        return np.power(0.5, self.text_age / _HALF_LIFE_YEARS)


def build_index(corpus: Corpus, kept: Mask) -> tuple[bytes, dict[str, bytes]]:
    clues = corpus.clues
    order = np.flatnonzero(kept)
    order = order[np.argsort(corpus.clue_answer[order], kind="stable")]
    answers, owners, answer_clues = np.unique(
        corpus.clue_answer[order], return_inverse=True, return_counts=True
    )
    texts = clues.clue_text[order]
    text_starts = np.flatnonzero(np.diff(texts, prepend=-1))
    text_owners = np.full(len(clues.text_item), -1)
    text_owners[texts] = owners

    stems, stem, clue, tag = _postings(clues, order, kept)
    postings, tables = encode_postings(stem, clue, tag)
    lengths = np.bincount(clue, minlength=len(order))
    return postings, {
        **tables,
        "stems": _strings(stems),
        "names": _strings(corpus.answers.names[answer] for answer in answers),
        "keys": _strings(corpus.answers.keys[answer] for answer in answers),
        "answer_clues": answer_clues.astype("<u4").tobytes(),
        "text_clues": _bytes(np.diff(text_starts, append=len(order))),
        "clue_lengths": _bytes(np.log2(lengths) * 1.5),
        "clue_sources": _bytes(clues.clue_source[order]),
        "priors": _priors(corpus, text_owners, len(answers)),
        **_kind_tables(clues, text_owners, len(answers)),
    }


def _postings(
    clues: Clues, order: Integers, kept: Mask
) -> tuple[list[str], Integers, Integers, Integers]:
    """The stems from the commonest, and the stem, clue and tag of each posting, in that order."""
    indexed = kept[clues.word_clue]
    place = np.zeros(len(kept), np.int64)
    place[order] = np.arange(len(order))
    stem, clue = clues.word_stem[indexed], place[clues.word_clue[indexed]]
    tag = np.roll(np.array([tag_of(each) for each in clues.stems])[stem], -1)
    tag[clue != np.roll(clue, -1)] = 0

    counts = np.bincount(stem, minlength=len(clues.stems))
    ranked = sorted(np.flatnonzero(counts).tolist(), key=clues.stems.__getitem__)
    ranked.sort(key=(-counts).tolist().__getitem__)
    rank = np.zeros(len(counts), np.int64)
    rank[ranked] = np.arange(len(ranked))
    packed = np.sort((rank[stem] * len(order) + clue) * TAGS + tag)
    # A stem that a clue has twice keeps one tag. The last is the one least likely to be a filler.
    packed = packed[np.diff(packed // TAGS, append=-1) != 0]
    stem, clue = np.divmod(packed // TAGS, len(order))
    return [clues.stems[each] for each in ranked], stem, clue, packed % TAGS


def encode_postings(
    stem: Integers, clue: Integers, tag: Integers
) -> tuple[bytes, dict[str, bytes]]:
    counts = np.bincount(stem)
    starts = np.concatenate(([0], np.cumsum(counts)))
    gaps = np.diff(clue, prepend=0)
    gaps[starts[:-1]] = clue[starts[:-1]]
    one, two = gaps >= ONE_MORE_BYTE, gaps >= (TWO_MORE_BYTES - ONE_MORE_BYTE) << 8
    heads = np.select(
        [two, one], [TWO_MORE_BYTES + (gaps >> 16), ONE_MORE_BYTE + (gaps >> 8)], gaps
    )
    lows = np.stack([(gaps >> 8).astype(np.uint8), gaps.astype(np.uint8)], axis=1)
    needed = np.stack([two, one], axis=1)

    firsts = np.flatnonzero(np.diff(starts[:-1] // _BLOCK_POSTINGS, prepend=-1))
    firsts = np.append(firsts, len(counts))
    blocks = [
        _deflate(heads[a:b]) + _deflate(tag[a:b]) + lows[a:b][needed[a:b]].tobytes()
        for a, b in pairwise(starts[firsts])
    ]
    return b"".join(blocks), {
        "stem_clues": counts.astype("<u4").tobytes(),
        "block_stems": np.diff(firsts).astype("<u4").tobytes(),
        "block_bytes": np.array(list(map(len, blocks)), "<u4").tobytes(),
    }


def _deflate(values: Integers) -> bytes:
    # Repeats in these bytes are chance, and looking for them makes the result larger.
    stream = zlib.compressobj(wbits=-zlib.MAX_WBITS, strategy=zlib.Z_HUFFMAN_ONLY)
    return stream.compress(_bytes(values)) + stream.flush()


def _priors(corpus: Corpus, text_owners: Integers, answers: int) -> bytes:
    items, used = corpus.items, text_owners >= 0
    owners, text_item = text_owners[used], corpus.clues.text_item[used]
    # Bonuses seldom state a level, but the tossups of their tournament do.
    levels = {item.origin.tournament: item.origin.level for item in items if item.origin.level}
    levels.pop(None, None)
    college = [(i.origin.level or levels.get(i.origin.tournament)) in _COLLEGE for i in items]
    articles = np.array([item.article for item in items])[text_item]
    fresh = corpus.text_freshness[used] * ~articles
    weights = {
        "tossups": np.array([item.tossup for item in items])[text_item],
        "parts": np.array([item.leadin is not None for item in items])[text_item],
        "recent": 8 * fresh,
        "college": 8 * fresh * np.array(college)[text_item],
        "articles": articles,
    }
    priors = {
        name: 3 * np.log1p(np.bincount(owners, each, answers)) for name, each in weights.items()
    }
    priors["age"] = np.full(answers, 20.0)
    np.minimum.at(priors["age"], owners[~articles], corpus.text_age[used][~articles] / 2)
    return b"".join(_bytes(priors[name]) for name in PRIORS)


def _kind_tables(clues: Clues, text_owners: Integers, answers: int) -> dict[str, bytes]:
    """Each answer's commonest kinds, and how much asking for one kind predicts another."""
    kinds = len(clues.kinds)
    text, kind = np.divmod(np.unique(clues.asking_text * kinds + clues.asking_kind), kinds)
    owner, kind = text_owners[text][text_owners[text] >= 0], kind[text_owners[text] >= 0]
    counts = csr_array((np.ones(len(kind)), (owner, kind)), shape=(answers, kinds))
    counts.sum_duplicates()

    # Pairs of askings for one answer, weighted so that each asking counts once.
    weights = 1 / np.maximum(counts.sum(axis=1) - 1, 1)
    weighted = csr_array(counts * weights[:, None])
    together = (counts.T @ weighted).toarray() - np.diag(weighted.sum(axis=0))
    totals = together.sum(axis=1) + 1e-9
    share = totals / totals.sum()
    lifts = (together + 8 * share[:, None] + 2 * np.eye(kinds)) / (totals + 10) / share[:, None]

    entries = counts.tocoo()
    order = np.lexsort((-entries.data, entries.row))
    row, column, count = entries.row[order], entries.col[order], entries.data[order]
    place = np.arange(len(row)) - counts.indptr[row]
    top = place < KINDS_AN_ANSWER
    which, often = np.zeros((2, KINDS_AN_ANSWER, answers))
    which[place[top], row[top]], often[place[top], row[top]] = column[top], count[top]
    often *= np.minimum(1, 255 / np.maximum(often[0], 1))
    return {
        "kinds": _strings(clues.kinds),
        "kind_lifts": _bytes(128 + LIFT_STEPS * np.log(lifts + 0.02)),
        "answer_kinds": which.astype("<u2").tobytes(),
        "answer_kind_counts": _bytes(often),
    }


def _bytes(values: NDArray[np.number]) -> bytes:
    return bytes(np.clip(values.round(), 0, 255).astype(np.uint8).tobytes())


def _strings(strings: Iterable[str]) -> bytes:
    return "\n".join(strings).encode()
