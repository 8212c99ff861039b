import pytest

from podium.quizbowl.answers import parse_answer_line

cases = pytest.mark.parametrize


@cases(
    "line",
    [
        "Mary <b><u>Shelley</u></b>",
        "Mary <u><b>Shelley</u></b>",
        "Mary <b>Shelley</b>",
        "<b>Mary <u>Shelley</u></b>",
        "Mary _Shelley_",
        "<b>Mary __**Shelley**__</b>",
        "Mary {Shelley}",
        "Mary <u>Shelley",
        "Mary {Shelley} (“SHELL-ee”)",
        "Mary (*) {Shelley} &lt;JQ, Literature&gt;",
        "Mary {Shelley} < Literature >",
        "Mary {Shelley} (The first clue is about Byron.)",
    ],
)
def test_every_style_of_markup_reads_alike(rule, line):
    assert parse_answer_line(line).primary == "Mary Shelley"
    verdicts = [rule(line, guess).verdict for guess in ("Shelley", "Mary", "Literature", "Byron")]
    assert verdicts == ["accept", "reject", "reject", "reject"]


def test_text_is_the_whole_line_without_markup():
    line = parse_answer_line("<b><u>tin</u></b> [or <b><u>Sn</u></b>]")
    assert (line.text, line.primary, line.blank) == ("tin [or Sn]", "tin", False)


@cases("line", ["", "  ", "<b></b>"])
def test_a_line_without_an_answer_is_blank(line):
    assert parse_answer_line(line).blank


@cases(
    ("directives", "verdict"),
    [
        ("[or {sleet}]", "accept"),
        ("(accept {snow}, {sleet}, or {frost})", "accept"),
        ("[also accept sleet]", "accept"),
        ("[accept “snow” or “sleet”", "accept"),
        ("[anti-prompt on <u>sleet</u>]", "accept"),
        ("[accept, but DO NOT REVEAL, {sleet}]", "accept"),
        ("[accept equivalents such as sleet]", "accept"),
        ("[reject “rain;” accept {sleet}]", "accept"),
        ("[prompt on <u>sleet</u> by asking “larger or smaller?”]", "prompt"),
        ("[or {ice}, prompt on just sleet]", "prompt"),
        ("; prompt on “sleet”", "prompt"),
        ("[prompt on {rain}; or {sleet}]", "prompt"),
        ("[do NOT accept or prompt on “sleet”]", "reject"),
        ("[prompt on {ice} by asking “sleet or what?”]", "reject"),
        ("[accept sleet or snow {pellets}]", "reject"),
        ("[or {ice}] (The second clue is about sleet.)", "reject"),
    ],
)
def test_directives_give_their_verdict(rule, directives, verdict):
    assert rule(f"{{hail}} {directives}", "sleet").verdict == verdict
    assert rule(f"{{hail}} {directives}", "hail").verdict == "accept"


