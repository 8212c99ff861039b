"""What scoring an audio submission costs.

Run it as `python benchmarks/audio_scoring.py`. It needs MMAR and a submission in `shared/data`.
"""

import json
import sys
import tempfile
from pathlib import Path

from measure import DATA, PODIUM, best, check

MMAR = DATA / "mmar"
BENCHMARK = MMAR / "MMAR-meta.jsonl"
SUBMISSION = MMAR / "submissions" / "agent-a.jsonl"
PARSE_ONLY = (
    "import json, sys; "
    "rows = [json.loads(line) for name in sys.argv[1:] for line in open(name, encoding='utf-8')]"
)


def rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def tenfold(path: Path, folder: Path) -> Path:
    """Ten copies of every row, each under an id of its own."""
    with (folder / path.name).open("w", encoding="utf-8") as out:
        for row in rows(path):
            for copy in range(10):
                print(json.dumps(row | {"id": f"{row['id']}-{copy}"}, ensure_ascii=False), file=out)
    return folder / path.name


def scoring(benchmark: Path, submission: Path) -> list[str | Path]:
    return [*PODIUM, "audio", "score", benchmark, submission, "--judge", "none"]


def speed() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        parse, once, ten = best(
            [sys.executable, "-c", PARSE_ONLY, BENCHMARK, SUBMISSION],
            scoring(BENCHMARK, SUBMISSION),
            scoring(tenfold(BENCHMARK, Path(folder)), tenfold(SUBMISSION, Path(folder))),
        )
    met = [
        check("1,000 items against parsing alone", once.seconds, parse.seconds, "s", at_most=20),
        check("Ten times the items, time", ten.seconds, once.seconds, "s", at_most=12),
        check("Ten times the items, memory", ten.megabytes, once.megabytes, "MB", at_most=12),
    ]
    return all(met)


if __name__ == "__main__":
    if not MMAR.is_dir():
        sys.exit(f"This benchmark needs the data in {MMAR}.")
    if not speed():
        sys.exit(1)
