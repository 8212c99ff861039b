import pytest


@pytest.mark.parametrize(
    ("line", "question", "enough", "too_little"),
    [
        ("Rogue One: A Star Wars Story", "Name the film.", "Rogue One", "Rogue One: Andor"),
        ("Assassin's Creed: Black Flag", "Name the game.", "Black Flag", "Flag"),
        ("Mark Twain, Samuel Clemens", "Name the author.", "Samuel Clemens", "Samuel"),
        ("San Antonio Spurs", "Name the team.", "Spurs", "Antonio"),
        ("Oprah Winfrey", "Identify these famous figures.", "Winfrey", "famous"),
        ("a wooden roller coaster", "What was built here?", "roller coaster", "coaster"),
        ("Mira Voskuil", "Name this protagonist.", "Mira", "Petra Voskuil"),
        ("Anne Orne and John Tull", "Name these explorers.", "Orne and Tull", "Tull"),
        ("the botanist Petra Voskuil", "Who found it?", "Petra Voskuil", "botanist"),
        ("five starting pitchers", "How many does a team have?", "five", "pitchers"),
        ("9 November 1989", "When did the wall fall?", "1989", "March 1989"),
    ],
)
def test_the_telling_part_of_an_unmarked_answer_is_enough(rule, line, question, enough, too_little):
    assert rule(line, enough, question=question).verdict == "accept"
    assert rule(line, too_little, question=question).verdict == "reject"


def test_a_year_is_too_little_where_a_date_is_asked_for(rule):
    assert rule("9 November 1989", "1989", question="Give this date.").verdict == "reject"


def test_the_kind_in_a_title_is_part_of_the_title(rule):
    assert rule("Shutter Island", "Shutter", question="Name the film.").verdict == "reject"
    assert rule("Baffin Island", "Baffin", question="Name the island.").verdict == "accept"
