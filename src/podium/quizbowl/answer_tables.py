"""Learning the matcher's tables from training questions.

    python -m podium.quizbowl.answer_FOLDER

reads FOLDER's `train-*.jsonl.gz` and rewrites the three tables in `podium.quizbowl.answers`. They
hold words, names and what kind of thing each is, and no sentence of any question.
"""

import gzip
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from podium.files.atomic import replace_file
from podium.quizbowl.answers import Verdict
from podium.quizbowl.answers.english import FUNCTION_WORDS, QUALIFIERS, VAGUE_NOUNS, table
from podium.quizbowl.answers.lexicon import has_nicknames, look_up
from podium.quizbowl.answers.line import Alternative
from podium.quizbowl.answers.parser import alternatives_as_written
from podium.quizbowl.answers.question import asked_by
from podium.quizbowl.answers.tables import FOLDER, key_of
from podium.quizbowl.answers.words import content, plain, read_words, root, singular

LINES_FOR_AN_ALIAS = 3
"""From different tournaments."""
LINES_FOR_A_NAME = 2
ANSWERS_FOR_A_KIND = 3
QUESTIONS_FOR_A_WORD = 12
LONGEST_NAME = 8

_PEOPLE = table("man woman person character figure author ruler god")
_WORKS = table("work novel play poem story film song show game album opera piece painting ballet")
_WORD = re.compile(r"(?<=[a-z,] )[^\W\d_]{2,}\b(?!['’])")  # Mid-sentence, where capitals tell.
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{3,}")
# Where a noun stands: `this river's`, `these rivers are`, but not `this longest of`.
_POINTED_AT = re.compile(
    r"\b[Tt]h(is|ese) ([a-z]{2,})(?=['’]s|\.| (?:is|was|are|were|has|have|that|which|whose|who) "
    r"|(?<!est)(?<!ed) (?:of|from) )"
)


class Example(NamedTuple):
    question: str
    line: str
    tournament: str | None


@dataclass
class _Listing:
    """The lines that accept one other name for an answer."""

    tournaments: set[str | None] = field(default_factory=set)
    texts: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)


@dataclass
class _Answer:
    """All that the lines with one main answer say."""

    main: Alternative
    lines: int = 0
    marked: int = 0
    listing: int = 0
    """The lines that list any alternative."""
    kinds: Counter[str] = field(default_factory=Counter)
    enough: Counter[tuple[int, ...]] = field(default_factory=Counter)
    accepted: defaultdict[str, _Listing] = field(default_factory=lambda: defaultdict(_Listing))
    refused: Counter[str] = field(default_factory=Counter)


