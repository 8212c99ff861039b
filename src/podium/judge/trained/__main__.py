"""Rebuild the local judge's head: `python -m podium.judge.trained BENCHMARK SUBMISSION...`."""

import argparse
import shelve
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from podium import audio, extras
from podium.caches import cache_folder
from podium.files import InputError
from podium.judge.agreement import auc
from podium.judge.labels import read_labels
from podium.judge.trained.base_models import BaseModels
from podium.judge.trained.training_chains import training_chains

if TYPE_CHECKING:
    from podium.judge.trained.training import Example

LABELS = Path(__file__).parent / "labels.jsonl"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m podium.judge.trained", description=__doc__)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("submissions", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="the .safetensors file to write")
    parser.add_argument("--labels", type=Path, default=LABELS, help="default: Podium's, for MMAR")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args(arguments)
    if given.out.suffix != ".safetensors" or not given.out.parent.is_dir():
        parser.error("--out must be a .safetensors file in a folder that exists")
    try:
        _rebuild(given.benchmark, given.submissions, given.labels, given.out, given.seed)
    except (InputError, extras.MissingExtraError, audio.JudgeError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


def _rebuild(source: Path, entries: list[Path], labelled: Path, out: Path, seed: int) -> None:
    extras.require("judge", "Training the judge")
    from podium.judge.trained import training

    benchmark = audio.read_benchmark(source)
    submissions = [audio.read_submission(path, benchmark, lenient=True) for path in entries]
    chains = list(training_chains(read_labels(labelled, benchmark, submissions), seed))
    folder = cache_folder("judge") / "training"
    folder.mkdir(parents=True, exist_ok=True)
    with shelve.open(str(folder / "readings")) as cache:
        examples = training.extract_examples(chains, BaseModels(cache), _progress)
    head, held_out = training.train(examples, seed)
    head.save(out)
    _report(examples, held_out)


def _progress(done: int, total: int) -> None:
    if done % 100 == 0 or done == total:
        print(f"Read {done:,} of {total:,} chains", file=sys.stderr)


def _report(examples: "Sequence[Example]", held_out: Sequence[float]) -> None:
    print("Cross-validated by item:")
    for kind in sorted({example.kind for example in examples}):
        own = [
            (p, one.target) for p, one in zip(held_out, examples, strict=True) if one.kind == kind
        ]
        rated, targets = zip(*own, strict=True)
        area = auc(rated, targets) if set(targets) == {0, 1} else None
        means = f"{len(own):,} criteria, mean {fmean(rated):.3f} for {fmean(targets):.3f}"
        print(f"  {kind}: {means}" + ("" if area is None else f", AUC {area:.3f}"))


if __name__ == "__main__":
    main()
