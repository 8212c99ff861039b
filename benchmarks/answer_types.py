"""Learns what kind of answer each noun asks for, for the Middleweight player.

`python benchmarks/answer_types.py` learns from the training bonuses, and measures on the dev
ones. `--write` replaces the shipped table.
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log

from measure import DATA

from podium.players.lightweight.index import Answer, Index
from podium.players.lightweight.player import SHIPPED
from podium.players.lightweight.store import Store
from podium.players.lightweight.text import PRONOUNS, read_sentences
from podium.players.middleweight import answer_type

FEWEST_ASKINGS, FEWEST_ANSWERS, KINDS_A_NOUN = 3, 8, 3
LEAST_INFORMATION = 1.2
"""In nats. A noun that tells less than this about the answer is passed over, as "kind" is."""
ASIDES = re.compile(r"<[^>]*>|[\[(].*")


def parts(split: str, index: Index) -> Iterator[tuple[str, Answer]]:
    """The bonus parts whose answers are asked for often enough to have kinds from other texts."""
    known = {each.name.casefold(): each for each in map(index.answer, range(len(index)))}
    with gzip.open(DATA / "quizbowl" / f"{split}-bonuses.jsonl.gz") as rows:
        for part in (part for row in rows for part in json.loads(row)["parts"]):
            found = known.get(ASIDES.sub("", part["answer"]).strip().casefold())
            if found and found.priors[-1] >= FEWEST_ASKINGS:
                yield part["question"], found


def learn(index: Index) -> dict[str, list[str]]:
    """A word that is a request's whole phrase, as in "name this mammal", is taken for a noun."""
    asked_by = defaultdict(dict)
    for text, answer in parts("train", index):
        for sentence in read_sentences(text):
            for _, phrases in answer_type.requests(sentence):
                word, *others = phrases[0] if phrases else (None, None)
                if not others and (not word.capital or word.plain == answer_type.WHO):
                    asked_by[word.plain][answer.name] = answer

    def shares(answers: list[Answer]) -> Counter[int]:
        total = Counter()
        for answer in answers:
            total.update({kind: share / len(answers) for kind, share in answer.kinds.items()})
        return total

    usual = shares([answer for answers in asked_by.values() for answer in answers.values()])
    names, learnt = list(index.kinds), {}
    for noun, answers in sorted(asked_by.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        own = shares(list(answers.values()))
        information = sum(share * log(share / usual[kind]) for kind, share in own.items())
        telling = information >= LEAST_INFORMATION or noun == answer_type.WHO
        if telling and len(answers) >= FEWEST_ANSWERS:
            best = [each for each in own.most_common() if names[each[0]] not in PRONOUNS]
            best = best[:KINDS_A_NOUN]
            learnt[noun] = [names[kind] for kind, share in best if share >= best[0][1] / 3]
    return learnt


def write(learnt: dict[str, list[str]]) -> None:
    lines = json.dumps(learnt).replace("], ", "],\n ")
    answer_type.LEARNT.write_text(f"{lines}\n", encoding="utf-8")


def measure(index: Index) -> None:
    asked = list(parts("dev", index))
    fits = [
        max(index.lift(kind, answer) for kind in kinds) > 0
        for text, answer in asked
        if (kinds := answer_type.kinds_wanted(text, index.kinds))
    ]
    print(f"Of {len(asked):,} dev parts with well-known answers, a type is read in {len(fits):,}")
    print(f"It is one that the answer is likelier than others to have: {sum(fits) / len(fits):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    index = Index(Store(SHIPPED))
    if parser.parse_args().write:
        write(learn(index))
    measure(index)


if __name__ == "__main__":
    main()
