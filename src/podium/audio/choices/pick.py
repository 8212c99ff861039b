"""Which choice a prediction picks out, if any."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from podium.audio.choices.text import Word, final_answer, negated, plain, words

_ARTICLES = ("a", "an", "the")
_BECAUSE = r"(?:because|since|as|based|given|due)\b"
_NAMED = r"\b(?:option|choice|letter)|选项"
_ANNOUNCED = (
    r"\b(?:answer|option|choice|guess)(?: to \w+ question)?(?: (?:is|would be|should be|must be))?"
    r"(?: (?:probably|(?:most )?likely|clearly|definitely))?"
    r"|\b(?:choose|pick|select|say|go (?:with|for)|either|think|believe)"
    r"|\b(?:so|therefore|thus|hence),?"
    r"|(?:^|\bthink |\bbelieve )it(?: is|'s)|答案[是为]?|选择?"
)
# A letter that a word follows is an article or a note: "A dog", "C major".
_ALONE = (
    r"(?=$|\n|[)\]\"”,;:!?/、]|'(?!\w)|\.(?![a-z]\.)|\s?[(–—]|\s-"
    rf"|\s(?:or\b|and\b|{_BECAUSE}|is (?:the )?(?:correct|right|best|answer)))"
)
_LETTER = re.compile(
    rf"(?:(?P<named>{_NAMED})\s?[(\[]?"
    rf"|(?:^|{_ANNOUNCED})\"?\s?[:=-]?\s?[\"'“(\[]?"
    r"|(?<!\w)[(\[](?=[a-z][)\]])"
    r"|\n(?=[a-z](?:[.)]|$))"
    r"|(?P<rival>\bor |\band |[,/、]\s?))"
    rf"(?<![a-z])(?P<letter>[a-z])"
    rf"(?:{_ALONE}|(?-i:(?<=[B-H])(?= [A-Z0-9]))|(?(named)\b|(?!)))",
    re.IGNORECASE,
)
_NOUN_FOLLOWS = re.compile(
    rf" (?!{_BECAUSE}|(?:or|and|but|is|not|it|i|s?he|they|we|there|the|this|that)\b)\w",
    re.IGNORECASE,
)
_TEXT_AFTER_LETTER = re.compile(rf"[)\].:,\-–— ]*+(?!{_BECAUSE}|is\b)([^.,;\n]*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Pick:
    """The text of the choice that was picked, or None, and why."""

    choice: str | None
    reason: str


class _Mention(NamedTuple):
    choice: str
    start: int
    end: int
    whole: bool = True


def pick_choice(prediction: str, choices: Sequence[str]) -> Pick:
    """Read a prediction as a choice's text, then as a letter, then as a phrase that holds one."""
    choices = [choice.strip() for choice in choices]
    if prediction.strip() and prediction.strip() in choices:
        return Pick(prediction.strip(), "is the choice's text")
    text = final_answer(prediction)
    if not text:
        return Pick(None, "gives no answer")
    phrases = _phrases(text, choices)
    letters = list(_letters(text, choices, phrases))
    labels = {letter.start for letter in letters}
    phrases = [phrase for phrase in phrases if phrase.start not in labels]
    mentions = letters + phrases
    by_letter, by_text = ({m.choice for m in found} for found in (letters, phrases))
    if len(by_letter) > 1 or len(by_text) > 1:
        return Pick(None, "names several choices")
    if not any(mention.whole and mention.choice for mention in mentions):
        return Pick(None, "names no choice")
    around = _blanked(text, phrases)
    # A model stuck in a loop repeats its choice thousands of times; the ends tell the story.
    if any(negated(around, m.start, m.end) for m in {*mentions[:20], *mentions[-20:]}):
        return Pick(None, "negates the choice")
    if by_letter and (by_letter != by_text if by_text else _text_disagrees(text, letters[-1])):
        return Pick(None, "has a letter that disagrees with its text")
    if letters:
        return Pick(letters[0].choice, f"gives the letter {text[letters[0].start].upper()}")
    whole_text = _keys(words(text)) == _keys(words(plain(phrases[0].choice)))
    return Pick(phrases[0].choice, "is the choice's text" if whole_text else "holds the choice")


