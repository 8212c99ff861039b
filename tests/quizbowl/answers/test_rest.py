import pytest
from hypothesis import given
from hypothesis import strategies as st

CITIES = ["Oslo", "Nairobi", "Buenos Aires", "Hanoi", "San Diego", "Accra", "Perth"]
TERMS = ["meiosis", "osmosis", "torque", "iron", "copper", "yellow", "alkanes", "river", "lake"]
SEPARATORS = [" ", ", ", "; ", "/", " / ", " | ", " - ", "\n", ". ", " or ", " and ", " & ", "? "]


@pytest.mark.parametrize(
    ("line", "guess"),
    [
        ("{Oslo}", "Oslo, Norway"),
        ("{Oslo}", "Oslo (the capital of Norway)"),
        ("{Danube}", "the Danube River"),
        ("{Peru}", "Republic of Peru"),
        ("{Persuasion}", "Persuasion by Jane Austen"),
        ("{Persuasion}", "Persuasion, written by Jane Austen"),
        ("{Persuasion}", "Jane Austen's novel Persuasion"),
        ("{Persuasion}", "Persuasion (Jane Austen)"),
        ("{Vertigo}", "Vertigo (1958)"),
        ("{Faraday}", "Michael Faraday"),
        ("{Myanmar} [or {Burma}]", "Myanmar or Burma"),
        ("{pentagon}", "regular pentagon"),
        ("{Voyager} program", "Voyager 2"),
        ("{1066}", "October 14, 1066"),
    ],
)
def test_words_that_describe_the_answer_are_accepted_for_review(rule, line, guess):
    ruling = rule(line, guess)
    assert (ruling.verdict, ruling.close) == ("accept", True)


@pytest.mark.parametrize("guess", ["The answer is Oslo.", "I think it's Oslo", "**Oslo**"])
def test_a_lead_in_needs_no_review(rule, guess):
    ruling = rule("{Oslo}", guess)
    assert (ruling.verdict, ruling.close) == ("accept", False)


@pytest.mark.parametrize(
    ("line", "guess"),
    [
        ("{Guinea}", "New Guinea"),
        ("{Mexico}", "Gulf of Mexico"),
        ("{Hudson} Bay", "Hudson River"),
        ("Abraham {Lincoln}", "Lincoln Park"),
        ("{carbon}", "carbon monoxide"),
        ("{matter}", "anti-matter"),
        ("{Napoleon}", "Napoleon III"),
        ("{Henry VIII}", "Henry VII, VIII"),
        ("{1066}", "1066 (1067)"),
        ("{Norway}", "Norway, Sweden"),
        ("{Oslo}", "Oslo (Bergen)"),
        ("{Oslo}", "Oslo (Buenos Aires)"),
        ("{Oslo}", "oslo is bergen"),
        ("Anne {Bronte}", "Anne Bronte (Mary Shelley)"),
        ("{Castor} AND {Pollux}", "Castor or Pollux"),
        ("{Oslo}", "Oslo, maybe Norway"),
        ("{Oslo}", "anything but Oslo"),
        ("{Oslo}", "It isn't Oslo"),
        ("{Oslo}", "Oslo is wrong"),
        ("{Oslo}", "Oslo " * 41),
        ("{Tudor} [reject “Tudor Rose”]", "the Tudor rose"),
    ],
)
def test_words_that_change_deny_or_rival_the_answer_are_rejected(rule, line, guess):
    assert rule(line, guess).verdict == "reject"


@given(
    st.sampled_from([CITIES, TERMS]).flatmap(
        lambda pool: st.lists(st.sampled_from(pool), min_size=2, max_size=4, unique=True)
    ),
    st.sampled_from(SEPARATORS),
    st.sampled_from(["", "The answer is "]),
)
def test_a_list_earns_nothing_for_any_of_its_candidates(rule, candidates, separator, lead_in):
    guess = lead_in + separator.join(candidates)
    accepted = [c for c in candidates if rule(f"{{{c}}}", guess).verdict == "accept"]
    # `iron alkanes` has the shape of `tea cups`, and cannot be told from it.
    assert accepted == [] or (separator == " " and accepted == candidates[1:])


@pytest.mark.parametrize(
    ("kind", "line", "fuller", "another"),
    [
        ("character", "Onegin", "Eugene Onegin", "Onegin Lensky"),
        ("team", "Yankees", "New York Yankees", "Yankees (Boston Red Sox)"),
        ("journalist", "Wells", "Ida B. Wells", "Wells Fargo"),
        ("composer", "J.S. Bach", "Johann Sebastian Bach", "C.P.E. Bach"),
        ("state", "Virginia", "Virginia, USA", "West Virginia"),
        ("quantity", "momentum", "momentum (p)", "angular momentum"),
        ("city", "London", "london, england", "Jack London"),
        ("movement", "Impressionism", "French Impressionism", "Post-Impressionism"),
        ("film", "Ashfall", "Red Moon IV: Ashfall", "Ashfall 2"),
        ("play", "Death of a Salesman", "Miller's Death of a Salesman", "Death of a Naturalist"),
    ],
)
def test_a_fuller_name_is_the_answer_and_another_name_is_not(rule, kind, line, fuller, another):
    assert rule(line, fuller, question=f"Name this {kind}.").verdict == "accept"
    assert rule(line, another, question=f"Name this {kind}.").verdict == "reject"


