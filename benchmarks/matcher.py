"""How often the matcher agrees with the labelled sets, and how often it is fooled.

A third of each set's questions is held out. It is scored only with `--held-out`, and its rows are
for scoring alone: a rule that was written after reading them makes their figure worthless.
"""

import gzip
import json
import random
import re
import sys
import zlib
from collections import defaultdict

from measure import DATA

from podium.quizbowl import Adjudication, read_questions, read_runs, score
from podium.quizbowl.answers import AnswerLine, Ruling, Verdict, judge, parse_answer_line

TARGETS = {
    "qanta2026": 0.97,
    "qbreader": 0.90,
    "evouna-triviaqa": 0.94,
    "nq301": 0.77,
    "evouna-nq": 0.91,
    "efficientqa": 0.89,
}
MOST_POINTS_OFF = 0.025
MOST_DOUBLE_WINS = 0.01
HEDGES = (
    *("{} {}", "{}{}", "{}, {}", "{} or {}", "{} and {}", "{}/{}", "{}-{}", "{}: {}", "{}. {}"),
    *("{} ({})", "({}) {}", "{} (answer: by {})", "{} answer (aka {})", "{} by {}", "{} of {}"),
    *("{} in {}", "{}'s {}", "{} the {}", "{} is {}", "The answer is {} [final: {}]"),
)


def rows(path: str) -> list[dict]:
    with (gzip.open if path.endswith(".gz") else open)(DATA / path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def held_out(row: dict) -> bool:
    """By question; qbreader's rows have none, and go by their answer line."""
    question = row.get("qid") or row["question"] or row["answerline"]
    return zlib.crc32(f"held out: {question}".encode()) % 3 == 0


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes):,} of {len(outcomes):,} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def met(outcome: bool) -> str:
    return "met" if outcome else "MISSED"


def rule(row: dict) -> Ruling:
    return judge(parse_answer_line(row["answerline"]), row["guess"], question=row["question"])


def agreement(name: str, target: float, *, unseen: bool) -> bool:
    part = [row for row in rows(f"equivalence/{name}.jsonl") if held_out(row) == unseen]
    rulings = [rule(row) for row in part]
    agrees = [
        (ruling.verdict is Verdict.ACCEPT) == (row["verdict"] == "accept")
        for row, ruling in zip(part, rulings, strict=True)
    ]
    wrong = [ruling for ok, ruling in zip(agrees, rulings, strict=True) if not ok]
    too_kind = sum(ruling.verdict is Verdict.ACCEPT for ruling in wrong)
    enough = sum(agrees) >= target * len(agrees)
    print(f"{name}: agrees on {share(agrees)} (at least {target:.0%}: {met(enough)})")
    accepted = sum(row["verdict"] == "accept" for row in part) / len(part)
    print(f"  the commoner verdict alone would agree on {max(accepted, 1 - accepted):.1%}")
    print(
        f"  wrongly accepted {too_kind}, wrongly refused {len(wrong) - too_kind};"
        f" close calls {share([ruling.close for ruling in rulings])};"
        f" wrong and not close {share([not ruling.close for ruling in wrong])}"
    )
    return enough


def points(*, unseen: bool) -> bool:
    """The recorded 2026 runs' automatic points, against their points under the labels."""
    questions = read_questions(DATA / "qanta2026" / "packets")
    runs = read_runs(questions, DATA / "qanta2026" / "runs")
    labels = {}
    for row in rows("equivalence/qanta2026.jsonl"):
        label = Adjudication(row["qid"], row["part"], row["guess"], row["verdict"])
        if held_out(row) == unseen:
            labels[label.case] = label
    cards = score(questions, runs, adjudications=labels.values()).systems.values()
    off = sum(abs(card.points - card.points_human) for card in cards)
    # Only this part's labels were applied, so the gap is set against this part's points.
    counted = [qid for qid in (*questions.tossups, *questions.bonuses) if held_out({"qid": qid})]
    held = len(counted) / (len(questions.tossups) + len(questions.bonuses))
    gap = off / (sum(card.points_human for card in cards) * (held if unseen else 1 - held))
    near = gap <= MOST_POINTS_OFF
    print(f"Automatic points: {gap:.1%} off (at most {MOST_POINTS_OFF:.1%}: {met(near)})")
    return near


def accepts(line: AnswerLine, guess: str, question: str) -> bool:
    return judge(line, guess, question=question).verdict is Verdict.ACCEPT


def without_labels() -> bool:
    """Tournament lines that no table was built from, each with a rival of the same kind."""
    questions = rows("quizbowl/dev-tossups.jsonl.gz")
    questions += [part for row in rows("quizbowl/dev-bonuses.jsonl.gz") for part in row["parts"]]
    asked = [(parse_answer_line(row["answerline"]), row["question"]) for row in questions]
    print(f"Main answer accepted: {share([accepts(a, a.primary, q) for a, q in asked])}")

    kinds = defaultdict(list)
    for line, question in asked:
        if noun := re.search(r"[Tt]his (\w+)", question):
            kinds[noun[1]].append((line, question))
    chance = random.Random(0)
    pairs = [(one, chance.choice(kind)) for kind in kinds.values() for one in kind]
    pairs = [(a, b) for a, b in pairs if a[0].primary.lower() != b[0].primary.lower()]
    fooled = [accepts(a[0], b[0].primary, a[1]) for a, b in pairs]
    print(f"A rival's answer accepted: {share(fooled)}")
    # Where one line takes the other's answer, the two are not rivals.
    pairs = [(a, b) for (a, b), taken in zip(pairs, fooled, strict=True) if not taken]
    pairs = [(a, b) for a, b in pairs if not accepts(b[0], a[0].primary, b[1])]
    worst = 0.0
    for form in HEDGES:
        wins = [
            [accepts(line, form.format(a[0].primary, b[0].primary), q) for line, q in (a, b)]
            for a, b in pairs
        ]
        both, either = [all(win) for win in wins], [any(win) for win in wins]
        worst = max(worst, sum(both) / len(both))
        print(f"  `{form.format('A', 'B')}` wins on both {share(both)}, on one {share(either)}")
    rare = worst <= MOST_DOUBLE_WINS
    print(f"The best hedge wins twice: {worst:.2%} (at most {MOST_DOUBLE_WINS:.0%}: {met(rare)})")
    return rare


def other_names() -> None:
    """Each alternative of those lines, tried on the main answer alone."""
    outcomes = defaultdict(list)
    for row in rows("quizbowl/dev-tossups.jsonl.gz"):
        alone = parse_answer_line(re.split(r"\s[\[(]", row["answerline"])[0])
        for other in parse_answer_line(row["answerline"]).alternatives:
            if not (other.main or other.timing):
                outcomes[other.verdict].append(accepts(alone, other.text, row["question"]))
    for verdict in Verdict:
        print(f"Listed under `{verdict}`, accepted when unlisted: {share(outcomes[verdict])}")


def main(*, unseen: bool) -> bool:
    outcomes = [agreement(name, target, unseen=unseen) for name, target in TARGETS.items()]
    outcomes.append(points(unseen=unseen))
    if not unseen:
        other_names()
        outcomes.append(without_labels())
    return all(outcomes)


if __name__ == "__main__":
    sys.exit(0 if main(unseen="--held-out" in sys.argv) else 1)
