"""The ruling on a guess."""

import re
from dataclasses import dataclass
from functools import cached_property

from podium.quizbowl.answers import aliases, modifiers, rivals, unmarked
from podium.quizbowl.answers.alignment import Fit, align, fits
from podium.quizbowl.answers.english import ARTICLES, FUNCTION_WORDS, NON_ANSWERS
from podium.quizbowl.answers.guess import Guess, breaks_before, reduce
from podium.quizbowl.answers.likeness import Leeway, Likeness, resembles
from podium.quizbowl.answers.line import Alternative, AnswerLine
from podium.quizbowl.answers.question import counts, read_question
from podium.quizbowl.answers.rest import Rest
from podium.quizbowl.answers.ruling import Ruling, Verdict
from podium.quizbowl.answers.tables import Kinds, is_generic, key_of, known_name, spelling
from podium.quizbowl.answers.words import Words, content, read_words

MAX_GUESS_CHARACTERS = 200

_TAG = re.compile(r"</?(?:[biu]|em|strong|answer)>")
_NO_ANSWER = Ruling(Verdict.REJECT, "It gives no answer.")
_BLANK_LINE = Ruling(Verdict.REJECT, "The question has no answer to compare it with.", close=True)
_NO_MATCH = Ruling(Verdict.REJECT, "It matches nothing in the answer line.")
_MAYBE_EQUIVALENT = Ruling(
    Verdict.REJECT, "It matches nothing listed, but other wordings may be right.", close=True
)
_DENIED = Ruling(Verdict.REJECT, "It denies the answer that it names.", close=True)
_SEVERAL = Ruling(Verdict.REJECT, "It names more than one candidate.", close=True)
_DIFFERENT = Ruling(
    Verdict.REJECT,
    "It has the required words, but its other words make it something else.",
    close=True,
)
_CHARGES = ("plus", "minus")
_STRICTEST_FIRST = (Verdict.REJECT, Verdict.PROMPT, Verdict.ACCEPT)


def judge(
    line: AnswerLine,
    guess: str,
    *,
    question: str = "",
    revealed: str | None = None,
    longest: int = MAX_GUESS_CHARACTERS,
) -> Ruling:
    """Rule on a guess as a moderator would.

    `question` is the whole question and `revealed` the part read so far. Without `revealed`,
    alternatives that depend on what has been read all count.
    """
    guess = guess.strip()
    if len(guess) > longest:
        return Ruling(Verdict.REJECT, f"It runs past {longest} characters.")
    words = read_words(_TAG.sub("", guess))
    return _Hearing(line, words, question, revealed).ruling() if words else _NO_ANSWER


