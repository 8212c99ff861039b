"""`python -m podium_arithmetic SUMS ENTRY...` ranks entries, as the site would."""

import argparse
import json
from pathlib import Path

from podium import InputError
from podium.ranking import standings
from podium_arithmetic.rules import Sum, read, score

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sums", type=Path)
parser.add_argument("entries", type=Path, nargs="+")
parser.add_argument("--json", action="store_true")
given = parser.parse_args()
try:
    sums = read(given.sums, Sum)
    ranked = standings(score(entry.stem, sums, entry) for entry in given.entries)
except InputError as error:
    parser.error(str(error))
rows = [{"rank": each.rank, "name": each.name, "score": float(each.score)} for each in ranked]
if given.json:
    print(json.dumps({"entries": rows}))
else:
    print(*("{rank} {name} {score:.4f}".format(**row) for row in rows), sep="\n")
