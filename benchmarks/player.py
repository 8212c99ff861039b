"""The Lightweight player against its targets, packed and played in the sandbox.

`python benchmarks/player.py` measures the shipped weights, or with `--weights DIR` others. With
`--budgets 5 10 20` it also prunes the index to each size, in megabytes, and draws the plot.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import bm25s
from measure import DATA, check

from podium import arena, quizbowl
from podium.players import Player
from podium.players.lightweight.candidates import SHORTLIST
from podium.players.lightweight.evidence import K1, B
from podium.players.lightweight.index import Index
from podium.players.lightweight.player import SHIPPED
from podium.players.lightweight.store import Store, write_store
from podium.players.lightweight.text import read_sentences
from podium.players.packing import pack
from podium.quizbowl.analysis import profile

DEV = [DATA / "quizbowl" / f"dev-{kind}.jsonl.gz" for kind in ("tossups", "bonuses")]
PLOT = Path(__file__).parent.parent / "docs" / "lightweight.png"
RULES = quizbowl.Rules()
TOSSUPS_A_TURN = 20
SAMPLE_STEP = 4
"""The timing and the plot use every fourth question."""


def played(
    weights: Path, questions: quizbowl.Questions, folder: Path
) -> tuple[quizbowl.Run, float]:
    """The run, and the peak resident memory of all that ran in the sandbox."""
    pack(folder / "entry", weights)
    with arena.open_system(arena.inspect_artifact(folder / "entry")) as system:
        summary = arena.play(system, questions, folder / "lightweight")
        megabytes = sum(map(peak_megabytes, descendants(os.getpid())))
    assert not summary.failures, summary.first_failures
    assert megabytes, "the player's process was not found"
    [run] = quizbowl.read_runs(questions, folder / "lightweight")
    return run, megabytes


def descendants(pid: int) -> Iterator[int]:
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, listing.read_text().split()):
            yield child
            yield from descendants(child)


def peak_megabytes(pid: int) -> float:
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0


def sample_of(questions: quizbowl.Questions) -> quizbowl.Questions:
    kinds = questions.tossups, questions.bonuses
    return quizbowl.Questions(*(dict(list(kind.items())[::SAMPLE_STEP]) for kind in kinds))


def figures(weights: Path, questions: quizbowl.Questions, folder: Path) -> dict[str, float]:
    run, megabytes = played(weights, questions, folder)
    results = quizbowl.score(questions, [run])
    card = results.systems[run.name]
    sooner = []
    for qid, result in card.tossups.items():
        # A tossup that no human got right has no median, and is left out.
        if buzzes := [b.position for b in questions.tossups[qid].human_buzzes if b.correct]:
            sooner.append(result.points > 0 and result.commit.position < statistics.median(buzzes))
    return {
        "Artifact size, MB": card.size_bytes / 1e6,
        "Raw accuracy": float(card.raw_accuracy),
        "Points a tossup": card.tossup_points / len(card.tossups),
        "Bonus accuracy": float(card.bonus_accuracy),
        "Overall": float(card.overall),
        "Lightweight adjusted overall": float(card.adjusted("lightweight")),
        "Right before the median correct human buzz": statistics.mean(sooner),
        "Expected calibration error": profile(card, results).calibration_error,
        "Memory, MB": megabytes,
    }


def meets_targets(measured: dict[str, float]) -> bool:
    at_most = {"Artifact size, MB": 50, "Expected calibration error": 0.05, "Memory, MB": 300}
    at_least = {
        "Raw accuracy": 0.80,
        "Points a tossup": 8.5,
        "Bonus accuracy": 0.55,
        "Lightweight adjusted overall": 0.50,
        "Right before the median correct human buzz": 0.45,
    }
    verdicts = []
    for label, value in measured.items():
        target, bound = "", at_most.get(label, at_least.get(label))
        if bound is not None:
            verdicts.append(value <= bound if label in at_most else value >= bound)
            side = "most" if label in at_most else "least"
            target = f" (at {side} {bound}: {'met' if verdicts[-1] else 'MISSED'})"
        print(f"{label}: {value:.4g}{target}", flush=True)
    return all(verdicts)


def terms(text: str) -> list[str]:
    found = []
    for sentence in read_sentences(text):
        stems = [stem for word in sentence for stem in word.stems]
        found += [*stems, *map(" ".join, pairwise(stems))]
    return list(dict.fromkeys(found))


def same_profiles(weights: Path, queries: list[list[str]]) -> bm25s.BM25:
    """The player's profiles, less the terms in no query, which bm25s would never look at."""
    index = Index(Store(weights))
    tfidf_vectors, vocabulary = [[] for _ in range(len(index))], {}
    for term in dict.fromkeys(term for query in queries for term in query):
        for clue in index.term(*term.split()).clues:
            tfidf_vectors[index.owners[clue]].append(vocabulary.setdefault(term, len(vocabulary)))
    rival = bm25s.BM25(k1=K1, b=B)
    rival.index(bm25s.tokenization.Tokenized(tfidf_vectors, vocabulary), show_progress=False)
    return rival


