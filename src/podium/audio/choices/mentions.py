"""Where a prediction mentions a choice, by its text or by its letter."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from podium.audio.choices.text import CLOSE, LETTER, OPEN, UNSPACED, Word, keys, plain, words

# What a mention is replaced by in an outline.
TEXT = "\ue002"
"""A choice's text."""
LABEL = "\ue003"
"""A letter that is surely a choice's, as in `(C)` or `option C`."""
BARE = "\ue004"
"""A letter that is a choice's only in the place of an answer: not in "Speaker C"."""
ANY = f"[{TEXT}{LABEL}{BARE}]"

ARTICLES = ("a", "an", "the")
BECAUSE = r"(?:(?:because|since|as|based|given|due)\b|因为|因為|由于|由於)"

_LETTERS_AT_LEAST = 8  # With four choices, "E. A flute" has a wrong letter.
_LETTER = re.compile(
    r"(?P<named>\b(?:option|choice|letter) ?|(?:选项|選項) ?)?(?P<open>[(\[] ?)?"
    rf"(?<!{LETTER})(?<!\w['.-])(?P<letter>[a-z])(?!{LETTER}|[#+]|['.-][a-z]|_\w)"
    r"(?(open)(?P<close> ?[)\]])?)(?P<suffix> ?(?:选项|選項|项|項))?",
    re.IGNORECASE,
)
_NOT_AN_ARTICLE = re.compile(
    rf"(?! {LETTER})| (?:{BECAUSE}|(?:n?or|and|but|is|was|seems|appears|would|fits|not|for|here"
    r"|the|instead|then|with|though|although|rather|which|[B-H])\b)",
    re.IGNORECASE,
)
_NOTE = re.compile(r" (?:major|minor|natural|chord|note|scale|string|dorian)\b", re.IGNORECASE)
_ENDS_CLAUSE = re.compile(rf"(?! {LETTER})| (?:{BECAUSE}|(?:or|and|is)\b)", re.IGNORECASE)
_NOUN_FOLLOWS = re.compile(
    rf" (?!{BECAUSE}|(?:or|and|but|is|not|it|i|s?he|they|we|there|the|this|that)\b)[^\W{UNSPACED}]",
    re.IGNORECASE,
)
_WAIT_NO = re.compile(r"wait,? no ?[,–—-]", re.IGNORECASE)
_OWN_LABEL = re.compile(r"\(?([A-Z])[.)] ?(?=\S)")


class Mention(NamedTuple):
    """A stretch of a prediction that names a choice."""

    start: int
    end: int
    kind: str
    choices: frozenset[str]
    """More than one where the words fit several. A letter that labels none has the empty one."""
    letter: str = ""
    whole: bool = True
    """False for a choice without its article, as "first" is for `The first`."""


class Outline(NamedTuple):
    """A prediction with one character for each mention, so that patterns can read its grammar.

    A choice's own words and full stops are gone from it: "Not raining" negates nothing.
    """

    text: str
    mentions: dict[int, Mention]
    """By their place in `text`."""

    def within(self, start: int, end: int) -> dict[int, Mention]:
        return {at: self.mentions[at] for at in range(start, end) if at in self.mentions}

    def part(self, start: int, end: int) -> "Outline":
        moved = {at - start: mention for at, mention in self.within(start, end).items()}
        return Outline(self.text[start:end], moved)

    def without(self, pattern: re.Pattern[str]) -> "Outline":
        """The outline less the first stretch that matches."""
        if not (found := pattern.search(self.text)):
            return self
        start, end = found.span()
        later = {at + start: m for at, m in self.part(end, len(self.text)).mentions.items()}
        return Outline(self.text[:start] + self.text[end:], self.within(0, start) | later)


def outline_of(text: str, choices: Sequence[str]) -> Outline:
    phrases = _phrases(text, choices)
    found = sorted([*_letters(text, choices, phrases), *phrases], key=lambda m: (m.start, -m.end))
    pieces: list[str] = []
    mentions: dict[int, Mention] = {}
    read = written = 0
    for mention in found:
        if mention.start >= read:
            pieces += text[read : mention.start], mention.kind
            mentions[written + mention.start - read] = mention
            read, written = mention.end, written + mention.start - read + 1
    return Outline("".join(pieces) + text[read:], mentions)


