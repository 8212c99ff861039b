import io
import re
import sys

import pytest

from podium import extras

CLUES = ["This planet has a volcano", "called Olympus Mons, and the moons Phobos and Deimos."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_ask_shows_the_guesses_change_and_an_empty_line_starts_afresh(
    podium, monkeypatch, encoding
):
    typed = "\n".join([*CLUES, "", "qqqqq"]).encode(encoding)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
    _, first, second, third = podium("quizbowl", "ask").out.split("> ")
    assert "(commits)" not in first
    assert re.search(r"\d+%  Mars  \(commits\)", second)
    assert "Mars" not in third


@pytest.mark.parametrize(
    ("system", "cause"), [("featherweight", "is neither `lightweight`"), (".", "no player.json")]
)
def test_a_system_that_is_no_player_is_refused(podium, system, cause):
    outcome = podium("quizbowl", "ask", "--system", system, "A clue.")
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_the_middleweight_player_names_its_extra(podium, monkeypatch):
    monkeypatch.setitem(extras.MODULES, "vision", ("not_installed",))
    outcome = podium("quizbowl", "ask", "--system", "middleweight", "Name it.")
    assert (outcome.status, ".[vision]" in outcome.err) == (2, True)
