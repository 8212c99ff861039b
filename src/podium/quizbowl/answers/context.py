"""Which of the words that a guess adds are vouched for, by the line, the question or their sort."""

from dataclasses import dataclass
from functools import cached_property

from podium.quizbowl.answers.alignment import Fit
from podium.quizbowl.answers.english import (
    BROAD_NOUNS,
    FILLERS,
    GIVEN_NAMES,
    KINDS,
    MONTHS,
    QUALIFIERS,
    TITLES,
    VERBS,
)
from podium.quizbowl.answers.likeness import Likeness
from podium.quizbowl.answers.line import AnswerLine
from podium.quizbowl.answers.question import Question
from podium.quizbowl.answers.sorts import PLACES, Sort, is_class_noun, is_verb, is_year, sort_of
from podium.quizbowl.answers.words import Word, Words, content


@dataclass(frozen=True)
class Context:
    """A guess that has all of an alternative's required words, and more."""

    fit: Fit
    guess: Words
    line: AnswerLine
    question: Question

    @cached_property
    def required(self) -> Words:
        return self.fit.alternative.required

    @cached_property
    def said(self) -> Words:
        """The answer, in the guess's own spelling."""
        return content(self.guess[place] for place in sorted(self.fit.heard))

    @cached_property
    def proper(self) -> bool:
        return any(word.capital for word in self.required)

    @cached_property
    def sort(self) -> Sort | None:
        sort = sort_of(self.required)
        if sort not in (None, Sort.PERSON):
            return sort
        if self.question.wants_a_work:
            return None
        surname, thing = self.required[-1].text, self.question.wants_a_thing
        named = any(
            answer.name and answer.required[-1].text == surname and not (answer.inferred and thing)
            for answer in self.line.alternatives
        )
        given = self.required[0].text in GIVEN_NAMES and not thing
        return Sort.PERSON if named or given else None

    @cached_property
    def copied(self) -> bool:
        """The question's words vouch for nothing when the answer is among them too."""
        return all(map(self.question.mentions, self.said))

    @cached_property
    def is_sentence(self) -> bool:
        """Whether the guess says the question over again, with the answer filled in."""
        added = [word for word in self.fit.extra if word.text not in FILLERS]
        new = [word for word in added if not (word.text in VERBS or self.in_line(word))]
        restated = len({word.text for word in new if self.restates(word)})
        glued = sum(word.glue for word in self.guess) >= 2
        return restated >= 2 and (any(map(is_verb, added)) or (restated >= 3 and glued))

    @cached_property
    def _strange(self) -> list[bool]:
        return [
            self._extends_the_name(at)
            or not (
                at in self.fit.heard or self._is_vouched_for(word) or self._is_part_of_a_date(at)
            )
            for at, word in enumerate(self.guess)
        ]

    def is_strange(self, at: int) -> bool:
        return 0 <= at < len(self.guess) and self._strange[at]

    def strangers(self, start: int, end: int) -> list[Word]:
        """The words in this stretch of the guess that nothing vouches for."""
        return [self.guess[at] for at in range(start, end) if self._strange[at]]

    def in_line(self, word: Word) -> bool:
        vocabulary, text = self.line.vocabulary, word.number or word.text
        return (
            text in vocabulary or f"{text}s" in vocabulary or text.removesuffix("s") in vocabulary
        )

    def restates(self, word: Word) -> bool:
        return self.question.mentions(word) and not self.copied

    def is_quoted(self, at: int) -> bool:
        """Whether a sentence took this `and` or `or` from the question, neighbours and all."""
        around = range(max(at - 1, 0), min(at + 2, len(self.guess)))
        return self.is_sentence and all(
            place not in self.fit.heard and self.restates(self.guess[place]) for place in around
        )

    def is_rival(self, words: Words | list[Word]) -> bool:
        """Whether other words name the same sort of thing as the answer, or end as it does."""
        if not words:
            return False
        if self.sort is not None and self.sort in (sort_of(words), *(sort_of([w]) for w in words)):
            return True
        one, other = words[-1].text, self.required[-1].text
        return len(words) == len(self.said) == 1 and len(one) > 3 and one[-3:] == other[-3:]

    def _extends_the_name(self, at: int) -> bool:
        """Right behind the answer a title is a surname, and a number makes another: `H2O2`."""
        word, heard = self.guess[at], self.fit.heard
        if at in heard or at - 1 not in heard or word.gap:
            return False
        if word.number:
            return any(said.number == word.number for said in self.said)
        return word.capital and word.text in TITLES and not self.in_line(word)

    def _is_vouched_for(self, word: Word) -> bool:
        if word.glue or word.text in FILLERS or word.text in VERBS or self.in_line(word):
            return True
        if self.is_sentence and self.restates(word):
            return True
        if word.text in KINDS or word.text in TITLES:
            return self._is_its_kind(word)
        if word.text == "jr":
            return self.sort is Sort.PERSON and len(self.said) > 1
        if is_class_noun(word) and not (word.capital and self.proper):
            return self._may_be_classed(word)
        changes_it = word.number or word.text in QUALIFIERS
        asked_with = len(self.fit.extra) == 1 and word.text in self.question.asks_for
        given = self.question.describes_with(word) and (asked_with or not self.copied)
        return given and not changes_it

    def _may_be_classed(self, noun: Word) -> bool:
        """After a common noun, `birds` or `poet` may as well be the next answer of a list."""
        if self.restates(noun) or self.proper:
            return True
        broad = not BROAD_NOUNS.isdisjoint((noun.text, noun.text.removesuffix("s")))
        return broad and not (any(map(is_class_noun, self.said)) or content(self.fit.omitted))

    def _is_its_kind(self, word: Word) -> bool:
        """`Nile River` is the Nile, but `Hudson River` is not `Hudson Bay`."""
        answer = self.fit.alternative
        kind = KINDS.get(word.text, "title")
        stated = {KINDS[w.text] for w in answer.words if w.text in KINDS}
        if all(w.text in KINDS or w.text in TITLES for w in self.said):
            return False
        if kind in stated or any(w.text in KINDS for w in self.fit.omitted):
            return kind in stated
        if kind in self.question.kinds:
            return True
        if self.sort is Sort.PERSON or any(w.text in TITLES for w in answer.words):
            return kind == "title"
        if self.sort in PLACES:
            return kind in ("state", "city" if self.sort is Sort.CITY else "island")
        if self.question.mentions(word) or word.text in BROAD_NOUNS:
            return True
        adjectival = self.fit.likeness is Likeness.WORD_FORM  # It wants a noun: `Anglican Church`.
        return self.proper and (adjectival or not (word.capital and self.question.kinds))

    def _is_part_of_a_date(self, at: int) -> bool:
        """A day and month may be added to a year, unless the line has others."""
        months = [place for place, word in enumerate(self.guess) if word.text in MONTHS]
        if len(months) != 1 or self.fit.omitted or not any(map(is_year, self.required)):
            return False
        return at == months[0] or (abs(at - months[0]) == 1 and 0 < len(self.guess[at].number) <= 2)
