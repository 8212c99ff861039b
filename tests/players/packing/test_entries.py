import errno
import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import pytest
from platformdirs import user_cache_path

from podium import arena, quizbowl
from podium.arena.packages.installing import Installer
from podium.files import InputError, atomic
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


@pytest.fixture(params=["installed", "4.57"])
def transformers(request, tmp_path):
    """The environment of a Python with that version. Version 4 lies over the installed torch."""
    pytest.importorskip("torch")
    environment = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules")}
    if request.param == "installed":
        return environment
    folder = user_cache_path("podium-tests") / f"py{sys.version_info.minor}-transformers4.57"
    if not folder.exists():
        (requirements := tmp_path / "requirements.txt").write_text("transformers==4.57.*")
        provided = map(distribution, ("numpy", "regex", "safetensors"))
        with atomic.building_folder(folder) as draft:
            Installer().install(requirements, draft, wheels_only=True, provided=provided)
    return environment | {"PYTHONPATH": str(folder)}


def test_real_transformers_loads_the_model_folder_without_podium(
    weights, player, transformers, tmp_path
):
    pack(tmp_path / "model", weights, format="huggingface")
    assert arena.inspect_artifact(tmp_path / "model", runtimes={"transformers": weights}).kinds
    loaded = subprocess.run(
        [sys.executable, "-c", LOAD, tmp_path / "model"],
        env=transformers,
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

    def until_full(copy):
        def copy_then_fail(source, target):
            copy(source, target)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        return copy_then_fail

    pack(tmp_path / name, weights)
    before = contents()
    copier = "copyfileobj" if name.endswith(".zip") else "copyfile"
    monkeypatch.setattr(shutil, copier, until_full(getattr(shutil, copier)))
    with pytest.raises(OSError, match=f"No space.*{name}'"):
        pack(tmp_path / name, weights, format="http")
    assert contents() == before