def wordings(choices: Sequence[str]) -> dict[str, str]:
    """Each choice in plain text, less its label if they are all written as `(A) Dog`."""
    texts = [plain(choice) for choice in choices]
    labels = [_OWN_LABEL.match(text) for text in texts]
    if "".join(label[1] if label else "?" for label in labels) == ascii_uppercase[: len(texts)]:
        texts = [_OWN_LABEL.sub("", text, count=1) for text in texts]
    return dict(zip(choices, texts, strict=True))


def _phrases(text: str, choices: Sequence[str]) -> list[Mention]:
    """Where the choices stand in the text, less those inside a longer match."""
    said, wording = words(text), wordings(choices)
    found = [m for choice in wording for m in _occurrences(choice, wording[choice], text, said)]

    def precedence(mention: Mention) -> tuple[int, int, bool, bool]:
        # Spelling settles choices that share their words, such as the chords CM7 and Cm7.
        spellings = {wording[choice].rstrip(".") for choice in mention.choices}
        respelled = text[mention.start : mention.end] not in spellings
        return mention.start, -mention.end, not mention.whole, respelled

    kept: list[Mention] = []
    for mention in sorted(found, key=precedence):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
        elif mention.end > kept[-1].end or precedence(mention) == precedence(kept[-1]):
            kept[-1] = kept[-1]._replace(
                end=mention.end, choices=kept[-1].choices | mention.choices
            )
    return kept


def _occurrences(choice: str, wording: str, text: str, said: list[Word]) -> Iterator[Mention]:
    phrase = keys(wording)
    article = phrase.pop(0) if len(phrase) > 1 and phrase[0] in ARTICLES else None
    for index, word in enumerate(said if phrase else ()):
        if word.key != phrase[0] or [w.key for w in said[index : index + len(phrase)]] != phrase:
            continue
        mention = Mention(word.start, said[index + len(phrase) - 1].end, TEXT, frozenset([choice]))
        before = said[index - 1]
        if article is None:
            if not _is_grammar(text, word, phrase):
                yield mention
        elif index and before.key == article and before.end + 1 == word.start:
            yield mention._replace(start=before.start)
        else:
            yield mention._replace(whole=False)


def _is_grammar(text: str, word: Word, phrase: list[str]) -> bool:
    """Whether a choice such as `A` or `No` is only the small word in "a dog" or "no doubt"."""
    if phrase == ["是"]:
        return text.endswith("答案", 0, word.start)
    if phrase == ["no"] and _WAIT_NO.search(text, max(0, word.start - 6), word.end + 2):
        return True
    if phrase not in (["a"], ["no"]) or not _NOUN_FOLLOWS.match(text, word.end):
        return False
    return phrase == ["no"] or text[word.start] == "a" or word.start == 0


def _letters(text: str, choices: Sequence[str], phrases: list[Mention]) -> Iterator[Mention]:
    covering = {at: phrase for phrase in phrases for at in range(phrase.start, phrase.end)}
    for found in _LETTER.finditer(text):
        start, end = found.span("letter")
        letter = found["letter"].upper()
        index = ascii_uppercase.find(letter)
        if not 0 <= index < max(len(choices), _LETTERS_AT_LEAST):
            continue
        named = found["named"] or found["suffix"]
        if phrase := covering.get(start):
            # Where letters are themselves choices, "A" is text, and "option A" or "A. D" a label.
            captioned = text[end : end + 1] in (".", ")", ":") and end + 2 in covering
            if (phrase.start, phrase.end) != (start, end) or not (named or captioned):
                continue
        elif _is_a_word(text, start):
            continue
        if named or found["close"]:
            start, end = found.span()
        heads_a_line = start == 0 or text[start - 1] in ("\n", OPEN)
        follows = text[end : end + 1]
        labels = follows == ")" or (heads_a_line and follows in ("", ".", ":", "\n", CLOSE))
        kind = LABEL if named or found["close"] or phrase or labels else BARE
        choice = choices[index] if index < len(choices) else ""
        yield Mention(start, end, kind, frozenset([choice]), letter)


def _is_a_word(text: str, at: int) -> bool:
    """Whether a letter is an article, a pronoun or a note: "A dog", "I hear", "C major"."""
    if text[at].islower():
        return not _ENDS_CLAUSE.match(text, at + 1)
    if text[at] in "AI":
        return not _NOT_AN_ARTICLE.match(text, at + 1)
    return bool(_NOTE.match(text, at + 1))
