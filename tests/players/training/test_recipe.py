import zipfile

import pytest

from podium import arena, quizbowl
from podium.files import InputError
from podium.players import Player
from podium.players.lightweight import store
from podium.players.lightweight.store import FILES, TABLES, Store, read_card
from podium.players.packing import pack
from podium.quizbowl.analysis import profile
from tests.players.builders import ROWS, World, write_rows


@pytest.fixture(scope="module")
def world(train, tmp_path_factory):
    folder, world = tmp_path_factory.mktemp("world"), World()
    train([write_rows(folder / "train.jsonl", world.tournaments(40, 40))], folder / "weights")
    write_rows(folder / "later.jsonl", [world.tossup(qid=number) for number in range(150)])
    return folder


def test_given_enough_questions_it_learns_to_be_calibrated_and_to_commit_early(world):
    assert all(read_card(world / "weights")["trees"].values())
    questions = quizbowl.read_questions(world / "later.jsonl")
    arena.play(Player(world / "weights"), questions, world / "run", every_point=True)
    results = quizbowl.score(questions, quizbowl.read_runs(questions, world / "run"))
    [card] = results.systems.values()
    assert card.raw_accuracy > 0.8
    assert card.tossup_points / 150 > 10 * card.raw_accuracy, "waiting to the end would earn this"
    assert profile(card, results).calibration_error < 0.08


def test_one_seed_gives_the_same_bytes(train, tmp_path):
    data = write_rows(tmp_path / "train.jsonl", World(9).tournaments(10, 30))
    for name in ("one", "other"):
        train([data], tmp_path / name, seed=3)
    assert read_card(tmp_path / "one")["trees"]["reranker"]
    for file in FILES:
        assert (tmp_path / "one" / file).read_bytes() == (tmp_path / "other" / file).read_bytes()


def test_clues_are_dropped_until_the_packed_player_fits_its_budget(train, world, tmp_path):
    train([world / "train.jsonl"], tmp_path / "small", megabytes=0.33, rehearsals=0)
    pack(tmp_path / "entry", tmp_path / "small")
    assert arena.inspect_artifact(tmp_path / "entry").size_bytes <= 330_000
    small, full = read_card(tmp_path / "small"), read_card(world / "weights")
    assert (small["clues"] < full["clues"], small["answers"]) == (True, full["answers"])
    with pytest.raises(InputError, match=r"does not fit in 0\.01 MB"):
        train([world / "train.jsonl"], tmp_path / "tiny", megabytes=0.01)


def test_spellings_of_one_answer_merge_and_namesakes_do_not(weights):
    names = Store(weights).strings("names")
    assert sum("Melville" in name for name in names) == 1
    assert [name for name in names if "London" in name] == ["Jack London", "London"]


def test_the_weights_hold_no_run_of_question_text(weights):
    with zipfile.ZipFile(weights / TABLES) as tables:
        stored = b"".join(map(tables.read, tables.namelist())).lower()
    assert b"olympus" in stored
    assert b"olympus mons" not in stored.replace(b"\n", b" ")


def test_of_a_folder_with_training_files_the_others_stay_out(train, tmp_path):
    write_rows(tmp_path / "train-a.jsonl", ROWS[:1])
    write_rows(tmp_path / "knowledge.jsonl", ROWS[-1:])
    write_rows(tmp_path / "dev-a.jsonl", ROWS[2:4])
    train([tmp_path], tmp_path / "out")
    assert Store(tmp_path / "out").strings("names") == ["Herman Melville", "Tungsten"]


@pytest.mark.parametrize("row", ROWS[-3:], ids=["tossup", "bonus", "article"])
def test_a_single_row_is_enough(train, tmp_path, row):
    train([write_rows(tmp_path / "one.jsonl", [row])], tmp_path / "out")
    assert Player(tmp_path / "out").tossup("Thames, Lima and wolfram")["answer"]


def test_training_again_does_not_disturb_a_player_that_is_running(train, tmp_path):
    train([write_rows(tmp_path / "all.jsonl", ROWS)], tmp_path / "out")
    running = Player(tmp_path / "out")
    train([write_rows(tmp_path / "one.jsonl", ROWS[:1])], tmp_path / "out")
    assert running.tossup("Ganymede")["answer"] == "Jupiter"


def test_training_that_is_stopped_as_it_writes_leaves_the_earlier_player(
    train, tmp_path, monkeypatch
):
    def stop_at_the_end(path, card, names, write=store.write_card):
        if "settings" in card:
            raise KeyboardInterrupt
        write(path, card, names)

    train([write_rows(tmp_path / "all.jsonl", ROWS)], tmp_path / "out")
    monkeypatch.setattr(store, "write_card", stop_at_the_end)
    with pytest.raises(KeyboardInterrupt):
        train([write_rows(tmp_path / "one.jsonl", ROWS[:1])], tmp_path / "out")
    assert Player(tmp_path / "out").tossup("Ganymede")["answer"] == "Jupiter"
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == list(FILES)
