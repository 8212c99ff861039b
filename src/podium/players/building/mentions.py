"""The tables of `middleweight.mentions`: which clues mention each name, and what it seems to be."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from podium.players.building.names import Name
from podium.players.lightweight.postings import tag_of
from podium.players.lightweight.text import stems_of
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.ragged import Array
from podium.players.training.indexing import encode_postings

Stems = tuple[str, ...]

_MOST_MENTIONS = 1_200
"""A commoner name is an everyday word, or an answer with clues enough of its own."""
_LONGEST = 6
_PHRASES_AT_ONCE = 5_000
_KINDS = 256
_KINDS_A_NAME = 4


def mention_tables(index: ArrayIndex, found: Mapping[Stems, Name]) -> dict[str, Array]:
    full = [tuple(stems_of(name)) for name in index.names]
    short = {tuple(key.split()): answer for key, answer in index.by_key.items()}
    known = {*full, *short}
    new = [
        stems
        for stems in sorted(found)
        if stems not in known and len(stems) <= _LONGEST and all(map(index.frequency, stems))
    ]
    phrases = [*enumerate([*full, *new]), *((n, key) for key, n in short.items() if key != full[n])]
    name, clue = _occurrences(index, phrases)
    spellings = [found[stems].spellings.most_common(1)[0][0] for stems in new]
    uses = [found.get(stems) for stems in [*full, *new]]
    for key, answer in short.items():
        uses[answer] = uses[answer] or found.get(key)

    counts = np.bincount(name, minlength=len(uses))
    counts[counts > _MOST_MENTIONS] = 0
    # The mentions of a one-word name are that word's postings, which the index has already.
    stem = np.zeros(len(uses), np.uint32)
    for number, stems in phrases:
        if len(stems) == 1 and counts[number] == index.frequency(stems[0]) > 0:
            stem[number] = index.stems[stems[0]] + 1
    counts[stem > 0] = 0
    kept = counts[name] > 0
    # The encoder takes no empty list, and a list's number is not part of what it writes.
    _, rank = np.unique(name[kept], return_inverse=True)
    postings, blocks = b"", {"block_bytes": b""}
    if kept.any():
        postings, blocks = encode_postings(rank, clue[kept], np.zeros(len(rank), np.int64))
    kinds, shares = _guess_kinds(index, [*index.names, *spellings], uses)
    return {
        "names": np.frombuffer("\n".join(["", *spellings]).encode(), np.uint8),
        "postings": np.frombuffer(postings, np.uint8),
        "blocks": np.frombuffer(blocks["block_bytes"], "<u4"),
        "counts": counts.astype(np.uint16),
        "stem": stem,
        "written": np.array([min(each.uses, 255) if each else 0 for each in uses], np.uint8),
        "kinds": kinds,
        "shares": shares,
    }


def _occurrences(index: ArrayIndex, phrases: Sequence[tuple[int, Stems]]) -> tuple[Array, Array]:
    """Each name and clue, sorted, where the clue has a phrase's stems tagged in their order."""
    lists, clues = index.stem_clues, len(index.owners)
    postings = lists.rows().astype(np.int64) * clues + lists.values
    tag = np.array(list(map(tag_of, index.stems)))
    by_length: defaultdict[int, list[list[int]]] = defaultdict(list)
    for name, stems in phrases:
        if 0 < min(map(index.frequency, stems), default=0) <= 8 * _MOST_MENTIONS:
            by_length[len(stems)].append([name, *map(index.stems.__getitem__, stems)])
    found = [np.zeros(0, np.int64)]
    for length, rows in by_length.items():
        for batch in np.array_split(np.array(rows), len(rows) // _PHRASES_AT_ONCE + 1):
            names, words = batch[:, 0], batch[:, 1:]
            rarest = lists.sizes(words).argmin(axis=1)
            which, places = lists.places(words[np.arange(len(words)), rarest])
            follower = words[np.arange(len(words)), np.minimum(rarest + 1, length - 1)]
            may = (rarest == length - 1)[which] | (index.tags[places] == tag[follower][which])
            which, clue = which[may], lists.values[places[may]]
            for place in range(length if length > 1 else 0):
                wanted = words[which, place] * clues + clue
                at = np.minimum(np.searchsorted(postings, wanted), len(postings) - 1)
                there = postings[at] == wanted
                if place + 1 < length:
                    there &= index.tags[at] == tag[words[which, place + 1]]
                which, clue = which[there], clue[there]
            found.append(names[which] * clues + clue)
    pairs = np.sort(np.concatenate(found))
    name, clue = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], clues)
    return name, clue


def _guess_kinds(
    index: ArrayIndex, spellings: Sequence[str], uses: Sequence[Name | None]
) -> tuple[Array, Array]:
    """Each sign, such as a last word `River` or a `by` before it, votes as it has for answers."""
    signs: defaultdict[str, int] = defaultdict(count().__next__)
    rows: list[int] = []
    columns: list[int] = []
    weights: list[float] = []
    for row, (spelling, name) in enumerate(zip(spellings, uses, strict=True)):
        words = spelling.strip('"“”').split() or [""]
        own = [f"first {words[0]}", f"last {words[-1]}", f"end {spelling[-3:]} {len(words) > 1}"]
        around = name.neighbours if name else []
        rows += [row] * (len(own) + len(around))
        columns += map(signs.__getitem__, [*own, *around])
        weights += [1.0] * len(own) + [3 / (len(around) + 2)] * len(around)
    shown = csr_array(
        (np.array(weights, np.float32), (rows, columns)), shape=(len(spellings), len(signs))
    )
    answers, width = index.answer_kinds.shape
    places = np.repeat(np.arange(answers), width), index.answer_kinds.ravel()
    shape = len(spellings), max(len(index.kinds), _KINDS)
    weighted = index.answer_shares.ravel().astype(np.float32), places
    asked = csr_array(weighted, shape=shape)[:, :_KINDS]

    usual = (asked.sum(axis=0) + 0.1) / (asked.sum() + 0.1 * _KINDS)
    seen = np.flatnonzero((shown.T @ asked).sum(axis=1) > 0)
    shown = csr_array(shown[:, seen])
    votes = (shown.T @ asked).toarray()
    totals = votes.sum(axis=1, keepdims=True)
    votes /= totals
    telling = (votes * np.log(votes / usual + 1e-9)).sum(axis=1, keepdims=True)
    votes *= (telling + 0.05) ** 1.5 * (totals / (totals + 4)) ** 2

    kinds, shares = np.zeros((2, _KINDS_A_NAME, len(spellings)), np.uint8)
    for start in range(0, len(spellings), _PHRASES_AT_ONCE):
        span = slice(start, start + _PHRASES_AT_ONCE)
        scores = shown[span] @ votes
        best = np.argpartition(-scores, range(_KINDS_A_NAME), axis=1)[:, :_KINDS_A_NAME]
        top = np.take_along_axis(scores, best, axis=1)
        steps = np.round(15 * top / np.maximum(top[:, :1], 1e-9))
        kinds[:, span], shares[:, span] = np.where(steps, best, 0).T, steps.T
    return kinds, shares
