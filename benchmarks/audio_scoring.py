"""What scoring an audio submission costs, and with `--judge`, how good the local judge is.

Run it as `python benchmarks/audio_scoring.py`. It needs MMAR and a submission in `shared/data`.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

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


def judge_quality() -> None:
    """The local judge, with no cache, against the model-labelled criteria."""
    from podium.audio import Case, read_benchmark, read_submission
    from podium.judge import LocalJudge

    benchmark, judge = read_benchmark(BENCHMARK), LocalJudge()
    items = {item.id: item for item in benchmark.items}
    labels = rows(MMAR / "judge-labels.jsonl")
    pairs: list[tuple[float, int]] = []
    start = time.perf_counter()
    for name in sorted({label["submission"] for label in labels}):
        entry = read_submission(SUBMISSION.with_stem(name), benchmark, lenient=True)
        own: list[tuple[float, int]] = []
        for label in (label for label in labels if label["submission"] == name):
            case = Case(item=items[label["id"]], chain=entry.predictions[label["id"]].chain)
            own += zip(judge.assess(case), label["criteria"], strict=True)
        judged, labelled = map(fmean, zip(*own, strict=True))
        print(f"{name}: criteria met, {judged:.2f} by the judge and {labelled:.2f} by the labels")
        pairs += own
    met, unmet = ([p for p, label in pairs if label == wanted] for wanted in (1, 0))
    auc = fmean((a > b) + (a == b) / 2 for a in met for b in unmet)
    seconds = (time.perf_counter() - start) / len(labels)
    print(f"AUC {auc:.2f} on {len(pairs)} criteria, at {seconds:.1f} s an item")


if __name__ == "__main__":
    if not MMAR.is_dir():
        sys.exit(f"This benchmark needs the data in {MMAR}.")
    if "--judge" in sys.argv[1:]:
        judge_quality()
    elif not speed():
        sys.exit(1)
