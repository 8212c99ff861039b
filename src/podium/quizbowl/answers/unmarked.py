"""How much of an unmarked answer is enough, which depends on what the question asks for."""

from podium.quizbowl.answers.alignment import Fit
from podium.quizbowl.answers.english import GIVEN_NAMES, KINDS, MONTHS, QUALIFIERS
from podium.quizbowl.answers.question import read_question
from podium.quizbowl.answers.sorts import is_year


def distinctive_enough(fit: Fit, question: str) -> Fit:
    """Where nothing is marked, a player may leave out a word that adds little to the rest."""
    answer = fit.alternative
    required, missing = answer.required, fit.missing
    if not (answer.inferred and question and 0 < len(missing) < len(required)):
        return fit
    asked = read_question(question)
    if _only_the_day_is_missing(fit) and asked.asks_for.isdisjoint(("date", "day", "month")):
        return fit._replace(missing=(), omitted=(*fit.omitted, *missing))
    if fit.extra or any(word.number or word.text in QUALIFIERS for word in missing):
        return fit
    if all(map(asked.mentions, required)):
        return fit
    given = missing == required[-1:] and asked.describes_with(missing[0])
    # Three words in lower case are a description, and two neighbours carry most of it.
    gist = len(required) > 2 and missing in (required[:1], required[-1:])
    gist = gist and not any(word.capital for word in required)
    # A team is known by its nickname.
    nickname = "team" in asked.kinds and answer.words[: len(missing)] == missing
    nickname = nickname and required[-1].text.endswith("s") and len(missing) <= 2
    if given or gist or nickname:
        return fit._replace(missing=(), omitted=(*fit.omitted, *missing))
    return fit


def _only_the_day_is_missing(fit: Fit) -> bool:
    required = fit.alternative.required
    dated = len(required) <= 3 and any(word.text in MONTHS for word in required)
    redated = any(word.text in MONTHS or word.number for word in fit.extra)
    return dated and not redated and is_year(required[-1]) and required[-1] not in fit.missing


def mistakes_a_name(fit: Fit, question: str) -> bool:
    """A thing, such as a film, has no surname, and the `Lake` of a title is no lake."""
    answer = fit.alternative
    if not answer.inferred:
        return False
    if answer.name:
        if starts_like_a_name(fit):
            return False
        asked = read_question(question)
        return asked.wants_a_thing and "team" not in asked.kinds
    dropped = {KINDS[word.text] for word in fit.omitted if word.text in KINDS} - {"series"}
    if not dropped or any(":" in word.gap for word in answer.words):
        return False
    asked = read_question(question)
    return asked.kinds == {"book"} and asked.wants_a_work and dropped != {"book"}


def starts_like_a_name(fit: Fit) -> bool:
    first = fit.alternative.words[0].text
    return first in GIVEN_NAMES or len(first) == 1
