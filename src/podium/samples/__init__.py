"""Sample questions and entries, written for Podium. No real system made these entries."""

from pathlib import Path

FOLDER = Path(__file__).parent
PACKET = FOLDER / "quizbowl" / "packet"
RUNS = FOLDER / "quizbowl" / "runs"
ADJUDICATIONS = FOLDER / "quizbowl" / "adjudications.csv"
BENCHMARK = FOLDER / "audio" / "benchmark.jsonl"
SUBMISSIONS = FOLDER / "audio" / "submissions"

NOTE = (
    "Everything here is a sample. The questions, entries, sizes and adjudications were "
    "model-written to show Podium at work, and come from no real competition or system."
)
