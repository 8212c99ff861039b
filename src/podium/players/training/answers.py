"""Merging the spellings of one answer, and choosing the name that a moderator accepts most often.

Two spellings are one answer when the matcher takes one for the other and their questions are
about the same things. The matcher alone would merge Jack London into the city.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from podium.players.lightweight.text import stems_of
from podium.players.training.clues import Clues, Integers
from podium.players.training.tfidf import cosine_of, tfidf_vectors
from podium.quizbowl.answers import AnswerLine, Verdict, judge
from podium.quizbowl.answers.words import Word, read_words

_LONGEST_NAME = 100
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_ALIKE = 0.08
_VERY_ALIKE = 0.16
_ESTABLISHED = 5
_RIVALS = 4
_SPELLINGS = 4


@dataclass(frozen=True)
class Answers:
    """`text_answer` is -1 for a text whose answer line gives no usable name."""

    names: list[str]
    keys: list[str]
    text_answer: Integers


@dataclass
class _Group:
    texts: list[int] = field(default_factory=list)
    lines: list[AnswerLine] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def commonest(self) -> str:
        return self.spellings.most_common(1)[0][0]

    def sample(self, size: int) -> list[AnswerLine]:
        return self.lines[:: -(-len(self.lines) // size)]

    def acceptance(self, name: str, sample: int = 8) -> float:
        """The share of its lines that accept a name. A close call counts as half."""
        rulings = [judge(line, name) for line in self.sample(sample)]
        accepted = [1 - each.close / 2 for each in rulings if each.verdict is Verdict.ACCEPT]
        return sum(accepted) / len(rulings)


def merge_answers(lines: Sequence[AnswerLine], clues: Clues) -> Answers:
    """`lines` has the answer line of each text."""
    by_spelling: defaultdict[str, _Group] = defaultdict(_Group)
    for text, line in enumerate(lines):
        name = " ".join(_ASIDE.sub("", line.primary).split()).replace(" AND ", " and ")
        if name and len(name) <= _LONGEST_NAME and not line.blank:
            group = by_spelling[_form(read_words(name)) or name]
            group.texts.append(text)
            group.lines.append(line)
            group.spellings[name] += 1
    groups = sorted(by_spelling.values(), key=lambda group: -len(group.texts))
    merged = _merged(groups, tfidf_vectors(clues, _numbered(groups, len(lines)), len(groups)))
    named = sorted(((_name(group), group) for group in merged), key=lambda pair: pair[0])
    return Answers(
        names=[name for name, _ in named],
        keys=[_key(name, group) for name, group in named],
        text_answer=_numbered([group for _, group in named], len(lines)),
    )


def _merged(groups: Sequence[_Group], vectors: csr_array) -> list[_Group]:
    """Each group, from the largest down, joins a larger one or stands as an answer of its own."""
    standing: list[_Group] = []
    by_form: defaultdict[str, list[int]] = defaultdict(list)
    joins: list[tuple[_Group, _Group]] = []
    for number, group in enumerate(groups):
        forms = _forms(group)
        rivals = sorted({rival for form in forms for rival in by_form[form][:_RIVALS]})
        alike = sorted(
            ((cosine_of(vectors, number, rival), rival) for rival in rivals), reverse=True
        )
        for cosine, rival in alike[:_RIVALS]:
            if _same(group, groups[rival], cosine):
                joins.append((group, groups[rival]))
                break
        else:
            standing.append(group)
            for form in forms:
                by_form[form].append(number)
    for group, larger in joins:
        larger.texts += group.texts
        larger.lines += group.lines
        larger.spellings += group.spellings
    return standing


def _same(group: _Group, larger: _Group, cosine: float) -> bool:
    if cosine < _ALIKE:
        return False
    taken, taken_back = group.acceptance(larger.commonest), larger.acceptance(group.commonest)
    if min(taken, taken_back) >= 0.4:
        return True
    # An answer that is often asked has enough clues of its own, and more to lose by a bad name.
    if len(group.lines) >= _ESTABLISHED:
        return taken >= 0.9 and cosine >= _VERY_ALIKE
    return taken > 0.6 or (taken_back > 0.6 and cosine >= _VERY_ALIKE and len(group.lines) <= 2)


def _form(words: Iterable[Word]) -> str:
    return "".join((word.number or word.text).removesuffix("s") for word in words if not word.glue)


def _forms(group: _Group) -> set[str]:
    """What its lines accept, in full and in short: the ways to find groups that may be the same."""
    return {
        _form(words)
        for line in group.sample(12)
        for each in line.alternatives[:6]
        if each.verdict is Verdict.ACCEPT and each.timing is None
        for words in (each.words, each.required)
    } - {""}


def _name(group: _Group) -> str:
    """A rarer spelling has to be clearly safer to replace the commonest."""
    spellings = group.spellings.most_common(_SPELLINGS)
    if len(spellings) == 1:
        return spellings[0][0]
    merit = {name: group.acceptance(name, 24) + 0.1 * n / len(group.lines) for name, n in spellings}
    return max(merit, key=merit.__getitem__)


def _key(name: str, group: _Group) -> str:
    """The stems of the name that its lines require, which no question on it would give away."""
    stems = stems_of(name)
    votes: Counter[tuple[str, ...]] = Counter()
    for line in group.sample(12):
        mains = [each for each in line.alternatives if each.main] or line.alternatives
        shortest = min(mains, key=lambda each: len(each.required))
        required = stems_of(" ".join(word.text for word in shortest.required))
        if key := tuple(stem for stem in stems if stem in required):
            votes[key] += 1 if shortest.inferred else 3
    return " ".join(votes.most_common(1)[0][0] if votes else stems)


def _numbered(groups: Sequence[_Group], texts: int) -> Integers:
    numbers = np.full(texts, -1)
    for number, group in enumerate(groups):
        numbers[group.texts] = number
    return numbers
