"""The ruling on a guess."""

import re

from podium.quizbowl.answers.alignment import Fit, align
from podium.quizbowl.answers.context import Context
from podium.quizbowl.answers.english import (
    ARTICLES,
    FILLERS,
    NON_ANSWERS,
    VERBS,
)
from podium.quizbowl.answers.extras import Objection, objection
from podium.quizbowl.answers.likeness import Likeness
from podium.quizbowl.answers.line import AnswerLine
from podium.quizbowl.answers.question import counts, read_question
from podium.quizbowl.answers.ruling import Ruling, Verdict
from podium.quizbowl.answers.unmarked import distinctive_enough, mistakes_a_name, starts_like_a_name
from podium.quizbowl.answers.words import Words, content, initials, read_words, sounds

MAX_GUESS_CHARACTERS = 200

_TAG = re.compile(r"</?(?:[biu]|em|strong|answer)>")
_NO_ANSWER = Ruling(Verdict.REJECT, "It gives no answer.")
_BLANK_LINE = Ruling(Verdict.REJECT, "The question has no answer to compare it with.", close=True)
_NO_MATCH = Ruling(Verdict.REJECT, "It matches nothing in the answer line.")
_MAYBE_EQUIVALENT = Ruling(
    Verdict.REJECT, "It matches nothing listed, but the answer line allows equivalents.", close=True
)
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
    keys = sounds(words)
    if len(words) > 1:
        keys.update((initials(words), initials(words)[:2]))
    fits = [
        align(alternative, words, word_forms=line.word_forms)
        for alternative in line.alternatives
        if not alternative.sounds.isdisjoint(keys)
    ]
    if fits and (ruling := _rule_on_fits(fits, words, line, question, revealed)):
        return ruling
    if not words or "".join([word.text for word in words]) in NON_ANSWERS:
        return _NO_ANSWER
    if line.blank:
        return _BLANK_LINE
    return _rule_on_part(fits, line) or (_MAYBE_EQUIVALENT if line.open_ended else _NO_MATCH)


def _rule_on_fits(
    fits: list[Fit], guess: Words, line: AnswerLine, question: str, revealed: str | None
) -> Ruling | None:
    """The closest alternative that counts decides. Failing one, the closest says why not."""
    fits = [distinctive_enough(fit, question) for fit in fits]
    whole = sorted(
        (fit for fit in fits if not fit.missing and not mistakes_a_name(fit, question)),
        key=lambda fit: _distance(fit, guess),
    )
    refusal = None
    for fit in whole:
        answer = fit.alternative
        if refusal and fit.extra and not whole[0].extra:
            break
        if not counts(answer.timing, revealed):
            reason = f"{answer.quoted} does not count at this point of the question."
            refusal = refusal or Ruling(Verdict.REJECT, reason)
        elif fault := _fault(fit, guess, line, question):
            refusal = refusal or Ruling(Verdict.REJECT, fault.value, fault is not Objection.NEGATED)
        else:
            return _ruling(_ruled_out(fit, whole) or fit)
    return refusal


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


def _fault(fit: Fit, guess: Words, line: AnswerLine, question: str) -> Objection | None:
    if _opens_another_title(fit, guess):
        return Objection.DIFFERENT
    return objection(Context(fit, guess, line, read_question(question))) if fit.extra else None


def _opens_another_title(fit: Fit, guess: Words) -> bool:
    """`On the Road` is not `The Road`."""
    first = fit.alternative.words[0]
    return (
        first.capital
        and first.text in ARTICLES
        and guess[0].glue
        and guess[0].capital
        and guess[0].text not in ARTICLES
        and 1 in fit.heard
    )


def _ruled_out(fit: Fit, whole: list[Fit]) -> Fit | None:
    """A rejected answer among the words that the guess adds."""
    for other in whole if fit.extra else ():
        if other.alternative.verdict is Verdict.REJECT and not other.heard <= fit.heard:
            return other
    return None


def _ruling(fit: Fit) -> Ruling:
    answer = fit.alternative
    shown = answer.quoted
    added = any(word.text not in FILLERS and word.text not in VERBS for word in fit.extra)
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
    if fit.reordered:
        either_order = any(word.text == "and" for word in answer.words)
        return Ruling(Verdict.ACCEPT, f"It gives {shown} in another order.", not either_order)
    if not content(fit.omitted):
        return Ruling(Verdict.ACCEPT, f"It matches {shown}.")
    if answer.inferred:
        sure = answer.name and starts_like_a_name(fit)
        return Ruling(Verdict.ACCEPT, f"It gives the distinctive part of {shown}.", not sure)
    return Ruling(Verdict.ACCEPT, f"It gives the required part of {shown}.")


def _rule_on_part(fits: list[Fit], line: AnswerLine) -> Ruling | None:
    """A guess that has some of an accepted answer, but not all that is required."""
    parts = [fit for fit in fits if fit.alternative.verdict is Verdict.ACCEPT]
    parts = [fit for fit in parts if len(fit.missing) < len(fit.alternative.required)]
    if not parts:
        return None
    fit = min(parts, key=lambda fit: (len(fit.extra), len(fit.missing)))
    shown = fit.alternative.quoted
    if fit.extra:
        most = len(fit.missing) * 2 < len(fit.alternative.required)
        return Ruling(Verdict.REJECT, f"It differs from {shown}.", most or line.open_ended)
    if line.prompt_on_partial:
        return Ruling(Verdict.PROMPT, f"It is only part of {shown}, which earns a prompt.")
    unsure = fit.alternative.inferred or line.open_ended
    return Ruling(Verdict.REJECT, f"It is only part of {shown}.", unsure)
