"""The training texts as flat arrays: texts, their clues, and the stems of each clue."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import count

import numpy as np
from numpy.typing import NDArray

from podium.players.lightweight.text import (
    PRONOUNS,
    Sentence,
    demonstrative_phrases,
    kinds_asked,
    read_sentences,
)
from podium.players.training.corpus import Item

Integers = NDArray[np.int64]

_KINDS = 1_000
_KIND_SAMPLE = 60_000
_CLUES_A_TEXT = 250


class Source(IntEnum):
    ARTICLE = 0
    LEADIN = 1
    TOSSUP = 2
    GIVEAWAY = 3
    PART = 4
    SIBLINGS = 5
    """The other answers of a bonus, which are about the same thing as this one."""


@dataclass(frozen=True)
class Clues:
    """Texts are numbered in the order of the items. An array `x_y` gives the y of each x."""

    stems: list[str]
    kinds: list[str]
    text_item: Integers
    clue_text: Integers
    clue_source: Integers
    word_clue: Integers
    word_stem: Integers
    asking_text: Integers
    asking_kind: Integers


def read_clues(
    items: Sequence[Item], primaries: Sequence[str], known_kinds: Sequence[str] = ()
) -> Clues:
    """`primaries` are the texts' main answers, without markup."""
    kinds = {kind: number for number, kind in enumerate(known_kinds or _common_kinds(items))}
    stems: defaultdict[str, int] = defaultdict(count().__next__)
    text_item, clue_text, clue_source, clue_words, word_stem, asking_text, asking_kind = (
        array("q") for _ in range(7)
    )
    for number, item in enumerate(items):
        names = primaries[len(text_item) : len(text_item) + len(item.texts)]
        for place in range(len(item.texts)):
            text = len(text_item)
            text_item.append(number)
            for sentence, source in list(_sentences(item, place, names))[:_CLUES_A_TEXT]:
                if found := [stems[stem] for word in sentence for stem in word.stems]:
                    clue_text.append(text)
                    clue_source.append(source)
                    clue_words.append(len(found))
                    word_stem.extend(found)
                if source not in (Source.ARTICLE, Source.SIBLINGS):
                    asked = kinds_asked(sentence, kinds)
                    asking_text.extend([text] * len(asked))
                    asking_kind.extend(asked)
    return Clues(
        stems=list(stems),
        kinds=list(kinds),
        text_item=np.asarray(text_item),
        clue_text=np.asarray(clue_text),
        clue_source=np.asarray(clue_source),
        word_clue=np.repeat(np.arange(len(clue_text)), clue_words),
        word_stem=np.asarray(word_stem),
        asking_text=np.asarray(asking_text),
        asking_kind=np.asarray(asking_kind),
    )


def _sentences(item: Item, place: int, names: Sequence[str]) -> Iterator[tuple[Sentence, Source]]:
    sentences = read_sentences(item.texts[place])
    if item.article:
        yield from ((sentence, Source.ARTICLE) for sentence in sentences)
    elif item.leadin is None:
        for at, sentence in enumerate(sentences, 1):
            yield sentence, Source.GIVEAWAY if at == len(sentences) else Source.TOSSUP
    else:
        if place == 0:
            yield from ((sentence, Source.LEADIN) for sentence in read_sentences(item.leadin))
        yield from ((sentence, Source.PART) for sentence in sentences)
        others = " ".join([*names[:place], *names[place + 1 :]])
        yield [word for sentence in read_sentences(others) for word in sentence], Source.SIBLINGS


def _common_kinds(items: Sequence[Item]) -> list[str]:
    """A word that stands alone after `this`, as in "this opera, ...", is a noun."""
    counts = Counter(
        phrase[0].plain
        for item in items[:: len(items) // _KIND_SAMPLE + 1]
        for text in item.texts
        for sentence in read_sentences(text)
        for phrase in demonstrative_phrases(sentence)
        if len(phrase) == 1 and not phrase[0].capital
    )
    return [kind for kind, _ in counts.most_common(_KINDS)] + sorted(set(PRONOUNS.values()))
