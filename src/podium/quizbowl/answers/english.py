"""The closed word classes of English, and its usual abbreviations.

Open classes (nouns, names, places) come from libraries and from the learned tables.
"""


def table(words: str) -> frozenset[str]:
    return frozenset(words.split())


def by_first_word(groups: str) -> dict[str, str]:
    """Map each word of comma-separated groups to the first word of its group."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


ARTICLES = table("the a an le la les el il der die das")
PREPOSITIONS = table("of in on at to for from by with as into during about")
GLUE = table("the a an and") | PREPOSITIONS
"""A player may leave these out."""
PARTICLES = table("von van de da di del della du der den la le al el ibn bin ben y")
HONORIFICS = table("mr mrs ms miss madame mme dr sir dame lord lady st jr sr")

VERBS = table("is was are were has have had will can did does do be been would could should")
NEGATIONS = table(
    "not no never neither nor except excluding without unlike isnt wasnt arent werent cannot cant"
    " dont doesnt didnt besides instead rather than but"
)
DENIALS = table("wrong incorrect false unlikely impossible")
HEDGES = table("or either otherwise alternatively else vs")
DOUBTS = table("maybe perhaps possibly probably likely")
APPROXIMATIONS = table("around approximately circa roughly early mid late")
# What follows one of these is an example or another name, and not a second try.
INTRODUCERS = table("specifically especially particularly namely including such like eg ie")
IRREGULAR_PASTS = table(
    """became began born built came drawn driven found given held made ridden sang seen spoken sung
    taken took went won written wrote"""
)
FILLERS = DOUBTS | table(
    """answer guess final canonical correct my think believe say id im sure it its this that these
    those they their he his she her there here what who which where when called named known aka
    also shown depicted pictured image picture photo based appears seems most typically usually
    around approximately circa roughly between since after before until through featuring"""
)
FUNCTION_WORDS = GLUE | VERBS | NEGATIONS | HEDGES | INTRODUCERS | FILLERS
NON_ANSWERS = table("unknown error none null na pass idk unsure skip idontknow noidea noanswer")

# A word that turns one thing into another: Guinea is not New Guinea.
QUALIFIERS = table(
    "new old north south east west northern southern eastern western central upper lower greater"
    " lesser great little anti non un pre post neo pseudo semi sub super counter ex inverse reverse"
    " negative minus plus sharp flat major minor half double younger elder"
)
# Nouns that a question can ask for anything by.
VAGUE_NOUNS = table("thing name word term title phrase type kind form sort entity item concept")
# Nouns that ask for someone in a story, whose given name will do.
CHARACTER_NOUNS = table("character protagonist hero heroine narrator villain")
# Nouns that ask for a whole series, for which any of its members will do.
SERIES_NOUNS = table("series franchise ip trilogy saga program mission")

MONTHS = table(
    "january february march april may june july august september october november december"
)
IRREGULAR_PLURALS = by_first_word(
    "man men, woman women, child children, person people, mouse mice, louse lice, foot feet,"
    " tooth teeth, goose geese, ox oxen"
)
SHORT_FORMS = by_first_word(
    """st saint street ste sainte, mt mount, ft fort, dr doctor, mr mister, jr junior jnr, sr senior
    snr, vs versus, inc incorporated, corporation corp, ltd limited, university univ, department
    dept, government govt, avenue ave, boulevard blvd, road rd, company co, brothers bros, president
    pres, professor prof, general gen, tv television, bc bce, tsar czar, grandmother grandma,
    grandfather grandpa, mother mom, father dad, january jan, february feb,
    august aug, september sept, october oct, november nov, december dec"""
)
UNITS = by_first_word(
    """year years yr yrs, hour hours hr hrs h, minute minutes min mins, second seconds sec secs,
    mile miles mi, foot feet ft, inch inches, yard yards yd yds, meter meters m, pound pounds lb
    lbs, ounce ounces oz, gram grams g, kilogram kilograms kg, kilometer kilometers km, centimeter
    centimeters cm, millimeter millimeters mm, nanometer nanometers nm, degree degrees deg"""
)
"""They count only after a number."""
ABBREVIATIONS = {
    "ww": "world war",
    "wwi": "world war i",
    "wwii": "world war ii",
    "usa": "united states",
    "uk": "united kingdom",
    "ussr": "soviet union",
}
