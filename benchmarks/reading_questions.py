"""Reading ten times the questions, against once, in each kind of file."""

import csv
import json
import sys
import tempfile
import time
from pathlib import Path

import openpyxl
import pyarrow
from measure import DATA, check
from pyarrow import parquet

from podium.quizbowl import read_questions

COPIES = 10
PACKET = json.loads((DATA / "formats" / "qbreader-packet.json").read_text(encoding="utf-8"))


def columns(bonus: dict) -> dict[str, str]:
    parts = {f"part{n}": part for n, part in enumerate(bonus["parts"], 1)}
    answers = {f"answer{n}": answer for n, answer in enumerate(bonus["answers"], 1)}
    return {"leadin": bonus["leadin"], **parts, **answers}


def write(folder: Path, copies: int) -> list[Path]:
    """The real packet's questions so many times, as JSON, a folder, CSV, xlsx and Parquet."""
    (folder / "packets").mkdir(parents=True)
    for copy in range(copies):
        (folder / "packets" / f"{copy}.json").write_text(json.dumps(PACKET))
    whole = {kind: rows * copies for kind, rows in PACKET.items()}
    (folder / "packet.json").write_text(json.dumps(whole, indent=2))

    rows = [*whole["tossups"], *map(columns, whole["bonuses"])]
    header = list(dict.fromkeys(key for row in rows for key in row))
    cells = [[row.get(key) for key in header] for row in rows]
    with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *cells])
    book = openpyxl.Workbook()
    for row in [header, *cells]:
        book.active.append(row)
    book.save(folder / "table.xlsx")
    table = pyarrow.table(list(zip(*cells, strict=True)), names=header)
    parquet.write_table(table, folder / "table.parquet")
    return sorted(folder.iterdir())


def seconds(path: Path, repeats: int) -> float:
    """The mean CPU time in this process, so that start-up does not flatter the ratio."""
    start = time.process_time()
    for _ in range(repeats):
        read_questions(path)
    return (time.process_time() - start) / repeats


def main() -> bool:
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        small, large = write(Path(scratch, "1"), COPIES), write(Path(scratch, "10"), 10 * COPIES)
        for pair in zip(small, large, strict=True):
            # Both are timed for about as long, so that a busy spell slows them alike.
            rounds = [(seconds(pair[0], 10), seconds(pair[1], 1)) for _ in range(3)]
            once, ten = map(min, zip(*rounds, strict=True))
            met.append(check(f"Tenfold questions, {pair[0].name}", ten, once, "s", at_most=12))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