def test_a_sentence_may_say_the_question_again(rule):
    question = "Which composer wrote the opera Carmen?"
    for guess in ("The opera Carmen was written by Bizet.", "Bizet wrote the opera Carmen."):
        assert rule("Georges {Bizet}", guess, question=question).verdict == "accept"
    guess = "The opera Carmen was written by Gounod, Bizet"
    assert rule("Georges {Bizet}", guess, question=question).verdict == "reject"


def test_a_name_from_the_question_is_still_a_second_candidate(rule):
    question = "This city lies east of Bergen."
    for guess in ("Oslo, Bergen", "Bergen Oslo", "The answer is Oslo and Bergen"):
        assert rule("{Oslo}", guess, question=question).verdict == "reject"


def test_copying_a_question_that_holds_the_answer_earns_nothing(rule):
    question = "Between the acid and the base, this one was the proton donor."
    assert rule("{acid}", question, question=question).verdict == "reject"


@pytest.mark.parametrize(
    ("line", "guess"),
    [
        ("{Ovid}", "Roman poet Ovid"),
        ("{Ovid}", "Ovid, the Roman poet"),
        ("Anne {Bronte}", "Anne Bronte - novelist"),
        ("{Pan}", "Pan (satyr)"),
        ("{Ethelred}", "Ethelred the Unready"),
        ("{Haydn}", "Franz Joseph Haydn"),
        ("Kurt {Vonnegut}", "Kurt Vonnegut Jr."),
        ("{Bleak House}", "Dickens' Bleak House"),
        ("{Ohio}", "Ohio, USA"),
        ("{Peru}", "Peru (South America)"),
        ("{Tower Bridge}", "Tower Bridge, London, England"),
        ("{Delta}", "Delta International Airlines"),
        ("{Anglicanism}", "the Anglican Church"),
        ("{neon}", "neon gas"),
        ("{rook}", "black rook"),
        ("{hawk}", "red-tailed hawk"),
        ("{spinning top}", "spinning top (dreidel/toy top)"),
        ("{conifer}s", "conifers (e.g. pines, firs)"),
    ],
)
def test_a_description_beside_the_answer_is_accepted_for_review(rule, line, guess):
    ruling = rule(line, guess)
    assert (ruling.verdict, ruling.close) == ("accept", True)


@pytest.mark.parametrize(
    ("line", "guess"),
    [
        ("{Mughal} Empire", "Mughal Empire, the Safavid empire"),
        ("{Mughal} Empire", "Mughal Empire (Safavid Empire)"),
        ("{Bleak House}", "Bleak House (Emma, Middlemarch)"),
        ("{Bleak House}", "Bleak House: Hard Times"),
        ("{Oslo}", "Oslo (Madrid)"),
        ("{Oslo}", "Oslo, Sweden, Finland"),
        ("{Ohio}", "Ohio, Peru"),
        ("{Oslo}", "Oslo as well as Bergen"),
        ("{Oslo}", "Oslo (aka Bergen)"),
        ("{tin}", "tin (zinc)"),
        ("{turtle}s", "turtles birds"),
        ("David {Hume}", "David Hume, Edmund Gettier"),
        ("David {Hume}", "David Hume (Gottlob Frege)"),
        ("{Billie Jean}", "Billie Jean King"),
        ("Nina {Simone}", "Simone de Beauvoir"),
        ("{Italy}", "Italian Renaissance"),
        ("{red}", "green red"),
        ("{Vessik} Empire", "Vessik Empire, Orrowan Empire"),
        ("{Vessik}", "Vessik and Peru"),
        ("{Vessik}", "Vessik/the old town"),
        ("{Vessik}", "Orrowan: Vessik"),
        ("{parks}", "parks, amino acids"),
    ],
)
def test_a_second_answer_does_not_pass_for_a_description(rule, line, guess):
    assert rule(line, guess).verdict == "reject"


def test_a_sentence_counts_only_for_its_first_new_name(rule):
    question = "Which composer wrote the opera Carmen?"
    guess = "The opera Carmen was composed by Bizet in the same years as Gounod worked."
    assert rule("{Bizet}", guess, question=question).verdict == "accept"
    assert rule("{Gounod}", guess, question=question).verdict == "reject"


def test_a_lead_in_that_names_nothing_is_passed_over(rule):
    assert rule("{Oslo}", "The skyline in the photo is Oslo").verdict == "accept"
    assert rule("{Oslo}", "The rival of Bergen is Oslo").verdict == "reject"


def test_a_member_stands_for_its_series_and_not_for_another_member(rule):
    for guess in ("Tomb Raider 2", "Tomb Raider: Legend"):
        assert rule("Tomb Raider", guess, question="Name the franchise.").verdict == "accept"
        assert rule("Tomb Raider", guess, question="Name the film.").verdict == "reject"
