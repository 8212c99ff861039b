"""Which of the words that a guess adds are vouched for, by the line, the question or their sort."""

from dataclasses import dataclass
from functools import cached_property

from podium.quizbowl.answers.alignment import Fit
from podium.quizbowl.answers.english import FILLERS, KINDS, MONTHS, QUALIFIERS, TITLES, VERBS
from podium.quizbowl.answers.line import AnswerLine
from podium.quizbowl.answers.places import is_region
from podium.quizbowl.answers.question import Question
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
    def copied(self) -> bool:
        """The question's words vouch for nothing when the answer is among them too."""
        return all(map(self.question.mentions, self.required))

    @cached_property
    def is_sentence(self) -> bool:
        """Whether the guess says the question over again, with the answer filled in."""
        added = [word for word in self.fit.extra if word.text not in FILLERS]
        restated = sum(self.restates(word) for word in added if word.text not in VERBS)
        glued = sum(word.glue for word in self.guess) >= 2
        return restated >= 2 and (any(map(is_verb, added)) or (restated >= 3 and glued))

    @cached_property
    def _strange(self) -> list[bool]:
        return [
            not (
                at in self.fit.heard
                or self._is_vouched_for(word)
                or self._is_part_of_a_date(at)
                or self._is_prose(at)
            )
            for at, word in enumerate(self.guess)
        ]

    def strangers(self, start: int, end: int) -> list[Word]:
        """The words in this stretch of the guess that nothing vouches for."""
        return [self.guess[at] for at in range(start, end) if self._strange[at]]

    def in_line(self, word: Word) -> bool:
        return (word.number or word.text) in self.line.vocabulary

    def restates(self, word: Word) -> bool:
        return self.question.mentions(word) and not self.copied

    def is_quoted(self, at: int) -> bool:
        """Whether a sentence took this `and` or `or` from the question, neighbours and all."""
        around = range(max(at - 1, 0), min(at + 2, len(self.guess)))
        return self.is_sentence and all(
            place not in self.fit.heard and self.restates(self.guess[place]) for place in around
        )

    def _is_vouched_for(self, word: Word) -> bool:
        if word.glue or word.text in FILLERS or word.text in VERBS or self.in_line(word):
            return True
        if self.is_sentence and self.restates(word):
            return True
        if word.text in KINDS or word.text in TITLES:
            return self._is_its_kind(word)
        changes_it = word.number or word.text in QUALIFIERS
        asked_with = len(self.fit.extra) == 1 and word.text in self.question.asks_for
        given = self.question.describes_with(word) and (asked_with or not self.copied)
        return given and not changes_it

    def _is_its_kind(self, word: Word) -> bool:
        """`Nile River` is the Nile, but `Hudson River` is not `Hudson Bay`."""
        answer = self.fit.alternative
        kind = KINDS.get(word.text, "title")
        stated = {KINDS[w.text] for w in answer.words if w.text in KINDS}
        if all(w.text in KINDS or w.text in TITLES for w in self.required):
            return False
        if kind in stated or any(w.text in KINDS for w in self.fit.omitted):
            return kind in stated
        asked = {KINDS[noun] for noun in self.question.asks_for if noun in KINDS}
        if kind in asked:
            return True
        if answer.name or any(w.text in TITLES for w in answer.words):
            return kind == "title"
        if is_region(self.required):
            return kind == "state"
        return self.question.mentions(word) or (self.proper and not asked)

    def _is_part_of_a_date(self, at: int) -> bool:
        """A day and month may be added to a year, unless the line has others."""
        months = [place for place, word in enumerate(self.guess) if word.text in MONTHS]
        if len(months) != 1 or self.fit.omitted or not any(map(is_year, self.required)):
            return False
        return at == months[0] or (abs(at - months[0]) == 1 and 0 < len(self.guess[at].number) <= 2)

    def _is_prose(self, at: int) -> bool:
        """In a sentence, only a name can rival a name, and only a number a number."""
        word = self.guess[at]
        if not self.is_sentence:
            return False
        if all(w.number or w.text in MONTHS for w in self.required):
            years = any(map(is_year, self.required))
            return word.text not in MONTHS and not (word.number and years == is_year(word))
        beside = (at - 1 in self.fit.heard and not word.gap) or at + 1 in self.fit.heard
        named = self.proper and all(w.capital for w in self.said)
        return named and not word.capital and (is_verb(word) or not beside)


def is_verb(word: Word) -> bool:
    return word.text in VERBS or (word.text.endswith(("ed", "ing")) and not word.capital)


def is_year(word: Word) -> bool:
    return len(word.number) == 4 and word.number.isdigit()