def keeps_up_with_bm25s(weights: Path, questions: quizbowl.Questions) -> bool:
    """The player starts with empty caches. bm25s gets its queries tokenised, and in batches.

    They take turns, so that a busy spell slows them alike.
    """
    tossups = list(questions.tossups.values())
    turns = [
        [t.words_through(point) for t in turn for point in t.decision_points(RULES)]
        for turn in (
            tossups[at : at + TOSSUPS_A_TURN] for at in range(0, len(tossups), TOSSUPS_A_TURN)
        )
    ]
    queries = [list(map(terms, prefixes)) for prefixes in turns]
    rival = same_profiles(weights, [query for turn in queries for query in turn])
    player, points = Player(weights), sum(map(len, turns))
    spent = {(who, clock): 0.0 for who in ("player", "bm25s") for clock in ("CPU", "wall")}

    def timed(who, work, *arguments, **options):
        cpu, wall = time.process_time(), time.perf_counter()
        work(*arguments, **options)
        spent[who, "CPU"] += (time.process_time() - cpu) * 1000 / points
        spent[who, "wall"] += (time.perf_counter() - wall) * 1000 / points

    for prefixes, batch in zip(turns, queries, strict=True):
        timed("player", list, map(player.tossup, prefixes))
        timed("bm25s", rival.retrieve, batch, k=SHORTLIST, show_progress=False)
    met = [
        check(
            f"A decision point, {c} time", spent["player", c], spent["bm25s", c], "ms", at_most=10
        )
        for c in ("CPU", "wall")
    ]
    return all(met)


def place_in_2026(weights: Path, folder: Path) -> None:
    """The real entrants saw the pictures, which are not among these files."""
    questions = quizbowl.read_questions(DATA / "qanta2026" / "packets")
    runs = [*quizbowl.read_runs(questions, DATA / "qanta2026" / "runs")]
    run, _ = played(weights, questions, folder)
    cards = quizbowl.score(questions, [*runs, run]).systems.values()
    print("On the 2026 packets: points a tossup, raw accuracy, bonus accuracy, overall")
    for card in sorted(cards, key=lambda card: -card.overall):
        shares = (card.raw_accuracy, card.bonus_accuracy, card.overall)
        row = " ".join(f"{float(share):.3f}" for share in shares)
        print(f"  {card.name:18} {card.tossup_points / len(card.tossups):5.2f} {row}")


def at_budgets(
    budgets: list[float], weights: Path, questions: quizbowl.Questions, folder: Path
) -> list[dict]:
    """Each budget gets the index that `train --megabytes` would give it, and the same policy."""
    from podium.players.training import recipe

    corpus, measured = recipe.prepare([DATA / "quizbowl"], lambda *_: None), []
    trees, card = Store(weights).raw("trees"), {"commit_at": Store(weights).commit_at}
    for budget in budgets:
        here = folder / f"{budget}"
        _, postings, tables = recipe.index_within(corpus, budget)
        write_store(here / "weights", postings, {**tables, "trees": trees}, card)
        measured.append(figures(here / "weights", questions, here))
        print(f"Within {budget:g} MB:", *(f"{k} {v:.4g};" for k, v in measured[-1].items()))
    return [*measured, figures(weights, questions, folder / "whole")]


def draw(measured: list[dict]) -> None:
    """The last of them is the shipped player."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.8), dpi=130, layout="constrained")
    axes = figure.subplots()
    sizes = [each["Artifact size, MB"] for each in measured]
    for label, colour, shift in (
        ("Overall", "#6b7280", 7),
        ("Lightweight adjusted overall", "#1d4ed8", -14),
    ):
        scores = [each[label] for each in measured]
        axes.plot(sizes, scores, "o-", color=colour, label=label)
        for point in zip(sizes, scores, strict=True):
            place = {"xytext": (0, shift), "textcoords": "offset points", "ha": "center"}
            axes.annotate(f"{point[1]:.3f}", point, color=colour, fontsize=8, **place)
    axes.axvline(sizes[-1], color="#d1d5db", linestyle=":", zorder=0, label="The shipped player")
    axes.set(xlabel="Size of the packed artifact (MB)", ylabel="Score on every fourth dev question")
    axes.margins(0.08, 0.15)
    axes.set_xlim(left=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower center")
    figure.savefig(PLOT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--budgets", type=float, nargs="+", default=[], metavar="MB")
    options = parser.parse_args()
    questions = quizbowl.read_questions(*DEV)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shipped = figures(options.weights, questions, folder / "dev")
        met = meets_targets(shipped)
        met &= keeps_up_with_bm25s(options.weights, sample_of(questions))
        place_in_2026(options.weights, folder / "2026")
        if options.budgets:
            draw(at_budgets(sorted(options.budgets), options.weights, sample_of(questions), folder))
    sys.exit(not met)


if __name__ == "__main__":
    main()