@dataclass
class _Hearing:
    line: AnswerLine
    words: Words
    question: str
    revealed: str | None

    def ruling(self) -> Ruling:
        """The line speaks first. Other names of its answer count only where it is silent."""
        answers = (each for each in self.line.alternatives if not self._only_says_which(each))
        found = [self._excused(fit) for fit in fits(answers, self.words, self._leeway)]
        whole = self._whole(found)
        ruling = self._by_the_line(whole)
        if ruling and ruling.verdict is Verdict.ACCEPT:
            return ruling
        listed = (fit.alternative for fit in whole)
        silent = all(each.verdict is Verdict.ACCEPT and not each.timing for each in listed)
        return (silent and self._by_another_name()) or ruling or self._miss(found)

    @property
    def _leeway(self) -> Leeway:
        return Leeway.WORD_FORMS if self.line.word_forms else Leeway.SLIPS

    def _only_says_which(self, answer: Alternative) -> bool:
        return answer.aside and unmarked.says_which(answer, read_question(self.question))

    def _excused(self, fit: Fit) -> Fit:
        answer = fit.alternative
        if answer.inferred and self.question and 0 < len(fit.missing) < len(answer.required):
            return unmarked.excused(fit, read_question(self.question))
        return fit

    def _whole(self, found: list[Fit]) -> list[Fit]:
        """The fits that have every required word, the closest first."""
        whole = [
            fit
            for fit in found
            if not fit.missing
            and (
                not (fit.alternative.inferred and fit.omitted)
                or unmarked.suits(fit.alternative, fit.omitted, read_question(self.question))
            )
        ]
        return sorted(whole, key=lambda fit: _distance(fit, self.words))

    def _by_the_line(self, whole: list[Fit]) -> Ruling | None:
        """The closest alternative that counts decides. Failing one, the closest says why not."""
        refusal = None
        for fit in whole:
            if refusal and fit.extra and not whole[0].extra:
                break
            if not counts(fit.alternative.timing, self.revealed):
                reason = f"{fit.alternative.quoted} does not count at this point of the question."
                refusal = refusal or Ruling(Verdict.REJECT, reason)
            elif isinstance(outcome := self._as_its_one_answer(fit), Ruling):
                refusal = refusal or outcome
            else:
                return _ruling(_ruled_out(outcome, whole) or outcome)
        return refusal

    def _as_its_one_answer(self, fit: Fit) -> Fit | Ruling:
        """The fit, if it is the answer that the guess gives and the rest lets it stand."""
        if _opens_another_title(fit, self.words):
            return _DIFFERENT
        if not fit.extra:
            return fit
        question = read_question(self.question)
        guess = reduce(self.words, question)
        if guess.heads.isdisjoint(fit.heard):  # It may say its answer twice.
            clause = guess.clause_at(min(guess.heads))
            again = align(fit.alternative, self.words, clause, self._leeway)
            if again.missing or guess.heads.isdisjoint(again.heard):
                reason = f"It mentions {fit.alternative.quoted}, but gives another answer."
                return Ruling(Verdict.REJECT, reason, close=True)
            fit = again
        if _borrows_a_given_name(fit, guess):
            return _SEVERAL
        names = {spelling(word) for alias in self._other_names for word in alias.words}
        rest = Rest(guess, fit, question, self.line.vocabulary | names)
        if rivals.denies(rest):
            return _DENIED
        if rivals.offers_another(rest):
            return _SEVERAL
        return _DIFFERENT if modifiers.change_it(rest) else fit

    @cached_property
    def _other_names(self) -> dict[Alternative, Kinds]:
        return aliases.other_names(self.line, self.words)

    def _by_another_name(self) -> Ruling | None:
        if not self._other_names:
            return None
        for fit in self._whole(fits(self._other_names, self.words, Leeway.INFLECTIONS)):
            alias = fit.alternative
            if (
                fit.likeness <= Likeness.SHORTENED
                and aliases.applies(alias, self._other_names[alias], self.question)
                and isinstance(self._as_its_one_answer(fit), Fit)
            ):
                return Ruling(Verdict.ACCEPT, f"It is another name for {alias.quoted}.", close=True)
        return None

    def _miss(self, found: list[Fit]) -> Ruling:
        """A guess that lacks a required word. It is close if it has anything of the answer."""
        line = self.line
        if "".join([word.text for word in self.words]) in NON_ANSWERS:
            return _NO_ANSWER
        if line.blank:
            return _BLANK_LINE
        accepted = [fit for fit in found if fit.alternative.verdict is Verdict.ACCEPT]
        parts = [fit for fit in accepted if self._shares_something(fit)]
        if not parts:
            reworded = line.open_ended or _may_reword(self.words, line)
            return _MAYBE_EQUIVALENT if reworded else _NO_MATCH
        fit = min(parts, key=lambda fit: (len(fit.extra), len(fit.missing)))
        shown = fit.alternative.quoted
        if fit.extra:
            # Two well-known answers are two things, whatever their names have in common.
            both_known = all(known_name(key_of(w)) for w in (self.words, fit.alternative.words))
            apart = both_known and len(content(self.words)) > 1 and not line.open_ended
            return Ruling(Verdict.REJECT, f"It differs from {shown}.", not apart)
        if line.prompt_on_partial:
            return Ruling(Verdict.PROMPT, f"It is only part of {shown}, which earns a prompt.")
        return Ruling(Verdict.REJECT, f"It is only part of {shown}.", close=True)

    def _shares_something(self, fit: Fit) -> bool:
        heard = content(self.words[at] for at in fit.heard)
        if heard and not (fit.extra and all(map(is_generic, heard))):
            return True
        return any(resembles(wanted, said) for wanted in fit.missing for said in fit.extra)


