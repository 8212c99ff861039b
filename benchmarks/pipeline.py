"""A real pipeline for transformers 4: its size, and ten picture questions under default limits.

Give the folder of a runtime, or build the default one first with `podium quizbowl runtime`.
"""

import runpy
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import DATA

from podium import arena, quizbowl
from podium.arena.runtimes import runtime_folder

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "smolvlm"
ORGANISERS_GIGABYTES = 1.12


def main(runtime: Path) -> bool:
    packet = quizbowl.read_questions(DATA / "pictures")
    questions = [*islice(packet.tossups.values(), 5), *islice(packet.bonuses.values(), 5)]
    with TemporaryDirectory() as scratch:
        runpy.run_path(str(EXAMPLE / "build.py"))["build"](entry := Path(scratch, "smolvlm"))
        artifact = arena.inspect_artifact(entry, runtimes={"transformers": runtime})
        began = time.perf_counter()
        with arena.open_system(artifact) as system:
            summary = arena.play(system, questions, run := Path(scratch, "run"))
        seconds = time.perf_counter() - began
        [card] = quizbowl.score(packet, quizbowl.read_runs(packet, run)).to_json()["systems"]
    limits = system.limits
    print(f"size: {artifact.size_bytes:,} bytes ({ORGANISERS_GIGABYTES} GB by the organisers)")
    print(f"limits: {limits.memory_bytes:,} bytes and {limits.call_seconds:g} s a call")
    print(f"{summary.played} questions in {seconds:.0f} s, for {card['points']} points")
    print(f"calls answered: {summary.answers}; failures: {summary.first_failures or 'none'}")
    sized = round(artifact.size_bytes / 1e9, 2) == ORGANISERS_GIGABYTES
    return sized and summary.complete and not summary.failures


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]) if sys.argv[1:] else runtime_folder()))
