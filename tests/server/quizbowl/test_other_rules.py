"""A competition file with a penalty, its own size classes and no bonuses."""

import pytest

from podium import InputError
from podium.server.competitions.models import Edition
from podium.server.organiser.loading import load
from podium.server.quizbowl.adjudication.queue import review_all
from tests.server.conftest import path, phase_row
from tests.server.entries import QUIZ, artifact, edit

PRACTICE = f"{QUIZ}/practice"
RULES = """penalty = 20
tossups_only = true
classes = [{ name = "tiny", cap = "10kB" }, { name = "open" }]"""


def scoring(file, settings):
    return edit(file, "[[tracks]]", f"[scoring]\n{settings}\n\n[[tracks]]")


def test_negative_scores_rank_in_the_organisers_own_classes(files, team, anyone, sandbox):
    load(scoring(files[QUIZ], RULES))
    dies_on_a_bonus = 'assert asked["type"] == "tossup"'
    team("Large").entered(QUIZ, artifact(f"{dies_on_a_bonus} # {'x' * 5_000}"))
    team("Small").entered(QUIZ, artifact(dies_on_a_bonus))
    team("Silent").entered(QUIZ, artifact("""print('{"answer": "x"}', flush=True); continue"""))
    assert anyone.ranks(PRACTICE, board="tiny") == [(1, "Silent"), (2, "Small"), (3, "Large")]
    assert anyone.ranks(PRACTICE, board="open") == [(1, "Silent"), (2, "Large"), (2, "Small")]
    assert anyone.board(PRACTICE, board="open")["rows"][1]["score"] < 0
    stakes = {row.case.qid: row.points for row in review_all(phase_row(PRACTICE)).rows}
    assert set(stakes.values()) == {2 * (15 + 20)}


def test_caps_out_of_order_are_refused_but_stored_ones_still_open(files, anyone):
    with pytest.raises(InputError, match="from small to large"):
        load(scoring(files[QUIZ], "heavyweight_cap = 100"))
    edition = phase_row(PRACTICE).edition
    edition.settings["scoring"]["heavyweight_cap"] = 100
    Edition.objects.filter(pk=edition.pk).update(settings=edition.settings)
    assert "Heavyweight (under 100 B)" in anyone.get(path(PRACTICE), follow=True).text