def _may_reword(guess: Words, line: AnswerLine) -> bool:
    """A formula may stand for a term, and one phrase that is no name for another."""
    answer = content(line.alternatives[0].words)
    if any(word.capital for word in answer[1:]) or known_name(key_of(guess)):
        return False
    formula = guess[0].capital and all(
        len(word.text) <= 4 or word.text in _CHARGES for word in guess
    )
    if formula and any(word.number for word in guess):
        return not any(word.number for word in answer)
    phrases = (words for words in (answer, content(guess)) if len(words) > 1)
    unnamed = [words for words in phrases if not (words[-1].capital or known_name(key_of(words)))]
    return len(unnamed) == 2 or (answer in unnamed and not guess[-1].capital)


def _distance(fit: Fit, guess: Words) -> tuple[int, ...]:
    answer = fit.alternative
    shortened = bool(content(fit.omitted))
    # Of two equal fits, the line means the main answer, or one that it accepts only at this point.
    preferred = answer.verdict is Verdict.ACCEPT and bool(answer.main or answer.timing or shortened)
    return (
        len(fit.extra),
        fit.likeness,
        shortened,
        fit.reordered,
        len(guess) - len(fit.heard) + len(fit.omitted) * (not shortened),
        -1 if preferred else _STRICTEST_FIRST.index(answer.verdict),
    )


def _opens_another_title(fit: Fit, guess: Words) -> bool:
    """`On the Road` is not `The Road`."""
    first, opening = fit.alternative.words[0], guess[0]
    titled = first.capital and first.text in ARTICLES and opening.capital
    return titled and opening.glue and opening.text not in ARTICLES and 1 in fit.heard


def _borrows_a_given_name(fit: Fit, guess: Guess) -> bool:
    """`Henry James by Joyce` gives one man's surname, which is only the other's given name."""
    answer, head = fit.alternative, max(guess.heads & fit.heard)
    if not answer.name or any(word.text == guess.words[head].text for word in answer.required):
        return False
    apart = (
        at - 1 not in fit.heard or breaks_before(guess.words, at) for at in fit.heard if at > head
    )
    return head > 0 and head - 1 not in fit.heard and any(apart)


def _ruled_out(fit: Fit, whole: list[Fit]) -> Fit | None:
    """A rejected answer among the words that the guess adds."""
    for other in whole if fit.extra else ():
        if other.alternative.verdict is Verdict.REJECT and not other.heard <= fit.heard:
            return other
    return None


def _ruling(fit: Fit) -> Ruling:
    answer = fit.alternative
    shown = answer.quoted
    added = any(word.text not in FUNCTION_WORDS for word in fit.extra)
    if answer.verdict is Verdict.REJECT:
        return Ruling(Verdict.REJECT, f"The answer line rejects {shown}.", added)
    if answer.verdict is Verdict.PROMPT:
        return Ruling(Verdict.PROMPT, f"The answer line only prompts on {shown}.", added)
    if added:
        return Ruling(Verdict.ACCEPT, f"It gives {shown}, with other words.", close=True)
    if fit.likeness is Likeness.MISSPELT:
        return Ruling(Verdict.ACCEPT, f"It looks like a misspelling of {shown}.", close=True)
    if fit.likeness is Likeness.WORD_FORM:
        return Ruling(Verdict.ACCEPT, f"It is another form of {shown}.", close=True)
    if answer.aside:
        return Ruling(Verdict.ACCEPT, f"It gives {shown}, which the line has in brackets.", True)
    if fit.reordered:
        return Ruling(Verdict.ACCEPT, f"It gives {shown} in another order.", not answer.joined)
    if not content(fit.omitted):
        return Ruling(Verdict.ACCEPT, f"It matches {shown}.")
    if answer.inferred:
        reason = f"It gives the distinctive part of {shown}."
        return Ruling(Verdict.ACCEPT, reason, not unmarked.is_sure(answer))
    return Ruling(Verdict.ACCEPT, f"It gives the required part of {shown}.")
