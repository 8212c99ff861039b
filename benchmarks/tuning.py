"""Tuning a real 2026 run, against scoring it: as it is, and with ten times the questions."""

import sys
import tempfile
from pathlib import Path

from measure import PODIUM, best, check
from quizbowl_scoring import REAL, tenfold

# It has no bonuses, which only scoring would judge.
RUN = "entrant-07"


def within_target(label: str, folder: Path) -> bool:
    given: list[str | Path] = ["--questions", folder / "packets", "--json"]
    scoring, tuning = best(
        [*PODIUM, "quizbowl", "score", *given, "--runs", folder / "runs" / RUN],
        [*PODIUM, "quizbowl", "tune", *given, "--run", folder / "runs" / RUN],
        repeats=3,
    )
    return check(label, tuning.seconds, scoring.seconds, "s", at_most=2)


def main() -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"Tuning ÷ scoring": REAL, "The same, tenfold input": tenfold(Path(scratch))}
        met = [within_target(label, folder) for label, folder in folders.items()]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
