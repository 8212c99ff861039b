"""Adding a user's questions to an index that already knows others."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from podium.files import InputError
from podium.players.building.entity_linking import EntityLinker
from podium.players.lightweight.index import KINDS_AN_ANSWER, PRIORS
from podium.players.lightweight.postings import MAX_CLUES, TAGS
from podium.players.lightweight.store import Store, write_store
from podium.players.lightweight.text import read_sentences
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.ragged import Array
from podium.players.progress import Progress, with_progress
from podium.players.training.corpus import Item
from podium.players.training.indexing import build_index, encode_postings
from podium.players.training.recipe import build_corpus
from podium.players.training.selection import by_usefulness


def unknown_items(index: ArrayIndex, items: Sequence[Item], progress: Progress) -> list[Item]:
    """Those with a sentence that is not yet a clue."""
    codes = np.random.default_rng(0).integers(1, 1 << 50, size=len(index.stems))
    prints = np.zeros(len(index.owners), np.int64)
    np.add.at(prints, index.stem_clues.values, codes[index.stem_clues.rows()])
    known, code_of = {0, *prints.tolist()}, dict(zip(index.stems, codes.tolist(), strict=True))
    return [
        item
        for item in with_progress("Looking for new clues", items, progress)
        if any(
            sum(code_of.get(stem, -1) for stem in {s for word in sentence for s in word.stems})
            not in known
            for text in item.texts
            for sentence in read_sentences(text)
        )
    ]


def extend(base: Store, items: Sequence[Item], out: Path, progress: Progress) -> None:
    """Write the index of `base` with these items' new clues."""
    old = ArrayIndex(base)
    tables = {name: base.raw(name) for name in base.tables()}
    postings = base.postings[:]
    if items := unknown_items(old, items, progress):
        corpus = build_corpus(items, progress, list(old.kinds))
        kept = np.zeros(len(corpus.clue_answer), bool)
        kept[by_usefulness(corpus, ~kept)] = True
        if len(old.owners) + kept.sum() > MAX_CLUES:
            raise InputError(
                f"these questions take the player past its limit of {MAX_CLUES:,} clues"
            )
        if kept.any():
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                write_store(Path(folder), *build_index(corpus, kept), {})
                postings, merged = _merged(base, old, Store(Path(folder)))
            tables |= merged
    write_store(out, postings, tables, {"player": "middleweight", "commit_at": base.commit_at})


def _merged(base: Store, old: ArrayIndex, more: Store) -> tuple[bytes, dict[str, bytes]]:
    new = ArrayIndex(more)
    numbers = _numbers(old, new)
    added = np.flatnonzero(numbers >= len(old))
    owners = np.concatenate([old.clue_answer, numbers[new.clue_answer]])
    order = np.argsort(owners, kind="stable")
    places = np.argsort(order)
    texts = np.argsort(np.concatenate([old.text_answer, numbers[new.text_answer]]), kind="stable")

    stems = {stem: at for at, stem in enumerate(old.stems | new.stems)}
    renumbered = np.array([stems[stem] for stem in new.stems])
    stem = np.concatenate([old.stem_clues.rows(), renumbered[new.stem_clues.rows()]])
    clue = places[np.concatenate([old.stem_clues.values, new.stem_clues.values + len(old.owners)])]
    packed = np.sort((stem * len(owners) + clue) * TAGS + np.concatenate([old.tags, new.tags]))
    stem, clue = np.divmod(packed // TAGS, len(owners))
    postings, tables = encode_postings(stem, clue, packed % TAGS)

    def joined(name: str, places: Array) -> bytes:
        return np.frombuffer(base.raw(name) + more.raw(name), np.uint8)[places].tobytes()

    def widened(name: str, rows: int, kind: str = "u1") -> bytes:
        first, second = (np.frombuffer(s.raw(name), kind).reshape(rows, -1) for s in (base, more))
        return np.hstack([first, second[:, added]]).tobytes()

    return postings, {
        **tables,
        "stems": "\n".join(stems).encode(),
        "names": "\n".join([*old.names, *(new.names[at] for at in added)]).encode(),
        "keys": "\n".join([*old.keys, *(new.keys[at] for at in added)]).encode(),
        "answer_clues": np.bincount(owners).astype("<u4").tobytes(),
        "text_clues": joined("text_clues", texts),
        "clue_lengths": joined("clue_lengths", order),
        "clue_sources": joined("clue_sources", order),
        "priors": widened("priors", len(PRIORS)),
        "answer_kinds": widened("answer_kinds", KINDS_AN_ANSWER, "<u2"),
        "answer_kind_counts": widened("answer_kind_counts", KINDS_AN_ANSWER),
    }


def _numbers(old: ArrayIndex, new: ArrayIndex) -> Array:
    """Each new answer's number: that of the same answer in the old index, or one past its end."""
    linker, kinds = EntityLinker(old), list(old.kinds)
    usual = zip(new.names, new.answer_kinds[:, 0], new.answer_shares[:, 0], strict=True)
    numbers = np.array([linker.find(n, kinds[k] if share else "").answer for n, k, share in usual])
    unknown = numbers < 0
    numbers[unknown] = len(old) + np.arange(unknown.sum())
    return numbers
