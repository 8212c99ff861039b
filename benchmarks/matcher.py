"""How often the matcher agrees with the labelled sets, how often it is fooled, and its speed."""

import gzip
import json
import random
import re
import sys
import time
import zlib
from collections import defaultdict

from measure import DATA

from podium.quizbowl.answers import Verdict, judge, parse_answer_line

TARGETS = {"qanta2026": 0.96, "qbreader": 0.90, "nq301": 0.75}
SEPARATORS = (" or ", " and ", " / ", "; ", " - ", "\n", ", ", " ")


def rows(path: str) -> list[dict]:
    with (gzip.open if path.endswith(".gz") else open)(DATA / path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def held_out(row: dict) -> bool:
    """A sixth of the answer lines. Keep them unread when changing a rule, or they tell nothing."""
    return zlib.crc32(row["answerline"].encode()) % 6 == 0


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes):,} of {len(outcomes):,} ({sum(outcomes) / len(outcomes):.2%})"


def agreement(name: str, target: float) -> bool:
    judged = [
        (row, judge(parse_answer_line(row["answerline"]), row["guess"], question=row["question"]))
        for row in rows(f"equivalence/{name}.jsonl")
    ]
    agrees = [(r.verdict is Verdict.ACCEPT) == (row["verdict"] == "accept") for row, r in judged]
    unseen = [ok for ok, (row, _) in zip(agrees, judged, strict=True) if held_out(row)]
    misses = [ruling for ok, (_, ruling) in zip(agrees, judged, strict=True) if not ok]
    wrongly_accepted = sum(ruling.verdict is Verdict.ACCEPT for ruling in misses)
    met = sum(agrees) >= target * len(agrees)
    print(
        f"{name}: agrees on {share(agrees)} (at least {target:.0%}: {'met' if met else 'MISSED'})"
    )
    print(f"  held out: {share(unseen)}")
    print(
        f"  wrongly accepted {wrongly_accepted}, wrongly refused {len(misses) - wrongly_accepted}"
    )
    print(f"  close calls: {share([ruling.close for _, ruling in judged])}")
    print(f"  misses that are close calls: {share([ruling.close for ruling in misses])}")
    return met


def without_labels() -> None:
    """Each line must take its own answer, and refuse another question's, alone or in a list."""
    questions = rows("quizbowl/dev-tossups.jsonl.gz")
    questions += [part for row in rows("quizbowl/dev-bonuses.jsonl.gz") for part in row["parts"]]
    start = time.perf_counter()
    lines = [parse_answer_line(question["answerline"]) for question in questions]
    print(f"{len(lines):,} tournament lines: parsed in {time.perf_counter() - start:.2f} s")

    def accepted(label: str, guesses: list[str]) -> None:
        start = time.perf_counter()
        rulings = [
            judge(line, guess, question=question["question"])
            for line, guess, question in zip(lines, guesses, questions, strict=True)
        ]
        taken = share([ruling.verdict is Verdict.ACCEPT for ruling in rulings])
        print(f"  accepts {label}: {taken}, in {time.perf_counter() - start:.2f} s")

    chance = random.Random(0)
    others = [line.primary for line in chance.sample(lines, len(lines))]
    accepted("another question's answer", others)
    accepted("its main answer", [line.primary for line in lines])
    pairs = zip(lines, others, strict=True)
    lists = [chance.choice(SEPARATORS).join(chance.sample([a.primary, b], 2)) for a, b in pairs]
    accepted("a list of the two", lists)

    # A hedge names two things of one sort, which is harder to tell from a description.
    asked = [(re.findall(r"[Tt]his (\w+)", q["question"]) or [""])[0] for q in questions]
    alike = defaultdict(list)
    for noun, line in zip(asked, lines, strict=True):
        alike[noun].append(line.primary)
    rivals = [
        chance.choice([other for other in alike[noun] if other != line.primary] or others)
        for noun, line in zip(asked, lines, strict=True)
    ]
    for form in ("{0} or {1}", "{0}, {1}", "{0} {1}", "{1} {0}", "{0} ({1})", "{1} ({0})"):
        hedges = [form.format(a.primary, b) for a, b in zip(lines, rivals, strict=True)]
        accepted(f"`{form.format('answer', 'rival')}`", hedges)
    accepted("the end of the question", [question["question"][-200:] for question in questions])


def main() -> bool:
    met = [agreement(name, target) for name, target in TARGETS.items()]
    without_labels()
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
