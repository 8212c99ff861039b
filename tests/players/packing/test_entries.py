import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from podium import arena, quizbowl
from podium.files import InputError
from podium.players import Player
from podium.players.packing import pack
from tests.players.builders import BONUS, ROWS, write_rows

LOAD = """
import json, sys
from PIL import Image
from transformers import AutoTokenizer, pipeline
AutoTokenizer.from_pretrained(sys.argv[1])
tossup, bonus = (
    pipeline(f"quizbowl-{kind}", model=sys.argv[1], trust_remote_code=True)
    for kind in ("tossup", "bonus")
)
replies = [
    tossup({"question_text": "Phobos <img:a>", "images": [Image.new("RGB", (1, 1))]}),
    bonus({"leadin": "", "part": "Ganymede", "images": []}),
]
print(json.dumps([*replies, "podium" in sys.modules]))
"""


@pytest.mark.parametrize(
    ("name", "form"),
    [("entry", "podium"), ("entry.zip", "podium"), ("entry.tar.gz", "http")],
)
def test_an_artifact_plays_in_the_sandbox_as_the_player_does(
    program, weights, tmp_path, name, form
):
    program("bwrap")
    rows = [{"qid": number, **row} for number, row in enumerate([*ROWS[:3], BONUS])]
    questions = quizbowl.read_questions(write_rows(tmp_path / "questions.jsonl", rows))
    size = pack(tmp_path / name, weights, format=form)
    with arena.open_system(arena.inspect_artifact(tmp_path / name)) as system:
        assert system.size_bytes == size
        assert arena.play(system, questions, tmp_path / "sealed").first_failures == {}
    arena.play(Player(weights), questions, tmp_path / "direct")
    sealed, direct = quizbowl.read_runs(questions, tmp_path / "sealed", tmp_path / "direct")
    assert (sealed.tossups, sealed.bonuses) == (direct.tossups, direct.bonuses)


def test_real_transformers_loads_the_model_folder_without_podium(weights, player, tmp_path):
    pytest.importorskip("torch")
    pack(tmp_path / "model", weights, format="huggingface")
    assert arena.inspect_artifact(tmp_path / "model", runtimes={"transformers": weights}).kinds
    loaded = subprocess.run(
        [sys.executable, "-c", LOAD, tmp_path / "model"],
        env={**os.environ, "HF_MODULES_CACHE": str(tmp_path / "modules")},
        capture_output=True,
        text=True,
    )
    assert loaded.returncode == 0, loaded.stderr
    tossup, bonus, needed_podium = json.loads(loaded.stdout)
    sure = player.tossup("Phobos")["confidence"]
    assert tossup == {"answer": "Mars", "confidence": sure, "buzz": False}
    assert (bonus, needed_podium) == (player.bonus("", "Ganymede"), False)


def test_an_earlier_entry_is_replaced_and_other_files_never_are(weights, tmp_path):
    for _ in range(2):
        pack(tmp_path / "entry", weights)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        pack(tmp_path, weights)
    with pytest.raises(InputError, match="is a file"):
        pack(tmp_path / "notes.txt", weights)


def test_packing_again_keeps_the_users_own_files_in_the_entry(weights, tmp_path):
    pack(tmp_path / "entry", weights)
    (notes := tmp_path / "entry/lightweight/notes.txt").write_text("mine")
    size = pack(tmp_path / "entry", tmp_path / "entry/lightweight/weights")
    assert notes.read_text() == "mine"
    assert size == arena.inspect_artifact(tmp_path / "entry").size_bytes


@pytest.mark.parametrize("name", ["entry", "entry.zip"])
def test_a_full_disk_leaves_the_earlier_entry_whole(weights, tmp_path, monkeypatch, name):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def copy_until_full(source, target, copy=shutil.copyfile):
        copy(source, target)
        if tmp_path in Path(target).parents and str(source).endswith(".zip"):
            Path(target).write_bytes(b"half")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    pack(tmp_path / name, weights)
    before = contents()
    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    with pytest.raises(OSError, match=f"No space.*{name}'"):
        pack(tmp_path / name, weights, format="http")
    assert contents() == before
