import ast
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium import quizbowl, samples
from podium.players import lightweight
from podium.players.lightweight.player import SHIPPED
from tests.players.builders import BONUS

WHALE = "This author sent Captain Ahab after a white whale. For 10 points, name this novelist."


def test_the_playing_code_imports_only_the_standard_library():
    for module in Path(lightweight.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and node.level != 1:
                names = [node.module]
            assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names, module


def test_it_waits_on_a_vague_opening_and_commits_on_a_plain_clue(shipped):
    assert shipped.tossup("In one work by this author, a")["commit"] == "do_not_commit"
    reply = shipped.tossup(WHALE)
    assert (reply["answer"], reply["commit"]) == ("Herman Melville", "commit")


@pytest.mark.parametrize("opening", ["", "It is rather odd. <img:1> <delay> "])
@pytest.mark.parametrize("request_", ["For 10 points, name this thing.", "FTP name this school."])
def test_however_unsure_it_commits_at_the_end_of_a_short_tossup(shipped, opening, request_):
    reply = shipped.tossup(f"{opening}Its fans wear orange. {request_}")
    assert (reply["confidence"] < 0.5, reply["commit"]) == (True, "commit")


def test_the_kind_asked_for_decides_between_a_book_and_its_author(shipped):
    clue = "Captain Ahab hunts a white whale aboard the Pequod in {}."
    book = shipped.tossup(clue.format("this novel"))["answer"]
    assert quizbowl.match("<u>Moby-Dick</u>", book).verdict == "accept"
    assert shipped.tossup(clue.format("a novel by this author"))["answer"] == "Herman Melville"


def test_reusing_earlier_words_gives_the_same_opinion_as_starting_afresh(shipped):
    for tossup in quizbowl.read_questions(samples.PACKET).tossups.values():
        texts = [tossup.words_through(at) for at in tossup.decision_points(quizbowl.Rules())]
        reused = [shipped.consider(text) for text in texts]
        for text, opinion in zip(texts, reused, strict=True):
            shipped.tossup("Something unrelated.")
            assert shipped.consider(text) == opinion


def test_guesses_come_best_first_with_chances_that_add_up_to_one_at_most(shipped):
    chances = [guess.confidence for guess in shipped.consider("This red planet").guesses]
    assert chances == sorted(chances, reverse=True)
    assert 0 < sum(chances) <= 1.001


def test_a_bonus_answer_names_the_clues_that_led_to_it(player):
    reply = player.bonus("For 10 points each:", "Oddly enough, Olympus Mons rises on this planet.")
    assert reply["answer"] == "Mars"
    assert "“Olympus Mons”" in reply["explanation"]
    assert "Oddly" not in reply["explanation"]


def test_a_lead_in_answers_the_first_part_and_does_not_mislead_the_next(player):
    leadin = "The sled dog Buck crosses the Yukon in one of his books."
    parts = ["Name him.", "Ganymede orbits it."]
    replies = [player.bonus(leadin, part) for part in parts]
    assert [reply["answer"] for reply in replies] == ["Jack London", "Jupiter"]
    assert [player.bonus(leadin, part) for part in parts] == replies


def test_pictures_and_pauses_change_nothing(player):
    plain = player.tossup("Phobos and Deimos")
    assert player.tossup("<img:9c> Phobos <delay> and Deimos", ["absent.png"]) == plain


@pytest.mark.parametrize("text", ["", " ", "<img:9c>", "qqqq of the"])
def test_with_no_known_word_it_gives_no_answer(player, text):
    assert player.tossup(text) == {"answer": "", "commit": "do_not_commit", "confidence": 0}
    assert player.bonus("", text)["explanation"]


def test_only_the_end_of_an_endless_text_is_read(player):
    assert player.tossup("Ganymede " * 200_000 + "um " * 1_000 + "Phobos")["answer"] == "Mars"


@given(st.lists(st.text() | st.sampled_from([*WHALE.split(), "\ud800"])).map(" ".join))
def test_any_text_gets_a_well_formed_reply(shipped, text):
    assert 0 <= shipped.tossup(text)["confidence"] <= 1
    assert 0 <= shipped.bonus(BONUS["leadin"], text)["confidence"] <= 1


def test_the_shipped_weights_leave_room_within_fifty_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 49_000_000
