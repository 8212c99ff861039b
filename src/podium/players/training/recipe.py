"""The whole of training, step by step."""

import gc
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from podium.files import InputError, Problem, some
from podium.files.atomic import updating_folder
from podium.files.folders import check_output_folder
from podium.players.lightweight.index import Index
from podium.players.lightweight.postings import MAX_CLUES
from podium.players.lightweight.reranker import Reranker
from podium.players.lightweight.store import CARD, FILES, Store, write_store
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.lightweight.trees import Tree
from podium.players.progress import Progress, with_progress
from podium.players.training.answers import merge_answers
from podium.players.training.boosting import fit_reranker
from podium.players.training.clues import read_clues
from podium.players.training.corpus import Item, read_items
from podium.players.training.examples import RerankerExamples, add_examples
from podium.players.training.indexing import Corpus, Mask, build_index
from podium.players.training.selection import by_usefulness, split_folds, without_duplicates
from podium.players.training.stopping import PolicyExamples, fit_policy
from podium.quizbowl.answers import parse_answer_line

REHEARSALS = 12_000
_FOLDS = 5
_ROOM_FOR_CODE_AND_TREES = 300_000
_FITTING_STEPS = 8


@contextmanager
def gc_paused() -> Iterator[None]:
    """Training holds millions of small objects, which the collector would walk again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@gc_paused()
def train(
    data: Iterable[str | Path],
    out: str | Path,
    *,
    megabytes: float = 50,
    rehearsals: int = REHEARSALS,
    seed: int = 0,
    progress: Progress = lambda step, done, total: None,
) -> None:
    """Train a Lightweight player on question files and articles, and write it to the folder `out`.

    The least useful clues are dropped until the packed player fits in `megabytes`. Up to
    `rehearsals` questions are held out, a fold at a time, to learn to rerank and to commit.
    Raises InputError for faults in the data.
    """
    check_output_folder(out := Path(out), CARD)
    corpus = prepare([Path(path) for path in data], progress)
    progress("Indexing", 0, 1)
    kept, postings, tables = index_within(corpus, megabytes)
    folds = split_folds(corpus.items, _FOLDS, rehearsals // _FOLDS, seed)
    trees, commit_at = _learn(corpus, kept, folds, seed, progress)
    items = corpus.items
    card = {
        "player": "lightweight",
        "tossups": sum(item.tossup for item in items),
        "bonuses": sum(item.leadin is not None for item in items),
        "articles": sum(item.article for item in items),
        "answers": len(np.unique(corpus.clue_answer[kept])),
        "clues": int(kept.sum()),
        "trees": {name: len(each) for name, each in trees.items()},
        "commit_at": commit_at,
        "settings": {"megabytes": megabytes, "rehearsals": rehearsals, "seed": seed},
    }
    with updating_folder(out) as draft:
        write_store(draft, postings, {**tables, "trees": json.dumps(trees).encode()}, card)


def prepare(paths: Sequence[Path], progress: Progress) -> Corpus:
    progress("Reading", 0, 1)
    corpus = build_corpus(read_items(paths), progress)
    if not (corpus.clue_answer >= 0).any():
        raise InputError(
            Problem("holds no question that has both words and an answer", some(paths))
        )
    return corpus


def build_corpus(items: Sequence[Item], progress: Progress, kinds: Sequence[str] = ()) -> Corpus:
    answers = [answer for item in items for answer in item.answers]
    distinct = with_progress("Parsing answer lines", list(dict.fromkeys(answers)), progress)
    parsed = {each: parse_answer_line(each.line, each.alternatives) for each in distinct}
    lines = [parsed[answer] for answer in answers]
    progress("Splitting clues", 0, 1)
    clues = read_clues(items, [line.primary for line in lines], kinds)
    progress("Merging answers", 0, 1)
    return Corpus(items, clues, merge_answers(lines, clues))


def index_within(corpus: Corpus, megabytes: float) -> tuple[Mask, bytes, dict[str, bytes]]:
    room = megabytes * 1e6 - _ROOM_FOR_CODE_AND_TREES
    ranked = by_usefulness(corpus, np.ones(len(corpus.clue_answer), bool))[:MAX_CLUES]
    for _ in range(_FITTING_STEPS):
        kept = np.zeros(len(corpus.clue_answer), bool)
        kept[ranked] = True
        postings, tables = build_index(corpus, kept)
        with TemporaryDirectory() as folder:
            write_store(Path(folder), postings, tables, {})
            size = sum(Path(folder, name).stat().st_size for name in FILES)
        if size <= room:
            return kept, postings, tables
        ranked = ranked[: max(1, int(len(ranked) * max(room / size, 0) * 0.98))]
    raise InputError(f"a player of these questions does not fit in {megabytes:g} MB")


def _learn(
    corpus: Corpus, kept: Mask, folds: Sequence[Sequence[int]], seed: int, progress: Progress
) -> tuple[dict[str, list[Tree]], float]:
    """The last fold is kept from the reranker, so that its confidence is judged fairly."""
    examples, plays, sample = RerankerExamples(), PolicyExamples(), Random(seed)
    for number, fold in enumerate(folds[:-1], 1):
        for index, tracker, item in _held_out(corpus, kept, fold, number, progress):
            add_examples(index, tracker, item, sample, examples)
    progress("Learning to rerank", 0, 1)
    trees = fit_reranker(examples, seed)
    reranker = Reranker(trees)
    last = _held_out(corpus, kept, folds[-1], len(folds), progress) if trees else ()
    for index, tracker, item in last:
        plays.add(index, tracker, reranker, item)
    progress("Learning to commit", 0, 1)
    calibration, commit_at = fit_policy(plays, seed)
    return {"reranker": trees, "calibration": calibration}, commit_at


def _held_out(
    corpus: Corpus, kept: Mask, fold: Sequence[int], place: int, progress: Progress
) -> Iterator[tuple[Index, QuestionTracker, Item]]:
    """Each of a fold's questions, with an index of all the others."""
    known = kept & ~np.isin(corpus.clues.text_item, fold)[corpus.clues.clue_text]
    if not fold or not known.any():
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_store(Path(folder), *build_index(corpus, known), {})
        index = Index(Store(Path(folder)))
        tracker, step = QuestionTracker(index), f"Rehearsing fold {place} of {_FOLDS}"
        for number in with_progress(step, without_duplicates(corpus, fold, known), progress):
            yield index, tracker, corpus.items[number]
