"""General tables of English. None of them holds the answer to a question."""


def table(words: str) -> frozenset[str]:
    return frozenset(words.split())


def by_first_word(groups: str) -> dict[str, str]:
    """Map each word of comma-separated groups to the first word of its group."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


ARTICLES = table("the a an le la les el il der die das")
PREPOSITIONS = table("of in on at to for from by with as into during about")
GLUE = table("the a an and") | PREPOSITIONS
PARTICLES = table("von van de da di del della du der den la le al el ibn bin ben y")

NEGATIONS = table(
    "not no never neither nor except excluding without unlike isnt wasnt arent werent cannot cant"
    " dont doesnt didnt besides instead rather than versus vs but"
)
DENIALS = table("wrong incorrect false unlikely impossible")
HEDGES = table("or either otherwise alternatively else")
DOUBTS = table("maybe perhaps possibly probably likely also")
VERBS = table(
    """is was are were has have had will can did does became began wrote made took takes sang came
    comes went won shows depicts appears means refers"""
)
OPENERS = table("the this that these it its they my i")
# What follows one of these is an example or another name, and not a second try.
INTRODUCERS = table("specifically especially particularly namely including such aka")
_ROUGHLY = table("around approximately circa roughly between")
APPROXIMATIONS = _ROUGHLY | table("early mid late")
FILLERS = (
    DOUBTS
    | _ROUGHLY
    | table(
        "answer guess final my think believe say it its this that these they there would be been"
        " called named known aka correct id im sure here shown"
    )
)
NON_ANSWERS = table("unknown error none null na pass idk unsure skip idontknow noidea noanswer")

# A word that turns one thing into another: Guinea is not New Guinea.
QUALIFIERS = table(
    "new old north south east west northern southern eastern western central upper lower greater"
    " lesser great little anti non un pre post neo pseudo semi sub super counter ex inverse reverse"
    " negative minus plus sharp flat major minor half double jr sr younger elder"
)

TITLES = table(
    """mr mrs ms miss madame mme dr sir dame lord lady king queen prince princess emperor empress
    tsar czar sultan pharaoh pope president general admiral captain senator governor chancellor
    professor reverend st cardinal duke count baron prime minister god goddess mahatma"""
)

# Nouns that say what kind of thing a name belongs to. Those in one group can stand for each other.
KINDS = by_first_word(
    """river, lake, sea, ocean, bay gulf, strait channel, canal, desert, falls, valley, peninsula,
    mt mountain mountains range peak volcano, island islands isle archipelago, forest, park, city
    town, county, square plaza, wall, stadium arena, airport, hotel resort, restaurant, highway road
    route trail, bridge, tower, palace castle chateau, museum gallery, cathedral church basilica
    abbey, temple, mosque, university college institute school, state republic kingdom commonwealth
    federation country nation empire dynasty province territory region colony civilization culture
    caliphate sultanate duchy house family period era, people peoples tribe, language, religion
    faith, battle siege campaign, war wars conflict, revolution rebellion revolt uprising, treaty
    peace accords agreement pact edict protocol, council congress, act bill, party, scandal affair
    crisis incident, company corporation inc ltd brand airline airlines airways air lines motor
    motors, conference league association, team club fc nba nfl nhl mlb, band group, hms uss rms ss
    ship, series franchise program programs project mission missions trilogy saga ip, book novel
    novella poem play story epic film movie show sitcom opera ballet song album painting game games
    video tv anime manga comic cartoon musical edition, effect phenomenon, law laws principle rule
    theorem equation equations formula theory model hypothesis, reaction process method algorithm
    technique test, constant number, element atom metal gas, molecule compound ion anion cation,
    planet, weapon gun rifle pistol sword, plant tree flower, animal species bird, moon, star,
    constellation, galaxy, disease syndrome disorder, movement style, festival holiday, color
    colour, letter"""
)

# Nouns so broad that they change no answer that they stand by: `copper metal`, `the letter e`.
BROAD_NOUNS = table(
    """thing item year epoch type kind class category family form shape piece unit structure
    system concept idea term word name title phrase metaphor symbol logo flag legend myth text work
    place site location landmark building monument capital event process phenomenon interaction
    relationship model movement style genre instrument device tool material substance element metal
    gas molecule ion protein enzyme hormone cell organ animal species language service chain letter
    number color"""
)

COLOURS = table("red orange yellow green blue purple violet pink brown black white gray")
# Common adjectives that no ending gives away.
ADJECTIVES = COLOURS | table(
    """ancient modern adult male female wild common simple complex pure full whole large small big
    giant tall short long young dark light hot cold fresh free holy royal famous former late early
    original classic standard main all only"""
)

SPELLINGS = by_first_word(
    """st saint street ste sainte, mt mount, ft fort, dr doctor, mr mister, jr junior, sr senior, vs
    versus, inc incorporated, corporation corp, ltd limited, university univ, department dept,
    government govt, avenue ave, boulevard blvd, road rd, company co, brothers bros, president pres,
    professor prof, tv television, program programme, bc bce, cm centimeter centimeters centimetre
    centimetres, km kilometer kilometers kilometre kilometres, kg kilogram kilograms, color colour,
    gray grey, center centre, theater theatre, meter metre, labor labour, tsar czar, aluminum
    aluminium, grandmother grandma, grandfather grandpa, mother mom, father dad, airplane
    aeroplane"""
)
ABBREVIATIONS = {
    "ww": "world war",
    "wwi": "world war i",
    "wwii": "world war ii",
    "usa": "united states",
    "uk": "united kingdom",
    "ussr": "soviet union",
}

IRREGULAR_PLURALS = by_first_word(
    "man men, woman women, child children, person people, mouse mice, louse lice, foot feet,"
    " tooth teeth, goose geese, ox oxen, genus genera, corpus corpora"
)

MONTHS = table(
    "january february march april may june july august september october november december"
)

PERSON_NOUNS = table(
    "man woman person people figure character protagonist author writer poet novelist playwright"
    " artist painter sculptor architect composer musician singer rapper actor actress director"
    " philosopher thinker economist explorer inventor leader ruler monarch politician statesman"
    " athlete player host comedian celebrity chef detective hero surname activist founder"
    " scientist physicist chemist biologist mathematician psychologist sociologist historian"
    " anthropologist linguist astronomer photographer designer king queen president general"
    " member star anchor journalist ceo emperor"
)

GIVEN_NAMES = table(
    """aaron abraham adam agatha alan albert alexander alfred alice amelia amy andrew andy ann anna
    anne anthony anton antonio arthur barbara benjamin bernard betty bill bob brian bruce carl
    carlos catherine charles charlotte chris christopher claude daniel david dennis diego donald
    dorothy douglas edgar edith edmund edward eleanor elizabeth ellen emily emma eric ernest eugene
    francis francisco frank franklin franz frederick friedrich fyodor gabriel gary george gerald
    giovanni giuseppe gustav hannah hans harold harriet harry heinrich helen henri henry herbert
    herman howard hugh ian igor immanuel isaac ivan jack jacob jacques james jane jason jean
    jennifer jim joan joe johann johannes john jonathan jorge jose joseph juan julia julius karl
    katherine kenneth kevin kurt laura lawrence leo leonard lewis linda louis louisa ludwig luis
    margaret maria marie mark martha martin mary matthew max michael michel miguel nancy nathaniel
    neil nicholas niels nikolai oliver oscar otto pablo patrick paul peter philip pierre rachel
    ralph raymond rebecca rene richard robert roger ronald ruth samuel sarah scott sergei sigmund
    simon stephen steve steven susan sylvia ted theodore thomas tim timothy tom toni tony victor
    vincent vladimir walt walter werner wilhelm william wolfgang"""
)
NICKNAMES = by_first_word(
    "william bill billy will, robert bob bobby, richard dick rick, james jim jimmy, john jack,"
    " edward ted teddy theodore ed, thomas tom, michael mike, joseph joe, anthony tony,"
    " peter pyotr pierre, elizabeth liz betty, margaret maggie peggy, charles chuck, abraham abe"
)
