"""Learns the Middleweight player's second trees, and shows what names and mentions are worth.

`python benchmarks/middleweight_reranker.py WORK` holds tournaments out of the index, plays them,
and prints the ablation. `--write` replaces the shipped trees. Each step is kept in the folder WORK.
"""

import argparse
import gc
import json
import pickle
from array import array
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from measure import DATA

from podium.players.building.mentions import mention_tables
from podium.players.building.names import find_names
from podium.players.lightweight.candidates import Shortlist
from podium.players.lightweight.player import SHIPPED
from podium.players.lightweight.reranker import Reranker
from podium.players.lightweight.store import Store, write_store
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.middleweight import guesser
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.guesser import FEATURES, Guesser
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.store import read_arrays, to_array
from podium.players.training.boosting import fit_reranker
from podium.players.training.corpus import Item
from podium.players.training.examples import RerankerExamples, accepts, turns
from podium.players.training.indexing import build_index
from podium.players.training.recipe import prepare
from podium.players.training.selection import by_usefulness, split_folds, without_duplicates

TESTED = ("2022 ACF Nationals", "2021 SMH", "2021 DART I")
"""The academic tournaments of the one fold that the Lightweight player's reranker never saw."""
NEW = FEATURES.index("new")


def hold_out(work: Path) -> None:
    corpus = prepare([DATA / "quizbowl"], lambda *_: None)
    items, clues, answers = corpus.items, corpus.clues, corpus.answers
    *seen, tested = split_folds(items, 5, 2_400, 0)
    rest = sorted(set(range(len(items))).difference(*seen, tested))
    taught = [rest[at] for at in split_folds([items[each] for each in rest], 1, 9_000, 0)[0]]
    held = {*taught, *tested}
    kept = np.zeros(len(corpus.clue_answer), bool)
    kept[by_usefulness(corpus, ~np.isin(clues.text_item, list(held))[clues.clue_text])] = True
    write_store(work / "held", *build_index(corpus, kept), {})
    known = (item for number, item in enumerate(items) if number not in held)
    found = find_names(text for item in known for text in (*item.texts, item.leadin or ""))
    np.savez(work / "held/mentions.npz", **mention_tables(ArrayIndex(Store(work / "held")), found))

    lines = (answer.line for item in items for answer in item.answers)
    merged = zip(lines, answers.text_answer, strict=True)
    (work / "names.pk").write_bytes(
        pickle.dumps({k: answers.names[n] for k, n in merged if n >= 0})
    )
    fresh = set(without_duplicates(corpus, [*taught, *tested], kept))
    folds = [[items[each] for each in fold if each in fresh] for fold in (taught, tested)]
    (work / "items.pk").write_bytes(pickle.dumps(folds))


def play(
    mentions: Mentions, merged: dict[str, str], items: list[Item], sample: Random | None
) -> Iterator[dict]:
    """Each shortlist, and which of its names are right."""
    reader = Guesser(mentions, json.loads(Store(SHIPPED).raw("trees"))["reranker"], [])
    tracker = QuestionTracker(mentions.index)
    for item in items:

        @cache
        def right(answer, name, text, item=item):
            # Many lines underline nothing, so the matcher wants "Federal Republic of Nigeria".
            merges = "<" not in answer.line and name == merged.get(answer.line)
            return merges or accepts(answer, name, item, text)

        for question, text, answer, points in turns(tracker, item, sample):
            names, rows = reader.shortlist(question)
            if names:
                whole = item.texts[0] if item.tossup else text
                verdicts = [right(answer, mentions.names[name], whole) for name in names]
                yield {"rows": np.float32(rows), "right": verdicts, "is_part": not points}


def learn(taught: list[dict]) -> list:
    examples = RerankerExamples(
        [len(turn["right"]) for turn in taught],
        array("f", np.concatenate([turn["rows"] for turn in taught]).tobytes()),
        [each for turn in taught for each in turn["right"]],
    )
    return fit_reranker(examples, 0)


def report(label: str, tested: list[dict], trees: list, *, new_names: bool) -> None:
    reranker, right = Reranker(trees or [0.0], len(FEATURES)), {True: [], False: []}
    for turn in tested:
        ranked = reranker.rank(Shortlist(list(range(len(turn["rows"]))), turn["rows"].tolist()))
        best = next(each for each in ranked if new_names or not each.row[NEW])
        right[turn["is_part"]].append(turn["right"][best.answer])
    parts, points = (f"{np.mean(each):.3f} of {len(each):,}" for each in right.values())
    print(f"{label}: {parts} bonus parts, {points} decision points", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--lots", type=int, default=14, help="of 500 questions to learn from")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    work = options.work
    gc.disable()
    if not (work / "items.pk").exists():
        hold_out(work)
    taught, tested = pickle.loads((work / "items.pk").read_bytes())
    merged = pickle.loads((work / "names.pk").read_bytes())
    mentions = Mentions(ArrayIndex(Store(work / "held")), read_arrays(work / "held/mentions.npz"))
    for fold in (taught, tested):
        Random(0).shuffle(fold)
    tested = [item for item in tested if item.origin.tournament in TESTED]

    def played(name: str, items: list[Item], sample: Random | None = None) -> list[dict]:
        if not (file := work / f"{name}.pk").exists():
            file.write_bytes(pickle.dumps(list(play(mentions, merged, items, sample))))
        return pickle.loads(file.read_bytes())

    lots = (
        played(f"lot-{n}", taught[500 * n : 500 * (n + 1)], Random(n)) for n in range(options.lots)
    )
    trees = learn([turn for lot in lots for turn in lot])
    bonuses, tossups = ([each for each in tested if each.tossup is kind] for kind in (False, True))
    tested = played("bonuses", bonuses[:500]) + played("tossups", tossups[:100])
    report("The Lightweight player's trees", tested, [], new_names=False)
    report("With mentions of known answers", tested, trees, new_names=False)
    report("With names that were never answers", tested, trees, new_names=True)
    if options.write:
        np.savez_compressed(guesser.SHIPPED, trees=to_array(trees))


if __name__ == "__main__":
    main()
