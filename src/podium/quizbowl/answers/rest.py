"""The rest of a guess: the words round its answer, which can veto it but never earn the points."""

from dataclasses import dataclass
from functools import cached_property

from podium.quizbowl.answers import places
from podium.quizbowl.answers.alignment import Fit
from podium.quizbowl.answers.english import ARTICLES, HONORIFICS, PARTICLES, VAGUE_NOUNS
from podium.quizbowl.answers.guess import Guess, breaks_before, is_function_word
from podium.quizbowl.answers.question import Question
from podium.quizbowl.answers.tables import (
    Kinds,
    has_person,
    is_generic,
    kind_of,
    kinds_of,
    related,
    spelling,
    usage,
)
from podium.quizbowl.answers.words import Word, Words, content, root


@dataclass(frozen=True)
class Rest:
    """A guess, and an alternative that has its head."""

    guess: Guess
    fit: Fit
    question: Question
    vocabulary: frozenset[str]
    """The words of the answer's other names."""

    @property
    def words(self) -> Words:
        return self.guess.words

    @cached_property
    def span(self) -> range:
        """The places from the answer's first word to its last. A stray optional word is outside."""
        heard, alternative = self.fit.heard, self.fit.alternative
        optional = set(map(root, alternative.words)) - set(map(root, alternative.required))
        core = [
            at for at in heard if at in self.guess.heads or root(self.words[at]) not in optional
        ]
        start, stop = min(core), max(core) + 1
        while start - 1 in heard:
            start -= 1
        while stop in heard:
            stop += 1
        return range(start, stop)

    @cached_property
    def phrase(self) -> range:
        """The span, with the words that stand right in front of it and behind it."""
        words, start, stop = self.words, self.span.start, self.span.stop
        while start and not (is_function_word(words, start - 1) or breaks_before(words, start)):
            start -= 1
        while stop < len(words) and not (
            is_function_word(words, stop) or breaks_before(words, stop)
        ):
            stop += 1
        return range(start, stop)

    @cached_property
    def answer(self) -> Words:
        heard = tuple(self.words[at] for at in self.span if at in self.fit.heard)
        return content(heard) or heard

    @cached_property
    def kinds(self) -> Kinds:
        """What the answer is, by the question and the line, and by the table where it agrees."""
        alternative = self.fit.alternative
        stated = {kind_of(w) for w in alternative.words if not w.stem and is_generic(w)} - {""}
        asked = self.question.kinds | stated
        known = kinds_of(alternative.words) or kinds_of(alternative.required)
        return asked | {kind for kind in known if not asked or related(frozenset([kind]), asked)}

    @property
    def proper(self) -> bool:
        """The line writes the answer as a name."""
        return any(word.capital for word in self.fit.alternative.required)

    @property
    def is_a_place(self) -> bool:
        asked = not self.kinds or not self.kinds.isdisjoint(places.PLACE_NOUNS)
        return self.proper and asked and bool(places.sizes(self.answer))

    @property
    def is_a_person(self) -> bool:
        return self.fit.alternative.name or (self.proper and self.question.wants_a_person)

    def says_what_it_is(self, noun: Word) -> bool:
        kind = kind_of(noun)
        a_title = noun.text in HONORIFICS or (usage(kind).person and has_person(self.kinds))
        return kind in VAGUE_NOUNS or a_title or related(frozenset([kind]), self.kinds)

    def added(self, places: range) -> list[Word]:
        """The words there that neither the line nor the grammar accounts for."""
        return [self.words[at] for at in places if self._is_added(at)]

    def strangers(self, places: range) -> list[Word]:
        """The added words there that are not known to form one name with the answer."""
        return [self.words[at] for at in places if self._is_added(at) and at not in self._one_name]

    def _is_added(self, at: int) -> bool:
        word = self.words[at]
        # A number joined to the answer is never idle: `H2O2` is not `H2O`.
        listed = spelling(word) in self.vocabulary and not (word.number and at in self.phrase)
        listed = listed or word.text in PARTICLES or word.text in ARTICLES - {"a"}
        return not (at in self.fit.heard or listed or is_function_word(self.words, at))

    @cached_property
    def _one_name(self) -> frozenset[int]:
        """None, if the line names its answer more fully than the guess has: the two may differ."""
        guess = self.guess
        omitted = (word for word in content(self.fit.omitted) if word.capital)
        if any(usage(word.text).given or not is_generic(word) for word in omitted):
            return frozenset()
        return guess.heads | frozenset(guess.name_at if guess.name and guess.name.enough else ())
