"""Pairing the words of a guess with the words of one alternative."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from podium.quizbowl.answers.english import ABBREVIATIONS
from podium.quizbowl.answers.likeness import Leeway, Likeness, likeness
from podium.quizbowl.answers.line import Alternative
from podium.quizbowl.answers.places import sizes
from podium.quizbowl.answers.words import Word, Words, content, initials, sounds

_LONGEST_COMPOUND = 8


class Fit(NamedTuple):
    alternative: Alternative
    heard: frozenset[int]
    """The places in the guess of the words that belong to the alternative."""
    extra: Words
    """The other words of the guess, glue aside."""
    missing: Words
    """Required words that the guess lacks."""
    omitted: Words
    """Optional words that the guess lacks."""
    likeness: Likeness
    """The loosest of the pairings."""
    reordered: bool


def with_sounds(alternative: Alternative) -> Alternative:
    words = alternative.words
    keys = sounds(words) | {word.stem[:2] for word in words if word.stem}
    keys |= {word.text[0] for word in words[:1]} | {initials(words), initials(words)[:2]}
    return alternative._replace(sounds=frozenset(keys))


def fits(alternatives: Iterable[Alternative], guess: Words, leeway: Leeway) -> list[Fit]:
    """The guess, paired with each alternative that it could have anything in common with."""
    keys = sounds(guess)
    if len(guess) > 1:
        keys.update((initials(guess), initials(guess)[:2]))
    alike = (each for each in alternatives if not each.sounds.isdisjoint(keys))
    return [align(each, guess, range(len(guess)), leeway) for each in alike]


def align(alternative: Alternative, guess: Words, within: range, leeway: Leeway) -> Fit:
    """Only the words at the places `within` are paired."""
    if [word.text for word in alternative.words] == [word.text for word in guess]:
        return Fit(alternative, frozenset(range(len(guess))), (), (), (), Likeness.SAME, False)
    pairs = _Pairs(alternative.words, guess[within.start : within.stop])
    pairs.pair_equals(glue=False)
    if pairs.open():
        pairs.pair_compounds()
        pairs.pair_alike(leeway, name=alternative.name)
        if alternative.name:
            pairs.pair_initials()
    pairs.pair_acronym()
    order = [pairs.places[at] for at in sorted(pairs.places)]
    scrambled = not alternative.joined and pairs.scrambled()
    pairs.pair_equals(glue=True)
    unsaid = [word for at, word in enumerate(alternative.words) if at not in pairs.places]
    heard = frozenset(within.start + place for place in pairs.heard)
    return Fit(
        alternative,
        heard,
        extra=content(word for at, word in enumerate(guess) if at not in heard),
        missing=alternative.required if scrambled else tuple(w for w in unsaid if w.stem),
        omitted=tuple(word for word in unsaid if not word.stem),
        likeness=pairs.likeness,
        reordered=order != sorted(order),
    )


class _Pairs:
    """Greedy pairing, surest first. No word is used twice."""

    def __init__(self, answer: Words, guess: Words) -> None:
        self.answer, self.guess = answer, guess
        self.places: dict[int, int] = {}
        self.heard: set[int] = set()
        self.likeness = Likeness.SAME

    def pair(self, at: int, place: int, how: Likeness = Likeness.SAME) -> None:
        self.places[at] = place
        self.heard.add(place)
        self.likeness = max(self.likeness, how)

    def unpaired(self) -> list[tuple[int, Word]]:
        """Required words come first, so that an optional twin cannot take their partner."""
        words = [(at, word) for at, word in enumerate(self.answer) if at not in self.places]
        return sorted(words, key=lambda entry: not entry[1].stem)

    def unheard(self) -> list[tuple[int, Word]]:
        return [(place, word) for place, word in enumerate(self.guess) if place not in self.heard]

    def open(self) -> bool:
        return len(self.places) < len(self.answer) and any(not w.glue for _, w in self.unheard())

    def pair_equals(self, *, glue: bool) -> None:
        where: dict[str, list[int]] = {}
        for place, said in self.unheard():
            where.setdefault(said.text, []).append(place)
        for at, word in self.unpaired():
            places = where.get(word.text)
            if places and word.glue == glue:
                before = self.places.get(at - 1, -1)
                place = next((p for p in places if p > before), places[0])
                # The article in `a vitamin` is not the letter in `vitamin A`.
                if not (word.text == "a" and self.guess[place].glue and word.stem and at > place):
                    places.remove(place)
                    self.pair(at, place)

    def pair_compounds(self) -> None:
        """`wave function` is `wavefunction`, and `U.S.S.R.` is `USSR`, either way round."""
        for at, word in self.unpaired():
            if run := _run_spelling(word.text, self.guess, self.heard):
                self.pair(at, run[0], Likeness.INFLECTED)
                self.heard.update(run)
        for place, said in self.unheard():
            for at in _run_spelling(said.text, self.answer, set(self.places)):
                self.pair(at, place, Likeness.INFLECTED)

    def pair_alike(self, leeway: Leeway, *, name: bool) -> None:
        for at, word in self.unpaired():
            if not (word.stem or self.has_the_required_words()):
                break
            for place, said in () if word.glue else self.unheard():
                how = None if said.glue else likeness(word, said, leeway, name=name)
                # A given name stands next to its surname, with nothing between.
                if how is Likeness.SHORTENED and len(said.text) > 1 and not self.leads_on(place):
                    continue
                if how is not None:
                    self.pair(at, place, how)
                    break

    def has_the_required_words(self) -> bool:
        return all(at in self.places for at, word in enumerate(self.answer) if word.stem)

    def leads_on(self, place: int) -> bool:
        following = self.guess[place + 1 : place + 2]
        return any(word.gap in ("", "-") and not word.glue for word in following)

    def pair_initials(self) -> None:
        """`JS` for `Johann Sebastian`."""
        given = [at for at, word in self.unpaired() if not (word.stem or word.glue)]
        for place, said in self.unheard() if len(given) > 1 else ():
            if said.text == initials(self.answer[at] for at in given) and self.leads_on(place):
                for at in given:
                    self.pair(at, place, Likeness.SHORTENED)

    def pair_acronym(self) -> None:
        stems = "".join(word.stem for word in self.answer)  # As in `{U}nited {K}ingdom`.
        marked = ABBREVIATIONS.get(stems) == " ".join(word.text for word in content(self.guess))
        if self.places and not marked:
            return
        answer = content(word for word in self.answer if word.text != "jr")
        guess = content(self.guess)
        if marked or _abbreviates(answer, guess) or _abbreviates(guess, answer):
            self.places = dict.fromkeys(range(len(self.answer)), 0)
            self.heard = set(range(len(self.guess)))
            self.likeness = Likeness.WORD_FORM

    def scrambled(self) -> bool:
        """Words may change places, but symbols and numbers may not: `NO2` is not `N2O`."""
        symbols = [
            self.places[at]
            for at, word in enumerate(self.answer)
            if at in self.places and word.stem and (word.number or len(word.text) <= 2)
        ]
        return any(a > b for a, b in pairwise(symbols))


def _abbreviates(short: Words, long: Words) -> bool:
    """Two initials could stand for anything, so they count only for a well-known place."""
    if not (short and short[0].capital and len(long) > 1):
        return False
    letters = "".join(word.text for word in short)
    if letters in ABBREVIATIONS:
        return ABBREVIATIONS[letters] == " ".join(word.text for word in long)
    return letters == initials(long) and (len(long) > 2 or bool(sizes(long)))


def _run_spelling(target: str, words: Words, taken: set[int]) -> range:
    """Neighbouring free words that spell `target` together, whole or by their marked parts."""
    for start, first in enumerate(words):
        if first.text[0] != target[0] or not target.isalpha():
            continue
        whole = marked = ""
        for end in range(start, min(start + _LONGEST_COMPOUND, len(words))):
            if end in taken or "," in words[end].gap * (end > start):
                break
            whole, marked = whole + words[end].text, marked + words[end].stem
            plural = len(target) > 5 and target.removesuffix("s") == whole.removesuffix("s")
            if end > start and (target == whole or plural or (target == marked and first.stem)):
                return range(start, end + 1)
    return range(0)
