import pytest

from podium.players.lightweight.policy import worth_of_waiting

CLUE = "It has two moons. "


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<img:1> <delay>",
        CLUE,
        CLUE * 500,
        "This god's name means fire.",
        "Its deserts give this planet its colour.",
        'One song about it asks "Is there life?"',
        "It is the setting of a novel by H.",
        f"{CLUE}For 10 points, name this",
        "Name this planet. It has two moons.",
    ],
)
def test_while_clues_must_follow_it_needs_its_usual_confidence(text):
    assert worth_of_waiting(text) == 1


@pytest.mark.parametrize(
    "ending",
    [
        "For 10 points, name this planet.",
        "FTP name this planet. <img:1> <delay>",
        "This is---for ten points---what planet?",
        "Name this planet, for 10 points.",
    ],
)
def test_after_the_giveaway_there_is_nothing_to_wait_for(ending):
    assert worth_of_waiting(CLUE + ending) == 0


def test_a_tossup_may_end_on_a_bare_request_or_an_initial():
    requests = ["Name this planet.", "For the point, identify this planet.", "Which planet is it?"]
    [request] = {worth_of_waiting(CLUE + each) for each in requests}
    endings = ["For 10 points, name this home of Mariner I.", 'Name this planet called "M."']
    [initial] = {worth_of_waiting(CLUE + each) for each in endings}
    assert 0 < request < initial < 1
