import pytest


@pytest.mark.parametrize(
    ("line", "guess"),
    [
        ("{Wales}", "wale"),
        ("{Hades}", "hade"),
        ("{Salamis}", "salami"),
        ("{Mann}", "manning"),
        ("{Browning}", "brown"),
        ("{Hobbes}", "hobbies"),
        ("{Mexica}", "Mexico"),
        ("{ketones}", "ketenes"),
    ],
)
def test_a_real_word_is_no_form_or_misspelling_of_another(rule, line, guess):
    assert rule(line, guess).verdict == "reject"


@pytest.mark.parametrize(("line", "guess"), [("{iron}", "ironing"), ("{Salamis}", "Salami")])
def test_an_ending_that_may_make_another_word_is_a_close_call(rule, line, guess):
    assert rule(line, guess).close


@pytest.mark.parametrize(
    ("line", "guess"), [("Mark {Twain}", "Shania Twain"), ("Bill {Clinton}", "Hillary Clinton")]
)
def test_a_given_name_that_is_also_a_noun_cannot_be_replaced(rule, line, guess):
    assert rule(line, guess).verdict == "reject"


def test_a_number_cannot_change_its_unit(rule):
    assert rule("{5} kilometers", "5 km").verdict == "accept"
    assert rule("{5} kilometers", "5 miles").verdict == "reject"


@pytest.mark.parametrize(
    ("line", "question", "guess"),
    [
        ("Symposium (Plato)", "", "Plato"),
        ("David (Michelangelo)", "Name this sculpture.", "Michelangelo"),
        ("Miranda (The Tempest)", "Name this character.", "The Tempest"),
    ],
)
def test_brackets_that_say_which_one_is_meant_are_no_answer(rule, line, question, guess):
    assert rule(line, guess, question=question).verdict == "reject"


def test_an_unmarked_second_name_in_brackets_is_a_close_call(rule):
    ruling = rule("Mumbai (Bombay)", "Bombay", question="Name this city.")
    assert (ruling.verdict, ruling.close) == ("accept", True)


@pytest.mark.parametrize("joint", [" (answer: by ", " aka ", " of ", ") ("])
def test_one_word_is_not_a_surname_and_also_a_rivals_given_name(rule, joint):
    guess = f"Henry James{joint}James Joyce"
    assert rule("James {Joyce}", guess, question="Name this author.").verdict == "reject"


def test_a_page_title_as_the_answer_line_has_spaces_for_underscores(rule):
    assert rule("The_Great_Gatsby", "Great Gatsby").verdict == "accept"
    assert rule("Joseph_Conrad", "Conrad").verdict == "accept"
    assert rule("Joseph _Conrad_", "Joseph").verdict == "reject"


def test_a_description_in_lower_case_is_not_a_rival_title(rule):
    assert rule("{Ares}", "Ares, the god of war", question="Name this god.").verdict == "accept"
