"""Players that release 0.1.0 trained and packed. `test_whole_player` plays one that it built."""

import shutil
from pathlib import Path

import pytest

from podium import arena, quizbowl
from podium.players.packing import pack
from tests.players.builders import World, write_rows

FIXTURES = Path(__file__).with_name("fixtures")
BUILT = FIXTURES / "middleweight-built.zip"


@pytest.mark.parametrize("repacked", [False, True])
def test_a_trained_player_plays_as_it_was_packed_and_with_todays_code(tmp_path, repacked):
    entry, world = FIXTURES / "lightweight-trained.zip", World(9)
    if repacked:
        shutil.unpack_archive(entry, tmp_path / "old")
        pack(entry := tmp_path / "new", tmp_path / "old" / "lightweight" / "weights")
    rows = [world.tossup(qid=number) for number in range(10)]
    questions = quizbowl.read_questions(write_rows(tmp_path / "tossups.jsonl", rows))
    with arena.open_system(arena.inspect_artifact(entry)) as system:
        assert not arena.play(system, questions, tmp_path / "run").failures
    results = quizbowl.score(questions, quizbowl.read_runs(questions, tmp_path / "run"))
    [card] = results.systems.values()
    assert card.tossup_points >= 80
