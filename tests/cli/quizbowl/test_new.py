import shlex

import pytest

pytestmark = pytest.mark.usefixtures("working_folder")


def test_three_commands_lead_from_nothing_to_a_score(podium):
    play, score = map(shlex.split, podium("quizbowl", "new", "my bot").out.splitlines())
    assert "Failed calls: none" in podium(*play[1:]).out
    [system] = podium(*score[1:], "--json").json["systems"]
    assert system["name"] == "my bot"
    assert system["tossup_points"] > 0 < system["bonus_points"]
    assert system["size_bytes"] == podium("quizbowl", "size", "my bot", "--json").json["size_bytes"]


def test_new_overwrites_nothing(podium, tmp_path):
    outcome = podium("quizbowl", "new", ".")
    assert (outcome.status, (tmp_path / "podium.toml").exists()) == (2, False)


def test_new_fills_the_working_folder_in_place(podium, tmp_path, monkeypatch):
    (tmp_path / "bot").mkdir()
    monkeypatch.chdir(tmp_path / "bot")
    assert podium("quizbowl", "new", ".").status == 0
    assert podium("quizbowl", "size", ".", "--json").json["name"] == "bot"