def _phrases(text: str, choices: Sequence[str]) -> list[_Mention]:
    """Where the choices stand in the text, less those inside a longer match."""
    said = words(text)
    keys = _keys(said)
    found = [
        mention
        for choice in dict.fromkeys(choices)
        for mention in _occurrences(choice, text, said, keys)
    ]

    def precedence(mention: _Mention) -> tuple[int, int, bool, bool]:
        # Spelling settles choices that share their words, such as the chords CM7 and Cm7.
        respelled = text[mention.start : mention.end] != plain(mention.choice).rstrip(".")
        return mention.start, -mention.end, not mention.whole, respelled

    kept: list[_Mention] = []
    for mention in sorted(found, key=precedence):
        if not kept or mention.end > kept[-1].end or precedence(mention) == precedence(kept[-1]):
            kept.append(mention)
    return kept


def _occurrences(choice: str, text: str, said: list[Word], keys: list[str]) -> Iterator[_Mention]:
    """A choice without its article is not whole: it can be one of several, but picks nothing."""
    phrase = _keys(words(plain(choice)))
    article = phrase.pop(0) if len(phrase) > 1 and phrase[0] in _ARTICLES else None
    for index, key in enumerate(keys if phrase else ()):
        if key != phrase[0] or keys[index : index + len(phrase)] != phrase:
            continue
        start, end = said[index].start, said[index + len(phrase) - 1].end
        if article is None:
            if not _is_grammar(text, said[index], phrase):
                yield _Mention(choice, start, end)
        elif index and keys[index - 1] == article and said[index - 1].end + 1 == start:
            yield _Mention(choice, said[index - 1].start, end)
        else:
            yield _Mention(choice, start, end, whole=False)


def _is_grammar(text: str, word: Word, phrase: list[str]) -> bool:
    """Whether a choice such as `A` or `No` is only the small word in "a dog" or "no doubt"."""
    if phrase not in (["a"], ["no"]) or not _NOUN_FOLLOWS.match(text, word.end):
        return False
    return phrase == ["no"] or word.text == "a" or word.start == 0


def _letters(text: str, choices: Sequence[str], phrases: list[_Mention]) -> Iterator[_Mention]:
    """The letters that label a choice. One that labels nothing has the empty choice."""
    covering = {at: phrase for phrase in phrases for at in range(phrase.start, phrase.end)}
    labelled = False
    for found in _LETTER.finditer(text):
        start, end = found.span("letter")
        index = ascii_uppercase.find(found["letter"].upper())
        if phrase := covering.get(start):
            # Where letters are themselves choices, "A" is text, and "option A" or "A. D" a label.
            captioned = text[end : end + 1] in (".", ")", ":") and end + 2 in covering
            if phrase.end > end or phrase.start < start or not (found["named"] or captioned):
                continue
        if found["rival"] and not (labelled or (phrases and found["rival"].lower() == "or ")):
            continue
        if 0 <= index < len(choices) or (0 <= index < 8 and text[end : end + 1] in ".)"):
            labelled = True
            yield _Mention(choices[index] if index < len(choices) else "", start, end)


def _text_disagrees(text: str, letter: _Mention) -> bool:
    """Whether the words after a letter name something else, as in "C. A trombone"."""
    found = _TEXT_AFTER_LETTER.match(text, letter.end)
    caption = _keys(words(found[1])) if found else []
    own = _keys(words(plain(letter.choice)))
    is_explanation = len(caption) > len(own) + 2
    return not is_explanation and not set(caption) <= {*own, *_ARTICLES}


def _blanked(text: str, phrases: list[_Mention]) -> str:
    """The text with the choice's own words struck out, so that "Not raining (B)" denies nothing."""
    characters = list(text)
    for phrase in phrases:
        characters[phrase.start : phrase.end] = "x" * (phrase.end - phrase.start)
    return "".join(characters)


def _keys(said: list[Word]) -> list[str]:
    return [word.text.casefold() for word in said]
