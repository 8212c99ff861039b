"""Countries and their parts, from ISO 3166. They tell an address from a list of places."""

import json
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from unicodedata import normalize

from podium.quizbowl.answers.english import by_first_word
from podium.quizbowl.answers.tables import kinds_of
from podium.quizbowl.answers.words import Word, Words, read_words

CITY, REGION, COUNTRY, CONTINENT = range(1, 5)
PLACE_NOUNS = {
    **dict.fromkeys(("city", "capital", "town"), CITY),
    **dict.fromkeys(("state", "province", "region", "island", "county", "territory"), REGION),
    **{"country": COUNTRY, "nation": COUNTRY, "continent": CONTINENT},
}
# Those that are not the place's name with an ending.
_ADJECTIVES = by_first_word(
    """france french, netherlands dutch, switzerland swiss, greece greek, spain spanish, denmark
    danish, poland polish, finland finnish, ireland irish, england english, scotland scottish, wales
    welsh, britain british, sweden swedish, norway norwegian, germany german, portugal portuguese,
    thailand thai, turkey turkish, peru peruvian"""
)
_UNSPELT = re.compile(r"\b(?:the|and|of) | \[.*|[^a-z\n]")
_ENDINGS = ("n", "an", "ian", "ese", "i", "ic")


def _standard(part: str) -> list[dict[str, str]]:
    """Importing pycountry and making its objects takes ten times as long as reading its file."""
    spec = find_spec("pycountry")
    if not (spec and spec.origin):
        raise ModuleNotFoundError("No module named 'pycountry'")
    path = Path(spec.origin).with_name("databases") / f"iso{part}.json"
    rows: list[dict[str, str]] = json.loads(path.read_text(encoding="utf-8"))[part]
    return rows


def _keys(names: Iterable[str]) -> list[str]:
    """What `_spelt` makes of each name, without the cost of reading thousands of them as words."""
    text = normalize("NFKD", "\n".join(names)).encode("ascii", "ignore").decode().lower()
    return _UNSPELT.sub("", text.replace("saint ", "st ")).split("\n")


def _spelt(words: Iterable[Word]) -> str:
    return "".join([word.text for word in words if not word.glue])


@cache
def _countries() -> dict[str, tuple[str, ...]]:
    """Each name of a country, with its code and then all of its names."""
    countries: dict[str, tuple[str, ...]] = {}
    for row in _standard("3166-1"):
        names = [row[field] for field in ("common_name", "name", "official_name") if field in row]
        countries |= dict.fromkeys(_keys(names), (row["alpha_2"], *names))
    return countries | {"us": countries["unitedstates"]}


@cache
def _regions() -> dict[str, set[str]]:
    """Each state, province or the like, with the codes of the countries that have one so named."""
    regions: dict[str, set[str]] = {}
    rows = _standard("3166-2")
    for name, row in zip(_keys(row["name"] for row in rows), rows, strict=True):
        country, _, code = row["code"].partition("-")
        regions.setdefault(name, set()).add(country)
        if country == "US":  # Its addresses give the postal code: `Austin, TX`.
            regions.setdefault(code.lower(), set()).add(country)
    return regions


def _countries_with(region: Iterable[Word]) -> set[str]:
    return _regions().get(_spelt(region), set())


def country_names(words: Words) -> tuple[str, ...]:
    """The short and the official names of the country that these words name."""
    return _countries().get(_spelt(words), ())[1:]


def is_region(words: Words) -> bool:
    """A country, or a part of one."""
    return bool(words) and bool(country_names(words) or _countries_with(words))


def sizes(words: Words) -> set[int]:
    """The sizes of place that a name is used for. `Georgia` has two."""
    found = {PLACE_NOUNS[kind] for kind in kinds_of(words) if kind in PLACE_NOUNS}
    if country_names(words):
        return found - {REGION} | {COUNTRY}
    return found or ({REGION} if _countries_with(words) else set())


def may_lie_in(region: Words, place: Words) -> bool:
    """False only where the standard puts the region in other countries than this one."""
    country = _countries().get(_spelt(place))
    return not (country and (homes := _countries_with(region)) and country[0] not in homes)


@lru_cache(maxsize=16_384)
def namesakes(adjective: str) -> tuple[str, ...]:
    """The names that an adjective such as `Spartan` could come from, the likeliest first."""
    if adjective in _ADJECTIVES:
        return (_ADJECTIVES[adjective],) if _ADJECTIVES[adjective] != adjective else ()
    stems = [adjective.removesuffix(ending) for ending in _ENDINGS if adjective.endswith(ending)]
    names = [stem + end for end in ("", "a", "e", "o", "y") for stem in stems if len(stem) > 2]
    countries = [name for name in names if name in _countries()]
    return tuple(countries[:1] or names)  # `Nigerian` is not Niger's.


def is_nationality(word: Word) -> bool:
    places = (read_words(name) for name in namesakes(word.text))
    return any(kind in PLACE_NOUNS for place in places for kind in kinds_of(place))
