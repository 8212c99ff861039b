"""Well-known places, which tell an address (`Lima, Peru`) from a list (`Lima, Quito`)."""

from collections.abc import Iterable

from podium.quizbowl.answers.english import table
from podium.quizbowl.answers.words import Word

_COUNTRIES = """
    afghanistan, albania, algeria, andorra, angola, argentina, armenia, australia, austria,
    azerbaijan, bahamas, bahrain, bangladesh, barbados, belarus, belgium, belize, benin, bhutan,
    bolivia, bosnia, botswana, brazil, britain, brunei, bulgaria, burkina faso, burundi, cambodia,
    cameroon, canada, cape verde, central african republic, chad, chile, china, colombia, comoros,
    congo, costa rica, croatia, cuba, cyprus, czech republic, czechia, denmark, djibouti,
    dominica, dominican republic, east timor, ecuador, egypt, el salvador, england, equatorial
    guinea, eritrea, estonia, eswatini, ethiopia, fiji, finland, france, gabon, gambia, georgia,
    germany, ghana, greece, grenada, guatemala, guinea, guinea bissau, guyana, haiti, honduras,
    hungary, iceland, india, indonesia, iran, iraq, ireland, israel, italy, ivory coast, jamaica,
    japan, jordan, kazakhstan, kenya, kiribati, korea, kosovo, kuwait, kyrgyzstan, laos, latvia,
    lebanon, lesotho, liberia, libya, liechtenstein, lithuania, luxembourg, madagascar, malawi,
    malaysia, maldives, mali, malta, mauritania, mauritius, mexico, micronesia, moldova, monaco,
    mongolia, montenegro, morocco, mozambique, myanmar, namibia, nauru, nepal, netherlands, new
    zealand, nicaragua, niger, nigeria, north korea, north macedonia, norway, oman, pakistan,
    palau, palestine, panama, papua new guinea, paraguay, peru, philippines, poland, portugal,
    qatar, romania, russia, rwanda, samoa, san marino, saudi arabia, scotland, senegal, serbia,
    seychelles, sierra leone, singapore, slovakia, slovenia, solomon islands, somalia, south
    africa, south korea, south sudan, spain, sri lanka, sudan, suriname, sweden, switzerland,
    syria, taiwan, tajikistan, tanzania, thailand, togo, tonga, trinidad, tunisia, turkey,
    turkmenistan, tuvalu, uganda, ukraine, united arab emirates, united kingdom, united states,
    uruguay, uzbekistan, vanuatu, venezuela, vietnam, wales, yemen, zambia,
    zimbabwe
"""
_STATES = """
    alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware, florida,
    georgia, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky, louisiana, maine, maryland,
    massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada, new
    hampshire, new jersey, new mexico, new york, north carolina, north dakota, ohio, oklahoma,
    oregon, pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah,
    vermont, virginia, washington, west virginia, wisconsin, wyoming, alberta, british columbia,
    manitoba, nova scotia, ontario, quebec, saskatchewan
"""
_CONTINENTS = """
    africa, america, antarctica, asia, central america, europe, north america, oceania, south
    america
"""
_CITIES = """
    abu dhabi, abuja, accra, addis ababa, alexandria, algiers, amman, amsterdam, ankara, antwerp,
    asuncion, athens, atlanta, auckland, baghdad, baltimore, bangkok, barcelona, beijing, beirut,
    belgrade, bergen, berlin, bern, bogota, boston, brasilia, brussels, bucharest, budapest, buenos
    aires, cairo, calgary, canberra, cape town, caracas, chicago, cleveland, cologne, copenhagen,
    dakar, dallas, damascus, delhi, denver, detroit, dhaka, doha, dresden, dubai, dublin, edinburgh,
    florence, frankfurt, geneva, genoa, glasgow, hamburg, hanoi, havana, helsinki, hong kong,
    houston, istanbul, jakarta, jerusalem, johannesburg, kabul, karachi, kathmandu, kinshasa,
    kolkata, krakow, kuala lumpur, kyiv, kyoto, la paz, lagos, las vegas, lima, lisbon, liverpool,
    london, los angeles, lyon, madrid, manchester, manila, marseille, mecca, melbourne, mexico city,
    miami, milan, minneapolis, minsk, montevideo, montreal, moscow, mumbai, munich, nairobi, naples,
    new delhi, new orleans, new york city, osaka, oslo, ottawa, paris, perth, philadelphia,
    pittsburgh, prague, quito, reykjavik, riga, rio de janeiro, riyadh, rome, san diego, san
    francisco, santiago, sao paulo, seattle, seoul, seville, shanghai, sofia, st louis, st
    petersburg, stockholm, sydney, taipei, tehran, tokyo, toronto, tunis, vancouver, venice, vienna,
    warsaw, wellington, zagreb, zurich
"""


def _names(listed: str) -> frozenset[str]:
    return frozenset("".join(name.split()) for name in listed.split(","))


COUNTRIES = _names(f"{_COUNTRIES}, us")
STATES = _names(f"{_STATES}, dc")
CONTINENTS = _names(_CONTINENTS)
CITIES = _names(_CITIES)
_REGIONS = COUNTRIES | STATES
_PLACES = _REGIONS | CONTINENTS | CITIES

# Those that are not the place's name with an ending.
_ADJECTIVES = {
    **{"french": "france", "dutch": "netherlands", "swiss": "switzerland", "greek": "greece"},
    **{"spanish": "spain", "danish": "denmark", "polish": "poland", "finnish": "finland"},
    **{"irish": "ireland", "english": "england", "scottish": "scotland", "welsh": "wales"},
    **{"british": "britain", "swedish": "sweden", "norwegian": "norway", "german": "germany"},
    **{"portuguese": "portugal", "thai": "thailand", "turkish": "turkey", "peruvian": "peru"},
}
_PEOPLES = table("norse aztec inca maya celtic soviet arab hindu czech flemish jewish")
_ENDINGS = ("n", "an", "ian", "ese", "i", "ic")


def spelling(words: Iterable[Word]) -> str:
    return "".join([word.text for word in words if not word.glue])


def is_region(words: Iterable[Word]) -> bool:
    """A country, or a state of one."""
    return spelling(words) in _REGIONS


def is_nationality(text: str) -> bool:
    return text in _PEOPLES or bool(place_of(text))


def place_of(adjective: str) -> str:
    """The place that `Chinese` or `Dutch` refers to, or nothing."""
    places = (name for name in namesakes(adjective) if name in _PLACES)
    return _ADJECTIVES.get(adjective) or next(places, "")


def namesakes(adjective: str) -> list[str]:
    """The names that an adjective such as `Spartan` could come from, the likeliest first."""
    stems = [adjective.removesuffix(ending) for ending in _ENDINGS if adjective.endswith(ending)]
    return [stem + vowel for vowel in ("", "a", "e", "o", "y") for stem in stems if len(stem) > 2]