def read_examples(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("train-*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for row in map(json.loads, file):
                for part in row.get("parts", [row]):
                    yield Example(part["question"], part["answer"], row.get("tournament"))


def learn(examples: Iterable[Example]) -> dict[str, list[str]]:
    """The rows of each table."""
    read = [(each, alternatives_as_written(each.line)) for each in dict.fromkeys(examples)]
    read = [(each, found) for each, found in read if found and _is_a_name(found[0])]
    kinds = _kinds(read)
    answers: dict[str, _Answer] = {}
    for example, found in read:
        answer = answers.setdefault(key_of(found[0].words), _Answer(found[0]))
        asked = {nouns[-1] for nouns in asked_by(example.question, kinds.__contains__) if nouns}
        _count(answer, found, (asked | _unmarked_edges(found[0]) & kinds) - VAGUE_NOUNS, example)
    return {
        "words": sorted(_word_rows([each.question for each, _ in read], kinds, answers)),
        "names": sorted(_name_rows(answers)),
        "aliases": sorted(set(_alias_rows(answers))),
    }


def _is_a_name(alternative: Alternative) -> bool:
    words = content(alternative.words)
    return 0 < len(words) <= LONGEST_NAME and not re.search(r"[(\[{}<_]|\bAND\b", alternative.text)


def _unmarked_edges(main: Alternative) -> set[str]:
    """The `River` of `{Nile} River`, and the `Battle` of `Battle of {Hastings}`."""
    words = content(main.words)
    edges = [words[-1], *(words[:1] if any(word.text == "of" for word in main.words) else ())]
    return {singular(word.text) for word in edges if not word.stem and word.text.isalpha()}


def _kinds(read: list[tuple[Example, list[Alternative]]]) -> set[str]:
    """The nouns by which several answers are asked for, or which editors leave off their names."""
    asked: defaultdict[str, set[str]] = defaultdict(set)
    left_off: defaultdict[str, set[str]] = defaultdict(set)
    lower_case: Counter[str] = Counter()
    for example, (main, *_) in read:
        lower_case.update(set(_LOWER_CASE_WORD.findall(example.question)))
        for number, noun in _POINTED_AT.findall(example.question):
            if number == "ese" or singular(noun) == noun or noun in ("series", "species"):
                asked[singular(noun)].add(key_of(main.words))
        for noun in _unmarked_edges(main):
            left_off[noun].add(key_of(main.words))
    nouns = {noun for noun, keys in asked.items() if len(keys) >= ANSWERS_FOR_A_KIND}
    nouns |= {
        noun
        for noun, keys in left_off.items()
        if len(keys) > ANSWERS_FOR_A_KIND and lower_case[noun] >= QUESTIONS_FOR_A_WORD
    }
    words = (read_words(noun)[0] for noun in nouns - FUNCTION_WORDS - QUALIFIERS)
    return {word.text for word in words if not word.number}


def _count(answer: _Answer, found: list[Alternative], kinds: set[str], example: Example) -> None:
    whole = content(found[0].words)
    answer.lines += 1
    answer.listing += len(found) > 1
    answer.kinds.update(kinds)
    accepted = [a for a in found if a.verdict is Verdict.ACCEPT and a.timing is None]
    if not found[0].inferred:
        answer.marked += 1
        parts = [set(map(root, a.required)) for a in accepted]
        parts = [part for part in parts if part <= set(map(root, whole))]
        answer.enough.update({tuple(i for i, w in enumerate(whole) if root(w) in p) for p in parts})
    for other in filter(_is_a_name, found[1:]):
        key = key_of(other.required)
        if other.verdict is not Verdict.ACCEPT:
            answer.refused[key] += 1
        elif other.timing is None and not set(map(root, other.required)) <= set(map(root, whole)):
            listing = answer.accepted[key]
            listing.tournaments.add(example.tournament)
            listing.texts[_braced(other)] += 1
            listing.kinds.update(kinds)


def _braced(alternative: Alternative) -> str:
    """Its words, with braces round those that are required."""
    texts = [word.text.title() if word.capital else word.text for word in alternative.words]
    marked = (f"{{{t}}}" if w.stem else t for t, w in zip(texts, alternative.words, strict=True))
    return " ".join(marked).replace("} {", " ")


def _commonest(counts: Counter[str], most: int = 4) -> list[str]:
    ranked = sorted(counts, key=lambda each: (-counts[each], each))[:most]
    return [each for each in ranked if counts[each] * 5 > counts[ranked[0]]]


def _name_rows(answers: dict[str, _Answer]) -> Iterator[str]:
    for key, answer in answers.items():
        if answer.lines >= LINES_FOR_A_NAME:
            usual = sorted(p for p, lines in answer.enough.items() if lines * 3 > answer.marked)
            enough = "|".join(" ".join(map(str, part)) for part in usual if " " in key)
            yield f"{key}\t{' '.join(_commonest(answer.kinds))}\t{enough}"


def _alias_rows(answers: dict[str, _Answer]) -> Iterator[str]:
    for key, answer in answers.items():
        for other_key, listing in answer.accepted.items():
            lines = len(listing.tournaments)
            text = _commonest(listing.texts)[0]
            whole = key_of(read_words(re.sub("[{}]", "", text)))
            # What is often an answer itself must take this one in return: Russia is not the USSR.
            other = answers.get(whole)
            returned = other and not {key, key_of(answer.main.required)}.isdisjoint(other.accepted)
            apart = other and other.lines > lines and not returned
            disputed = answer.refused[other_key] * 4 > lines
            occasional = listing.texts.total() * 10 < answer.listing
            if lines < LINES_FOR_AN_ALIAS or apart or disputed or occasional:
                continue
            kinds = " ".join(_commonest(listing.kinds))
            yield f"{key}\t{text}\t{kinds}"
            # The reverse holds for two names of one thing, and not for a thing and an example.
            usual = listing.texts.total() * 3 >= answer.listing
            if usual and whole != key and not (other and other.refused[key]):
                yield f"{whole}\t{_braced(answer.main)}\t{kinds}"


def _word_rows(questions: list[str], kinds: set[str], answers: dict[str, _Answer]) -> Iterator[str]:
    spellings = Counter(word for question in questions for word in set(_WORD.findall(question)))
    uses: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for spelt, count in spellings.items():
        for word in read_words(plain(spelt))[:1]:
            uses[word.text] += count
            capitals[word.text] += count * spelt[0].isupper()
    nouns = _Nouns(answers)
    surnames: defaultdict[str, set[str]] = defaultdict(set)
    for answer in answers.values():
        first, *rest = answer.main.words
        if rest and first.capital and any(map(nouns.is_person, _commonest(answer.kinds, 1))):
            surnames[first.text].update(word.text for word in rest[-1:] if not word.number)
    for text in {text for text, count in uses.items() if count >= QUESTIONS_FOR_A_WORD} | kinds:
        proper = capitals[text] * 10 >= uses[text] * 9 and text not in kinds
        opens_names = len(surnames[text]) >= 3 and capitals[text] * 2 > uses[text]
        tags = {
            "proper": proper,
            "given": opens_names or (proper and has_nicknames(text)),
            **(nouns.tags(text) if text in kinds else {}),
        }
        said = " ".join(tag for tag, holds in tags.items() if holds)
        lemma = "" if proper or look_up(text) == singular(text) else plain(look_up(text))
        yield "\t".join((text, said, " ".join(sorted(nouns.related[text])), lemma))


class _Nouns:
    """How the kinds stand to each other, by the answers that they share."""

    def __init__(self, answers: dict[str, _Answer]) -> None:
        self.asked: Counter[str] = Counter()
        self.answered: Counter[str] = Counter()
        self.names: defaultdict[str, list[set[str]]] = defaultdict(list)
        self.personal: defaultdict[str, list[bool]] = defaultdict(list)
        shared: Counter[tuple[str, str]] = Counter()
        for key, answer in answers.items():
            self.asked.update(answer.kinds)
            self.answered[singular(key)] += answer.lines
            kinds = _commonest(answer.kinds, 6)
            for kind in kinds:
                self.personal[kind].append(" " in key and has_nicknames(key.split()[0]))
            shared.update(permutations(kinds, 2))
            for kind in kinds if answer.lines >= LINES_FOR_A_NAME else ():
                self.names[kind].append(set(kinds))
        self.related: defaultdict[str, set[str]] = defaultdict(set)
        for (one, other), count in shared.items():
            if count >= max(2, min(len(self.names[one]), len(self.names[other])) / 8):
                self.related[one].add(other)

    def _mostly(self, noun: str, seeds: frozenset[str]) -> bool:
        names = self.names[noun]
        return sum(not seeds.isdisjoint(kinds) for kinds in names) * 2 > len(names) + 1

    def is_person(self, noun: str) -> bool:
        """Most of its answers are also asked for as people, or many have an English given name."""
        named = sum(self.personal[noun]) * 4 > len(self.personal[noun]) + 4
        return self._mostly(noun, _PEOPLE) or (named and not self._mostly(noun, _WORKS))

    def tags(self, noun: str) -> dict[str, bool]:
        return {
            "kind": True,
            "generic": self.asked[noun] >= 5 * self.answered[noun],
            "person": self.is_person(noun),
            "work": self._mostly(noun, _WORKS) and not self.is_person(noun),
        }


def main(folder: Path) -> None:
    examples = list(read_examples(folder))
    if not examples:
        sys.exit(f"{folder} has no train-*.jsonl.gz with questions in it.")
    for name, rows in learn(examples).items():
        replace_file(FOLDER / f"{name}.tsv", "".join(f"{row}\n" for row in rows))
        print(f"{name}.tsv: {len(rows):,} rows")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