@cases(
    ("line", "right", "wrong"),
    [
        ("{puma} or {cougar}", "cougar", "or"),
        ("<i>{Sink or Swim}</i>", "sink or swim", "Swim"),
        ("{U}nion of {S}oviet {S}ocialist {R}epublics", "USSR", "Union"),
        ("AC/DC", "ACDC", "DC"),
        ("AND gate", "AND gate", "OR gate"),
        ("OR gate", "OR gate", "AND gate"),
        ("car, automobile, motor vehicle", "automobile", "motor"),
        ("{fall} (or {capture}) of {Troy}", "capture of Troy", "capture"),
        ("{Red Moon IV}: {Ashfall} (Accept either underlined part)", "Ashfall", "Moon"),
        ("Eat, Pray, Love", "eat pray love", "Love"),
        ("Ringo Starr (Richard Starkey)", "Richard Starkey", "Richard"),
        ("Mercury (planet)", "Mercury", "planet"),
        ("Lewis (Charles) {Carroll}", "Charles Carroll", "Charles"),
        ("{Temujin} {Borjigin} Khan [accept either underlined part]", "Temujin Borjigin", "Khan"),
        ("{Cassius} “Champ” {Clay} [accept either underlined part]", "Cassius", "Champ"),
        ("{tidal locking} [accept {capture} in place of “locking”]", "tidal capture", "capture"),
        ("{salt mine}s [accept equivalents for “mines” like {pit}s]", "salt pits", "pits"),
        ("{duel} with {swords} [or {fight}/{bout} with {swords}]", "fight with swords", "fight"),
        ("{Castor} AND {Pollux} [accept {Polydeuces} for Pollux]", "Polydeuces, Castor", "Castor"),
        ("{Castor} AND {Pollux} [or {Pollox}]", "Castor and Pollox", "Pollox"),
        ("{Castor} AND {Pollux} [accept the {Dioscuri}]", "Dioscuri", "Pollux"),
        ("{Castor} AND {Pollux} [accept either]", "Pollux", "Helen"),
        ("{nomad}ism", "nomadic", "nomadland"),
        ("{fertile} [accept word forms]", "fertility", "fertilizer"),
        ("{Pierre} Curie [accept answers like Monsieur {Curie}]", "Curie", "answers"),
    ],
)
def test_a_line_accepts_what_its_editor_meant_and_no_more(rule, line, right, wrong):
    assert rule(line, right).verdict == "accept"
    assert rule(line, wrong).verdict != "accept"


@cases(
    "condition",
    ["until read", "before it is mentioned", "until “Ceylon” is read", "before Ceylon is read"],
)
def test_an_alternative_counts_only_until_its_marker_is_read(rule, condition):
    line = f"{{Sri Lanka}} [accept {{Ceylon}} {condition}]"
    assert rule(line, "Ceylon").verdict == "accept"
    assert rule(line, "Ceylon", revealed="This island exports tea.").verdict == "accept"
    assert rule(line, "Ceylon", revealed="Once Ceylon, it exports").verdict == "reject"
    assert rule(line, "Sri Lanka", revealed="Once Ceylon, it exports").verdict == "accept"


def test_an_alternative_marked_after_is_a_prompt_until_then(rule):
    line = "{oak gall}s [accept {gall}s after “oak” is read; prompt on {gall}s]"
    assert rule(line, "galls", revealed="Wasps cause these").verdict == "prompt"
    assert rule(line, "galls", revealed="Wasps cause these on oaks").verdict == "accept"


def test_an_alternative_may_turn_into_a_prompt_once_it_is_read(rule):
    line = "{Sri Lanka} [accept {Ceylon} until read, but prompt afterwards]"
    assert rule(line, "Ceylon", revealed="This island").verdict == "accept"
    assert rule(line, "Ceylon", revealed="Once Ceylon, it").verdict == "prompt"


def test_partial_answers_earn_a_prompt_only_where_the_line_says_so(rule):
    assert rule("{solar wind} [prompt on partial]", "wind").verdict == "prompt"
    assert rule("{solar wind}", "wind").verdict == "reject"


def test_clean_answers_add_alternatives(rule):
    assert rule("{Myanmar}", "Burma", ["Myanmar", "Burma"]).verdict == "accept"
    assert rule("Galileo Galilei", "Galileo", ["Galileo"]).verdict == "accept"
    assert rule("", "Burma", ["Burma"]).verdict == "accept"


@cases(
    ("line", "clean", "guess"),
    [
        ("{Marco Polo}", "Marco Polo", "Polo"),
        ("{solar wind}", "wind", "wind"),
        ("{hail} [prompt on {ice}]", "ice", "ice"),
        ("hail [reject “sleet”]", "sleet", "sleet"),
        ("hail", "hail [prompt on ice]", "ice"),
        ("Castor AND Pollux", "Castor", "Castor"),
        ("{Sri Lanka} [accept {Ceylon} until read]", "Ceylon", "Ceylon"),
    ],
)
def test_clean_answers_never_loosen_the_line(rule, line, clean, guess):
    assert rule(line, guess, [clean], revealed="Ceylon").verdict != "accept"
