import pytest


@pytest.mark.parametrize(
    ("line", "guess", "question"),
    [
        ("Lewis {Carroll}", "Charles Dodgson", "Name this author."),
        ("George Orwell", "Eric Blair (George Orwell)", "Name this author."),
        ("{sodium chloride}", "NaCl", "Name this compound."),
        ("{DNA}", "deoxyribonucleic acid", "Name this molecule."),
        ("The {Rite of Spring}", "Le Sacre du printemps", "Name this ballet."),
        ("{Czech Republic}", "Czechia", "Name this country."),
        ("{mercury}", "Hg", "Name this element."),
    ],
)
def test_a_well_known_other_name_is_accepted_for_review(rule, line, guess, question):
    ruling = rule(line, guess, question=question)
    assert (ruling.verdict, ruling.close) == ("accept", True)


@pytest.mark.parametrize(
    ("directive", "verdict"),
    [
        ("reject “Hg”", "reject"),
        ("prompt on Hg", "prompt"),
        ("accept {Hg} until “toxic” is read", "reject"),
    ],
)
def test_the_line_overrules_the_table(rule, directive, verdict):
    assert rule(f"{{mercury}} [{directive}]", "Hg", revealed="This toxic").verdict == verdict


def test_another_name_of_a_namesake_is_refused(rule):
    assert rule("{Mercury}", "Hg", question="Name this planet.").verdict == "reject"


def test_a_name_that_the_question_gives_is_refused(rule):
    question = "Give the pen name of this author, born Samuel Clemens."
    assert rule("Mark {Twain}", "Samuel Clemens", question=question).verdict == "reject"
