"""Small benchmarks, submissions and a judge whose replies a test can script."""

from pathlib import Path

import podium
from podium.audio import Benchmark, Criterion, Item, JudgeInfo, Prediction, Submission

SAMPLES = Path(podium.__file__).parent / "samples" / "audio"
RUBRIC = tuple(Criterion(f"Point {n}", f"Makes point {n}.") for n in range(5))


def item(id="q0", **changes):
    fields = {"question": "Who?", "choices": ("Dog", "Cat"), "answer": "Dog", "rubric": RUBRIC}
    return Item(id=id, **fields | changes)


def benchmark(count):
    return Benchmark("bench", tuple(item(f"q{n}", modality=f"m{n % 2}") for n in range(count)))


def entry(name, *chains):
    """A right answer with each chain, or a wrong one where the chain is None."""
    predictions = {
        f"q{n}": Prediction("Cat", "1 1 1 1 1") if chain is None else Prediction("Dog", chain)
        for n, chain in enumerate(chains)
    }
    return Submission(name, predictions)


def item_row(id="q0", **changes):
    return {"id": id, "question": "Who?", "choices": ["Dog", "Cat"], "answer": "Dog"} | changes


def prediction_row(id="q0", answer="Dog", chain="It barks."):
    return {"id": id, "thinking_prediction": chain, "answer_prediction": answer}


class Literal:
    """A judge that reads its reply from the chain: probabilities, with `|` between calls."""

    def __init__(self, *, failures=0, **info):
        self.info = JudgeInfo(**{"name": "literal", "revision": "1", "prompt_version": "1"} | info)
        self.failures = failures
        self.cases = []

    def assess(self, case):
        self.cases.append(case)
        if len(self.cases) <= self.failures:
            raise TimeoutError("no reply")
        return [float(word) for word in case.chain.split("|")[case.run].split()]
