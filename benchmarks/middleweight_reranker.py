"""Learns the Middleweight player's reranker, and shows what each part of its reading is worth.

`python benchmarks/middleweight_reranker.py WORK` holds tournaments out of the index, plays them,
and prints the ablation. `--write` replaces the shipped network, and `--models` also tries two
pretrained models over the best candidates. Each step is kept in the folder WORK.
"""

import argparse
import gc
import json
import pickle
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from measure import DATA

from podium.players.building.mentions import mention_tables
from podium.players.building.names import find_names
from podium.players.lightweight.player import SHIPPED
from podium.players.lightweight.reranker import Reranker
from podium.players.lightweight.store import Store, write_store
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.middleweight import network
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.network import Network, signed_log
from podium.players.middleweight.ragged import spans
from podium.players.middleweight.shortlist import FEATURES, Shortlister
from podium.players.middleweight.store import read_arrays
from podium.players.training.corpus import Item
from podium.players.training.examples import accepts, turns
from podium.players.training.indexing import build_index
from podium.players.training.recipe import prepare
from podium.players.training.selection import by_usefulness, split_folds, without_duplicates

TESTED = ("2022 ACF Nationals", "2021 SMH", "2021 DART I")
"""The academic tournaments of the one fold that the Lightweight player's reranker never saw."""
BATCH, HIDDEN, EPOCHS, DROPOUT, RATE, DECAY = 64, 96, 8, 0.15, 3e-3, 0.7
ENSEMBLE = 4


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


def add_examples(mentions: Mentions, items: list[Item], sample: Random | None) -> Iterator[dict]:
    shortlister = Shortlister(
        mentions, Reranker(json.loads(Store(SHIPPED).raw("trees"))["reranker"])
    )
    tracker = QuestionTracker(mentions.index)
    for number, item in enumerate(items):
        right = cache(lambda answer, name, text, item=item: accepts(answer, name, item, text))
        guessed = {}
        for question, text, answer, points in turns(tracker, item, sample):
            names, rows, light = shortlister.shortlist(question, guessed)
            if names:
                whole = item.texts[0] if item.tossup else text
                ok = [right(answer, mentions.names[name], whole) for name in names]
                guessed = {} if item.tossup else {**guessed, light[0].answer: light[0].chance}
                played = {"q": number, "text": text, "ans": answer.line, "points": points}
                yield {**played, "names": names, "rows": rows, "ok": ok}


class Turns:
    """Shortlists end to end."""

    def __init__(self, played: list[dict], names: list[str], merged: dict[str, str]) -> None:
        self.played = played
        self.rows = np.concatenate([turn["rows"] for turn in played])
        # Many training lines underline nothing, so the matcher wants "Federal Republic of Nigeria".
        self.right = np.array(
            [
                ok or ("<" not in turn["ans"] and names[name] == merged.get(turn["ans"]))
                for turn in played
                for name, ok in zip(turn["names"], turn["ok"], strict=True)
            ]
        )
        self.sizes = np.array([len(turn["ok"]) for turn in played])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.is_part = np.array([turn["points"] == 0 for turn in played])

    def best(self, scores: np.ndarray, count: int = 1) -> np.ndarray:
        lists = zip(self.starts, np.split(scores, self.starts[1:]), strict=True)
        return np.array([start + np.resize(np.argsort(-each), count) for start, each in lists])

    def report(self, label: str, scores: np.ndarray) -> None:
        right = self.right[self.best(scores)[:, 0]]
        parts, points = right[self.is_part], right[~self.is_part]
        print(
            f"{label}: {parts.mean():.3f} of {len(parts):,} bonus parts, "
            f"{points.mean():.3f} of {len(points):,} decision points",
            flush=True,
        )


