"""The type of answer that a question wants of its picture: the painting, or its painter."""

import re
from collections.abc import Mapping

from podium.players.lightweight.text import stems_of

_OF_THE_PICTURE = frozenset(
    """color colors colour colours common design drawing flag flags here highlighted illustration
    image images kind map maps marked name names one ones photo photograph photographs picture
    pictured pictures place places scene seen shown sort thing title titles type view""".split()  # noqa: SIM905
)
_SAME_KIND = {
    word: kind
    for kind, words in {
        "animal": "mammal bird reptile fish insect creature species",
        "artist": "painter",
        "body": "waters",
        "country": "nation",
        "painting": "canvas artwork",
        "planet": "world",
        "structure": "sight attraction landmark monument",
    }.items()
    for word in words.split()
}
_ASKS = (("what", "which"), ("name", "identify", "give"), ("who",), ("this", "these"))
_PASSED_OVER = frozenset(["the", "this", "these", "that", "each", "of", "is", "was"])
_POINTS_AT_IT = re.compile(
    r"\b(?:shown|pictured|depicted|seen|appears?|marked|highlighted) (?:here|below|above)\b"
    r"|\b(?:is|are) (?:shown|pictured)\b|\b(?:this|these) (?:picture|image|photo|flag|map)",
    re.IGNORECASE,
)
_REQUEST = re.compile(r"\?|(?:^|[.:,] )(?:name|identify|give)\b", re.IGNORECASE)
_WORDS = re.compile(r"[^\W_]+|[.,;:?!]")
_PHRASE = 4
_ROUTINE = frozenset(
    stems_of(
        " ".join([*_OF_THE_PICTURE, *_SAME_KIND, *_SAME_KIND.values()])
        + " give called made painted stands represents belongs uses flies work city capital 10 ten"
    )
)
_WORDS_OF_A_CLUE = 6


def kind_wanted(text: str, kinds: Mapping[str, int]) -> int | None:
    """In "the painter of this work" it is the painter, though `this` points at the work."""
    words = _WORDS.findall(text.lower())
    for asks in _ASKS:
        for at in (at for at, word in enumerate(words) if word in asks):
            nouns = ["person"] if words[at] == "who" else _phrase(words[at + 1 : at + 9])
            if known := [kinds[form] for noun in nouns if (form := _form(noun, kinds))]:
                return min(known)
    return None


def _phrase(words: list[str]) -> list[str]:
    """The noun phrase that these words begin. In "this flag's country" it is the country."""
    phrase: list[str] = []
    for at, word in enumerate(words):
        if word == "s":
            return _phrase(words[at + 1 :]) or phrase
        if phrase or not (word in _PASSED_OVER or word in _OF_THE_PICTURE):
            if len(phrase) == _PHRASE or not stems_of(word) or word in _OF_THE_PICTURE:
                break
            phrase.append(word)
    return phrase


def _form(noun: str, kinds: Mapping[str, int]) -> str | None:
    forms = noun.removesuffix("s"), re.sub("ies$", "y", noun), noun
    named = (_SAME_KIND.get(form, form) for form in forms)
    return next((form for form in named if form in kinds), None)


def is_about_the_picture(kind: str) -> bool:
    return kind in _OF_THE_PICTURE


def points_at_a_picture(text: str) -> bool:
    """It says so, or it asks for something and gives no other clue."""
    return bool(_POINTS_AT_IT.search(text) or (clue_strength(text) < 1 and _REQUEST.search(text)))


def clue_strength(text: str) -> float:
    """From 0 for "Name the country shown here" to 1 for words that are a clue in themselves."""
    return min(max(len(set(stems_of(text)) - _ROUTINE) - 1, 0) / _WORDS_OF_A_CLUE, 1) ** 2
