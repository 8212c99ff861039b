"""The labels for classifying pictures: answers that can be pictured, and well-known things."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from podium.players.lightweight.index import Answer, Index
from podium.players.lightweight.text import stems_of
from podium.players.middleweight.mentions import Mentions

LIST = Path(__file__).with_name("labels.toml")
_BY_STYLE = frozenset("artist painter sculptor photographer architect".split())  # noqa: SIM905
_PICTURED = _BY_STYLE | frozenset(
    """animal animals bird birds bridge building buildings canvas castle cathedral church creature
    creatures flower food fruit genus instrument instruments island islands lake landmark mineral
    monument moon mountain museum organ organelle painting palace park photograph planet plant
    plants portrait ship site species sport statue sculpture temple tower tree vehicle volcano
    weapon""".split()  # noqa: SIM905
)
_SAID_OF_THE_PICTURED = "species genus mammal bird painting monument cathedral palace skyscraper"
_OFTEN_ASKED = 200
"""In clues. Anything asked this often is embedded, whatever its kind."""
_LONGEST = 6
_LISTED_PRIOR = 4.5
_WELL_KNOWN_WORK, _MOST_WORKS = 5, 400


class Label(NamedTuple):
    """`kind` is empty for an answer, whose kinds the index has."""

    name: str
    caption: str
    log_prior: float
    kind: str = ""
    answer: int = -1
    pointers: tuple[tuple[str, str], ...] = ()
    """The kind and the name of each thing that it points to."""


def listed_labels() -> Iterator[Label]:
    for group in tomllib.loads(LIST.read_text(encoding="utf-8"))["group"]:
        for line in group["things"].splitlines():
            head, _, names = line.partition(":")
            targets = [target.strip() for target in head.split("|")]
            pairs = zip(group.get("pointers", ()), targets, strict=False)
            pointers = tuple((kind, target) for kind, target in pairs if target)
            for name in map(str.strip, names.split(";")):
                for caption in group["captions"]:
                    worded = caption.format(name, *targets).removesuffix(" by ")
                    yield Label(name, worded, _LISTED_PRIOR, group["kind"], pointers=pointers)


def pictured_answers(index: Index) -> Iterator[Label]:
    kinds = list(index.kinds)
    described = {
        index.owners[clue]
        for stem in stems_of(_SAID_OF_THE_PICTURED)
        for clue in index.postings(stem).clues
        if clue == index.answer(index.owners[clue]).start
    }
    for number in range(len(index)):
        answer = index.answer(number)
        clues, kind = answer.end - answer.start, _usual_kind(answer, kinds)
        wanted = clues >= _OFTEN_ASKED or (kind in _PICTURED and clues >= 4)
        if (wanted or (not kind and number in described)) and len(answer.name.split()) <= _LONGEST:
            caption = f"art by {answer.name}" if kind in _BY_STYLE else answer.name
            yield Label(answer.name, caption, min(log(clues), _LISTED_PRIOR), answer=number)


def _usual_kind(answer: Answer, kinds: list[str]) -> str:
    return kinds[max(answer.kinds, key=answer.kinds.__getitem__)] if answer.kinds else ""


def mentioned_works(mentions: Mentions) -> Iterator[Label]:
    """Titles that are no answer, and that the clues of one artist keep mentioning."""
    index, kinds = mentions.index, list(mentions.index.kinds)
    found = []
    for name in np.flatnonzero(mentions.written >= _WELL_KNOWN_WORK).tolist():
        if name >= len(index) and len(mentions.stems(name)) > 1:
            owners = Counter(index.clue_answer[mentions.name_clues[name]].tolist())
            for artist, count in owners.most_common(1):
                by_style = _usual_kind(index.answer(artist), kinds) in _BY_STYLE
                if by_style and count >= max(0.6 * owners.total(), _WELL_KNOWN_WORK):
                    found.append((count, mentions.names[name], index.names[artist]))
    for _, title, artist in sorted(found, reverse=True)[:_MOST_WORKS]:
        yield Label(title, f"{title} by {artist}", 2.5, "work", pointers=(("artist", artist),))
