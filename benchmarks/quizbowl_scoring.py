"""Scoring the real 2026 runs, against parsing them; and ten times the input, against once."""

import json
import sys
import tempfile
from pathlib import Path

from measure import DATA, PODIUM, best, check

REAL = DATA / "qanta2026"
PARSE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json*"):
    text = path.read_text(encoding="utf-8")
    json.loads(text) if path.suffix == ".json" else [json.loads(l) for l in text.split("\\n") if l]
"""


def score(folder: Path) -> list[str | Path]:
    files: list[str | Path] = ["--questions", folder / "packets", "--runs", folder / "runs"]
    return [*PODIUM, "quizbowl", "score", *files, "--json"]


def tenfold(folder: Path) -> Path:
    """The same packets and runs, with every question ten times under new ids."""
    for source in REAL.rglob("*.json*"):
        text = source.read_text(encoding="utf-8")
        rows = json.loads(text) if source.suffix == ".json" else map(json.loads, text.splitlines())
        copies = [row | {"qid": f"{row['qid']}-{copy}"} for row in rows for copy in range(10)]
        target = folder / source.relative_to(REAL)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text("\n".join(map(json.dumps, copies)), encoding="utf-8")
    return folder


def main() -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        parsing, once = best([sys.executable, "-c", PARSE, REAL], score(REAL))
        again, ten = best(score(REAL), score(tenfold(Path(scratch))), repeats=3)
    return all(
        [
            check("Scoring ÷ parsing", once.seconds, parsing.seconds, "s", at_most=12),
            check("Time, tenfold input", ten.seconds, again.seconds, "s", at_most=12),
            check("Memory, tenfold input", ten.megabytes, again.megabytes, "MB", at_most=12),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
