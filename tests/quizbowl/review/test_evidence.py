import pytest

from podium.quizbowl.review import Evidence
from tests.quizbowl.review.made import entry, guess, review, right, wrong

KNOWS = entry("knows", *right(9), guess("q", "Lima", "accept"))


def rows(*entries, **lines):
    found = review(*entries, **lines).rows
    return {row.case.guess: row for row in found if not row.case.qid.startswith("easy")}


def strong(team, text, **more):
    return entry(team, *right(9), guess("q", text, **more))


def weak(team, text, **more):
    return entry(team, *wrong(9), guess("q", text, **more))


def test_a_weak_systems_stray_guess_and_a_plain_match_need_no_review():
    assert rows(KNOWS, weak("a", "Quito"), weak("b", "Quito")) == {}


def test_strong_systems_that_agree_are_heard_even_if_they_changed_their_minds():
    agreed = rows(KNOWS, strong("a", "Rimac", last=False), strong("b", "the Rímac!", last=False))
    assert [row.evidence for row in agreed.values()] == [(Evidence.SYSTEMS_AGREE,)] * 2


def test_many_entries_of_one_team_are_one_vote():
    once, thrice = (rows(KNOWS, *[strong("a", "Rimac")] * count)["rimac"] for count in (1, 3))
    assert (thrice.evidence, thrice.chance_wrong) == (once.evidence, once.chance_wrong)
    assert (thrice.systems, thrice.points) == (3, 30)


def test_when_nobody_is_right_the_best_supported_guess_is_the_likeliest():
    found = rows(weak("a", "Quito"), strong("b", "Rimac"), strong("c", "Rimac"), weak("d", "Cusco"))
    assert found["rimac"].chance_wrong > 10 * found["quito"].chance_wrong
    assert found["quito"].evidence == (Evidence.NOBODY_RIGHT,)


@pytest.mark.parametrize(
    ("more", "listed"),
    [
        ({"confidence": 0.9}, True),
        ({}, True),
        ({"confidence": 0.1}, False),
        ({"last": False}, False),
    ],
)
def test_a_strong_systems_confident_last_guess_is_heard(more, listed):
    found = rows(KNOWS, strong("a", "Rimac", **more)).values()
    assert [row.evidence for row in found] == [(Evidence.CONFIDENT_LAST_GUESS,)] * listed


def test_a_run_alone_is_ordered_by_a_confidence_that_has_proved_to_mean_something():
    sure = [guess(f"easy sure {n}", "Lima", "accept", confidence=0.9) for n in range(9)]
    doubts = guess("p", "Quito", confidence=0.6), guess("q", "Rimac", confidence=0.9)
    assert list(rows(entry("a", *sure, *wrong(9, confidence=0.6), *doubts))) == ["rimac", "quito"]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("_Red Fort_: _Lal Qila_ (accept either)", "Lal Qila"),
        ("<b><u>Lima</u></b>, Peru", "it is surely Lima"),
        ("Muammar Gaddafi", "Qaddafi"),
        ("World Health Organization", "WHO"),
        ("WHO", "World Health Organization"),
        ("∞", "∞"),
    ],
)
def test_a_guess_that_resembles_the_line_is_heard_from_any_system(line, text):
    [row] = rows(weak("a", text), q=line).values()
    assert row.evidence == (Evidence.RESEMBLES_ANSWER, Evidence.NOBODY_RIGHT)


def test_what_the_line_rules_out_is_no_resemblance():
    assert rows(KNOWS, weak("a", "Callao"), q="Lima [do not accept or prompt on Callao]") == {}


def test_a_decision_brings_up_the_variants_of_its_guess():
    accepted = weak("a", "Rimac", verdict="accept", adjudicated=True)
    [row] = rows(accepted, weak("b", "Rimac (Peru)")).values()
    assert (row.case.guess, row.evidence) == ("rimac (peru)", (Evidence.VARIANT_ACCEPTED,))
    [row] = rows(KNOWS, weak("a", "Lima.", adjudicated=True)).values()
    assert (row.case.guess, row.evidence) == ("lima", (Evidence.VARIANT_REJECTED,))
    assert rows(KNOWS, weak("a", "Lima (Quito)", adjudicated=True)) == {}


def test_an_accepted_guess_that_is_mostly_something_else_is_heard():
    [row] = rows(weak("a", "Lima Bean Festival", verdict="accept")).values()
    assert row.evidence == (Evidence.UNLIKE_ANSWER,)


def test_what_the_matcher_flags_is_always_heard():
    found = rows(KNOWS, weak("a", "Peru", verdict="prompt"), weak("b", "Cusco", doubtful=True))
    assert {text: row.evidence for text, row in found.items()} == {
        "peru": (Evidence.PROMPT,),
        "cusco": (Evidence.CLOSE_CALL,),
    }


def test_every_guess_at_a_blank_line_is_heard_even_after_one_is_accepted():
    accepted = weak("a", "Rimac", verdict="accept", adjudicated=True)
    assert rows(accepted, weak("b", "Quito"), q="<b></b>")["quito"].why == Evidence.BLANK_LINE


def test_a_last_guess_that_earns_nothing_is_evidence_but_no_row():
    assert rows(strong("a", "Rimac", points=0, doubtful=True)) == {}
    row = rows(KNOWS, strong("a", "Rimac", points=0), strong("b", "Rimac"))["rimac"]
    assert (row.systems, row.points, row.evidence[0]) == (1, 10, Evidence.SYSTEMS_AGREE)


def test_what_the_rules_make_wrong_is_no_row():
    assert rows(strong("a", " "), strong("b", "Lima " * 41)) == {}


@pytest.mark.parametrize("entries", [[], [entry("a")]])
def test_an_event_with_no_guesses_is_settled(entries):
    found = review(*entries)
    assert (found.rows, found.undecided, found.settled) == ((), 0, True)
