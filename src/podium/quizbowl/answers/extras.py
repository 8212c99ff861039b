"""Whether the words that a guess adds to an answer describe it, or offer something else.

The rules keep one promise: words that nothing vouches for are let through only in places where
they could not have earned points themselves. So a guess cannot cover two answers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from podium.quizbowl.answers import english
from podium.quizbowl.answers.alignment import Fit
from podium.quizbowl.answers.english import FILLERS, KINDS, TITLES, VERBS
from podium.quizbowl.answers.line import AnswerLine
from podium.quizbowl.answers.places import is_region
from podium.quizbowl.answers.question import Question
from podium.quizbowl.answers.words import Word, Words, content, initials

_BREAKS = frozenset(",;:/|\\()[]{}?!<>=")
_ADJECTIVE_ENDINGS = ("al", "ar", "ic", "ed", "an", "ive", "ous", "ish", "ese", "ary")
_ATTRIBUTIONS = english.table("by in of from at")
_LONGEST_ATTRIBUTION = 4


class Objection(StrEnum):
    NEGATED = "It denies the answer that it names."
    SEVERAL = "It names more than one candidate."
    DIFFERENT = "It has the required words, but its other words make it something else."


def objection(fit: Fit, guess: Words, line: AnswerLine, question: Question) -> Objection | None:
    return _Hearing(fit, guess, line, question).objection()


@dataclass(frozen=True)
class _Hearing:
    fit: Fit
    guess: Words
    line: AnswerLine
    question: Question

    def objection(self) -> Objection | None:
        extra = self.fit.extra
        if any(self.negates(word) for word in extra):
            return Objection.NEGATED
        if any(word.text in english.HEDGES for word in extra):
            alike = all(word.text in english.HEDGES or self.in_line(word) for word in extra)
            return None if alike else Objection.SEVERAL

        heard = [place for place in self.fit.heard if not self.guess[place].glue]
        first, last = min(heard or self.fit.heard), max(heard or self.fit.heard)
        breaks = list(self.breaks())
        start = max((at for at in breaks if at <= first), default=0)
        end = min((at for at in breaks if at > last), default=len(self.guess))
        if any(first < at <= last for at in breaks) and self.strangers(first, last):
            return Objection.SEVERAL
        for begin, finish in pairwise(sorted({0, *breaks, len(self.guess)})):
            if (finish <= start or begin >= end) and not self.is_aside(begin, finish, end):
                return Objection.SEVERAL
        fits = self.fits_before(start, first) and self.fits_within(first, last)
        return None if fits and self.fits_after(last + 1, end) else Objection.DIFFERENT

    def breaks(self) -> Iterator[int]:
        """The places at which a new phrase starts."""
        for at, (before, word) in enumerate(pairwise(self.guess), 1):
            full_stop = "." in word.gap and len(before.text) > 3
            joined = word.text == "and" and at not in self.fit.heard
            if full_stop or joined or not _BREAKS.isdisjoint(word.gap):
                yield at

    def negates(self, word: Word) -> bool:
        denial = word.text in english.DENIALS and not self.question.mentions(word)
        return denial or word.text in english.NEGATIONS

    # What vouches for a word.

    def in_line(self, word: Word) -> bool:
        return (word.number or word.text) in self.line.vocabulary

    def vouched_for(self, word: Word) -> bool:
        if word.glue or word.text in FILLERS or word.text in VERBS or self.in_line(word):
            return True
        if self.is_sentence and self.restates(word):
            return True
        if word.text in KINDS or word.text in TITLES:
            return self.is_its_kind(word)
        changes_it = word.number or word.text in english.QUALIFIERS
        return not changes_it and self.restates(word) and self.question.describes_with(word)

    def restates(self, word: Word) -> bool:
        """The question's words vouch for nothing when the answer is among them too."""
        copied = all(map(self.question.mentions, self.fit.alternative.required))
        return self.question.mentions(word) and not copied

    def is_its_kind(self, word: Word) -> bool:
        """`Nile River` is the Nile, but `Hudson River` is not `Hudson Bay`."""
        answer = self.fit.alternative
        kind = KINDS.get(word.text, "title")
        stated = {KINDS[w.text] for w in answer.words if w.text in KINDS}
        if all(w.text in KINDS or w.text in TITLES for w in answer.required):
            return False
        if stated:
            return kind in stated
        if word.text in self.question.asks_for:
            return True
        if answer.name or any(w.text in TITLES for w in answer.words):
            return kind == "title"
        return kind == "state" if is_region(answer.required) else True

    @property
    def is_sentence(self) -> bool:
        added = self.fit.extra
        return any(word.text in VERBS for word in added) or (
            len(added) > 2 and any(w.text.endswith("ed") and not w.capital for w in added)
        )

    def strangers(self, start: int, end: int) -> list[Word]:
        return [
            self.guess[at]
            for at in range(start, end)
            if at not in self.fit.heard
            and not self.vouched_for(self.guess[at])
            and not self.is_part_of_a_date(at)
        ]

    def is_part_of_a_date(self, at: int) -> bool:
        """A day and month may be added to a year, unless the line has others."""
        answer = self.fit.alternative
        months = [p for p, word in enumerate(self.guess) if word.text in english.MONTHS]
        if len(months) != 1 or self.fit.omitted or not any(map(_is_year, answer.required)):
            return False
        word = self.guess[at]
        return at == months[0] or (abs(at - months[0]) == 1 and 0 < len(word.number) <= 2)

    # Where a word that nothing vouches for may stand.

    def fits_before(self, start: int, first: int) -> bool:
        strangers = self.strangers(start, first)
        if not strangers:
            return True
        answer, nearest = self.fit.alternative, strangers[-1]
        head = self.guess[first]
        proper = any(word.capital for word in answer.required)
        if any(word.number and len(word.text) > 1 for word in strangers):
            return False
        if any(word.text in english.QUALIFIERS for word in strangers):
            return False
        if nearest.possessive:  # The author of a work.
            return proper and len(strangers) <= 3 and not is_region(answer.required)
        if self.guess[first - 1] is not nearest:  # A fuller title, of which the line gives part.
            optional = any(w.text == head.text and not w.stem for w in answer.words)
            return optional and len(strangers) == 1 and self.guess[first - 1].text == "of"
        if answer.name or is_region(answer.required) or answer.required[0].number:
            return False
        names = [word for word in strangers if len(word.text) > 1]
        if proper and len(answer.required) == 1 and not content(self.fit.omitted):
            given = all(word.text in english.GIVEN_NAMES for word in names) and len(names) <= 2
            if given or (len(names) == 1 and self.question.wants_a_person):
                return head.text not in english.GIVEN_NAMES or len(names) <= 1
        return len(strangers) == 1 and self.is_modifier(nearest, head)

    def is_modifier(self, word: Word, head: Word) -> bool:
        if word.text in english.GIVEN_NAMES or word.text[-2:] == head.text[-2:]:
            return False
        if head.text.endswith(_ADJECTIVE_ENDINGS) or is_region([word]):
            return False
        return word.text.endswith(_ADJECTIVE_ENDINGS) and not content(self.fit.omitted)

    def fits_within(self, first: int, last: int) -> bool:
        """A person may have a middle name that the line leaves out."""
        strangers = self.strangers(first, last)
        if not strangers:
            return True
        names = [word for word in strangers if len(word.text) > 1]
        return (
            self.fit.alternative.name
            and not (self.fit.omitted or self.fit.reordered)
            and len(names) <= 1
            and not any(word.number for word in names)
        )

    def fits_after(self, start: int, end: int) -> bool:
        for at in range(start, end):
            word = self.guess[at]
            if word.text in VERBS:  # What a sentence says about its subject is not a guess.
                return not self.strangers(0, at)
            if word.text in _ATTRIBUTIONS and at not in self.fit.heard:
                return self.is_attribution(word, self.strangers(at, end))
            if self.strangers(at, at + 1) and not self.is_instalment(word):
                return False
        return True

    def is_attribution(self, preposition: Word, strangers: list[Word]) -> bool:
        """`Emma by Jane Austen` is Emma, but `Henry of Navarre` is not just any Henry."""
        answer = self.fit.alternative
        if not strangers:
            return True
        if preposition.text == "of":
            numbered = any(word.number for word in answer.required)
            placed = any(word.text == "of" for word in answer.words)
            return (answer.name or numbered) and not placed and is_region(strangers)
        rival = any(_is_year(word) for word in strangers) and any(map(_is_year, answer.required))
        return len(strangers) <= _LONGEST_ATTRIBUTION and not rival

    def is_instalment(self, word: Word) -> bool:
        """Where a series is wanted, one of its numbered members will do."""
        kinds = self.question.asks_for | {w.text for w in self.fit.alternative.words}
        return (
            bool(word.number)
            and any(KINDS.get(kind) == "series" for kind in kinds)
            and sum(bool(w.number) for w in self.guess) == 1
        )

    def is_aside(self, start: int, end: int, answer_end: int) -> bool:
        """Whether a phrase apart from the answer only explains it."""
        words, answer = self.guess[start:end], self.fit.alternative
        said = content(words)
        bracketed = "(" in words[0].gap and start == answer_end
        if any(word.text in english.DOUBTS for word in words) and start >= answer_end:
            return all(word.text in FILLERS or self.in_line(word) for word in said)
        if not self.strangers(start, end):
            # Two of the question's words may be two candidates: `mitosis, meiosis`.
            listed = [w for w in said if not (self.in_line(w) or w.text in FILLERS)]
            return bracketed or self.is_sentence or all(w.text in KINDS or w.number for w in listed)
        if start < answer_end:
            return False
        if is_region(words) and (bracketed or words[0].gap == ",") and words[0].text != "and":
            return not is_region(answer.required) and start == answer_end
        if all(map(_is_year, said)):
            return len(said) == 1 and not any(word.number for word in answer.required)
        if words[0].text == "by":
            return len(said) <= _LONGEST_ATTRIBUTION
        return bracketed and not self.is_rival(said)

    def is_rival(self, gloss: Words) -> bool:
        """A gloss in brackets is a second guess when it has the shape of the first."""
        said = content(self.guess[place] for place in sorted(self.fit.heard))
        if len(gloss) == 1 and gloss[0].text == initials(said):
            return False
        numbered = any(word.number for word in said) and any(word.number for word in gloss)
        return numbered or len(gloss) == len(said) == 1 or len(gloss) > 8


def _is_year(word: Word) -> bool:
    return len(word.number) == 4 and word.number.isdigit()
