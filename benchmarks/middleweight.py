"""The Middleweight player against its targets, packed and played in the sandbox.

`python benchmarks/middleweight.py` builds it with the training questions and the gallery, and runs
every measure. Name some of `pictures`, `text`, `adversarial` and `speed` to run only those.
"""

import argparse
import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import DATA, check
from player import DEV, descendants, peak_megabytes

from podium import arena, quizbowl
from podium.files.pictures import load_picture
from podium.players import packing
from podium.players.building import build
from podium.players.building.recipe import checkpoint
from podium.players.middleweight import store
from podium.players.middleweight.embeddings import ImageEncoder
from podium.players.packing.middleweight import pack
from podium.quizbowl.scorecards import Scorecard

PICTURES = DATA / "pictures"
TIMED_PICTURES = 12


def holds(label: str, value: float, *, least: float = -np.inf, most: float = np.inf) -> bool:
    met = least <= value <= most
    target = f"at least {least:.4g}" if most == np.inf else f"at most {most:.4g}"
    print(f"{label}: {value:.4g} ({target}: {'met' if met else 'MISSED'})", flush=True)
    return met


def played(entry: Path, questions: quizbowl.Questions, out: Path) -> Scorecard:
    """The arena holds it to the organisers' limits, so a run with no failure is within them."""
    with arena.open_system(arena.inspect_artifact(entry)) as system:
        summary = arena.play(system, questions, out)
        megabytes = sum(map(peak_megabytes, descendants(os.getpid())))
    assert not summary.failures, summary.first_failures
    [run] = quizbowl.read_runs(questions, out)
    card = quizbowl.score(questions, [run]).systems[run.name]
    print(
        f"{out.name}: {card.size_bytes / 1e6:.1f} MB, {megabytes:.0f} MB of memory, slowest call "
        f"{summary.latency['max']:.1f} s; raw accuracy {float(card.raw_accuracy):.3f}, "
        f"{points(card):.2f} points a tossup, bonus accuracy {float(card.bonus_accuracy):.3f}, "
        f"overall {float(card.overall):.4f}",
        flush=True,
    )
    return card


def points(card: Scorecard) -> float:
    return card.tossup_points / len(card.tossups)


def withheld(questions: quizbowl.Questions) -> quizbowl.Questions:
    tossups = {
        qid: replace(each, tokens=tuple(token._replace(picture=None) for token in each.tokens))
        for qid, each in questions.tossups.items()
    }
    bonuses = {
        qid: replace(
            each, parts=tuple(replace(p, picture=None) for p in each.parts), leadin_picture=None
        )
        for qid, each in questions.bonuses.items()
    }
    return quizbowl.Questions(tossups, bonuses)


def pictures(folder: Path) -> list[bool]:
    questions = quizbowl.read_questions(PICTURES / "tossup.json", PICTURES / "bonus.json")
    seeing = played(folder / "entry", questions, folder / "pictures")
    blind = played(folder / "entry", withheld(questions), folder / "pictures withheld")
    gain = float(seeing.bonus_accuracy - blind.bonus_accuracy)
    return [
        holds("Bonus accuracy on pictures", float(seeing.bonus_accuracy), least=0.8),
        holds("Its gain from the pictures", gain, least=0.25),
        holds(
            "Points a tossup gained from the pictures", points(seeing) - points(blind), least=1.5
        ),
    ]


def text(folder: Path) -> list[bool]:
    questions = quizbowl.read_questions(*DEV)
    card = played(folder / "entry", questions, folder / "dev")
    packing.pack(folder / "light")
    bar = float(
        played(folder / "light", questions, folder / "dev, Lightweight").adjusted("middleweight")
    )
    return [
        holds("Raw accuracy", float(card.raw_accuracy), least=0.85),
        holds("Points a tossup", points(card), least=9.2),
        holds("Bonus accuracy", float(card.bonus_accuracy), least=0.62),
        holds("Middleweight adjusted overall", float(card.adjusted("middleweight")), least=bar),
    ]


def adversarial(folder: Path) -> list[bool]:
    """The pictures of the 2026 packets are not among their files."""
    questions = quizbowl.read_questions(DATA / "qanta2026" / "packets")
    played(folder / "entry", questions, folder / "2026")
    return []


def speed(folder: Path) -> list[bool]:
    """CPU time on one thread, from a decoded picture to its vector. The two take turns."""
    import torch
    from transformers import SiglipVisionModel

    torch.set_num_threads(1)
    exact = SiglipVisionModel.from_pretrained(checkpoint(), dtype=torch.float32).eval()
    encoder = ImageEncoder(store.read_model(folder / "built", store.VISION), threads=1)
    seconds, cosines = [], []
    for file in sorted((PICTURES / "tossup" / "images").iterdir())[: TIMED_PICTURES + 1]:
        picture, start = load_picture(file), time.process_time()
        mine, middle = encoder.embed(picture), time.process_time()
        pixels = torch.tensor(np.asarray(picture.resize((224, 224)))).permute(2, 0, 1) / 127.5 - 1
        with torch.inference_mode():
            theirs = exact(pixels[None]).pooler_output[0].numpy()
        seconds.append((middle - start, time.process_time() - middle))
        cosines.append(mine @ theirs / np.linalg.norm(theirs))
    print(f"Cosine with the fp32 embedding: mean {np.mean(cosines):.4f}, least {min(cosines):.4f}")
    return [check("Embedding a picture", *np.median(seconds[1:], axis=0), "s", at_most=0.5)]


def main() -> None:
    measures = {each.__name__: each for each in (pictures, text, adversarial, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--bare", action="store_true", help="build with no data and no gallery")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the entry and its runs here")
    options = parser.parse_args()
    sources = {"data": [DATA / "quizbowl"], "gallery": [PICTURES / "gallery"]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        build(folder / "built", **({} if options.bare else sources))
        pack(folder / "entry", folder / "built")
        verdicts = [met for name in options.measures for met in measures[name](folder)]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