def fit(taught: Turns, used: np.ndarray, seed: int) -> Network:
    """AdamW on a softmax over a shortlist and "none of these". Only `used` features count."""
    draw, width, real = np.random.default_rng(seed), len(FEATURES), np.float32
    flat = signed_log(taught.rows)
    weights = [real(draw.normal(0, 0.05, (width, HIDDEN)))]
    weights += [np.zeros(size, real) for size in (HIDDEN, HIDDEN, width, 1)]
    net = Network(
        flat.mean(axis=0), real(np.where(used, flat.std(axis=0) + 1e-3, np.inf)), *weights
    )
    inputs = net.inputs(taught.rows)
    moments = [np.zeros((2, *each.shape), real) for each in weights]
    order = np.concatenate([draw.permutation(len(taught.sizes)) for _ in range(EPOCHS)])
    batches = order[: len(order) // BATCH * BATCH].reshape(-1, BATCH)
    for step, batch in enumerate(batches, 1):
        which, at = spans(taught.starts[batch], taught.sizes[batch])
        x, mask = inputs[at], real((draw.random((BATCH, HIDDEN)) > DROPOUT) / (1 - DROPOUT))[which]
        active = np.maximum(x @ net.hidden + net.hidden_bias, 0) * mask
        scores = taught.rows[at, 0] + active @ net.output + x @ net.direct + net.bias
        odds = np.exp(np.clip(scores, -30, 30))
        wanted = odds * taught.right[at]
        error = odds / (1 + np.bincount(which, odds))[which]
        error = real((error - wanted / (np.bincount(which, wanted) + 1e-30)[which]) / BATCH)
        back = np.outer(error, net.output) * (active > 0) * mask
        slopes = x.T @ back, back.sum(axis=0), active.T @ error, x.T @ error, error.sum()
        rate = RATE * min(step / 30, 1) * (1 - step / len(batches))
        for each, slope, (mean, square) in zip(weights, slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            each -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * each)
    return net


def ensemble(taught: Turns) -> Network:
    """The mean of several networks is one wider network."""
    nets = [fit(taught, np.ones(len(FEATURES), bool), seed) for seed in range(ENSEMBLE)]
    mean, spread, hidden, hidden_bias, output, direct, bias = zip(*nets, strict=True)
    wide = np.hstack(hidden), np.hstack(hidden_bias), np.hstack(output) / ENSEMBLE
    return Network(mean[0], spread[0], *wide, np.mean(direct, axis=0), np.mean(bias, axis=0))


def pretrained() -> Iterator[tuple[str, Callable[[str, list[str]], np.ndarray]]]:
    import torch
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

    torch.set_grad_enabled(False)
    name = "intfloat/e5-small-v2"
    split, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    def embed(texts: list[str]) -> torch.Tensor:
        tokens = split([f"query: {text}" for text in texts], padding=True, return_tensors="pt")
        summed = (model(**tokens).last_hidden_state * tokens.attention_mask[..., None]).sum(dim=1)
        return torch.nn.functional.normalize(summed)

    yield name, lambda text, names: (embed(names) @ embed([text])[0]).numpy()

    name = "cross-encoder/ms-marco-MiniLM-L6-v2"
    split = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name)

    def cross(text: str, names: list[str]) -> np.ndarray:
        tokens = split([text] * len(names), names, padding=True, return_tensors="pt")
        return model(**tokens).logits[:, 0].numpy()

    yield name, cross


def try_pretrained(tested: Turns, scores: np.ndarray, names: list[str]) -> None:
    """An upper bound on each model's gain, since its weight is chosen on these same parts."""
    top = tested.best(scores, 3)
    right = tested.right[top]
    close = tested.is_part & right.any(axis=1) & (scores[top[:, 0]] - scores[top[:, 1]] < 2.5)
    numbers = np.concatenate([turn["names"] for turn in tested.played])
    for model, likeness in pretrained():
        extra = np.zeros(top.shape)
        for at in np.flatnonzero(close):
            extra[at] = likeness(tested.played[at]["text"], [names[n] for n in numbers[top[at]]])
        extra /= extra[close].std(axis=1).mean()
        picks = [(scores[top] + weight * extra).argmax(axis=1) for weight in (0.1, 0.2, 0.4, 0.8)]
        best = max(right[np.arange(len(top)), pick][tested.is_part].mean() for pick in picks)
        print(f"With {model} over the best three: {best:.3f} of the bonus parts", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--lots", type=int, default=14, help="of 500 questions to learn from")
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--models", action="store_true")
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

    def played(lots: dict[str, tuple[list[Item], Random | None]]) -> Turns:
        every = []
        for name, (items, sample) in lots.items():
            if not (file := work / f"r_{name}.pk").exists():
                file.write_bytes(pickle.dumps(list(add_examples(mentions, items, sample))))
            every += pickle.loads(file.read_bytes())
        return Turns(every, mentions.names, merged)

    lots = {f"tr{n}": (taught[500 * n : 500 * (n + 1)], Random(n)) for n in range(options.lots)}
    bonuses, tossups = ([each for each in tested if each.tossup is kind] for kind in (False, True))
    taught, tested = (
        played(lots),
        played({"vb": (bonuses[:500], None), "vt": (tossups[:100], None)}),
    )

    answers_only = -99 * tested.rows[:, FEATURES.index("new")]
    tested.report("The Lightweight player's trees", tested.rows[:, 0] + answers_only)
    unmentioned = [not name.startswith(("mention", "retrieved", "cover")) for name in FEATURES]
    plain = fit(taught, np.array(unmentioned), 0).scores(tested.rows)
    tested.report("With the network, blind to mentions", plain + answers_only)
    scores = (net := ensemble(taught)).scores(tested.rows)
    tested.report("With mentions of known answers", scores + answers_only)
    tested.report("With names that were never answers", scores)
    if options.write:
        np.savez_compressed(network.SHIPPED, **net._asdict())
    if options.models:
        try_pretrained(tested, scores, mentions.names)


if __name__ == "__main__":
    main()
