import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from podium.arena import play
from podium.arena.runs.redaction import Spool
from podium.arena.runs.reveal import Reveal
from podium.arena.systems.objects import ObjectSystem
from podium.quizbowl import Rules, read_questions, read_runs, score
from podium.quizbowl.questions import find
from tests.arena.builders import Recorder, bonus, results, rows, tossup, tossups
from tests.conftest import ROOT


@pytest.fixture
def picture(tmp_path):
    def write(name, colour="red"):
        notes = PngImagePlugin.PngInfo()
        notes.add_text("Title", "Secret")
        Image.new("RGB", (4, 4), colour).save(tmp_path / f"{name}.png", pnginfo=notes)
        return tmp_path / f"{name}.png"

    return write


def positions(row):
    return [output["token_position"] for output in row["run_outputs"]]


def test_the_points_are_those_of_the_real_recorded_runs(data, run):
    questions = read_questions(data / "qanta2026" / "packets")
    play(Recorder(), questions, run)
    ours = {row["qid"]: row for row in rows(run)}
    recorded = [rows(path.parent) for path in (data / "qanta2026/runs").glob("*/tossup.jsonl")]
    assert sum(map(len, recorded)) > 1_000
    for row in (row for system in recorded for row in system):
        assert positions(ours[find(row["qid"], questions.tossups).qid]) == positions(row)


def test_text_grows_by_steps_with_pictures_and_pauses_marked(run, picture):
    system = Recorder()
    play(system, [tossup("t", "Look here.", picture("a"), None, "Name it.")], run)
    shown = [re.sub("[0-9a-f]{16}", "HASH", text) for text in system.shown]
    assert shown == [
        "Look here.",
        "Look here. <img:HASH> <delay>",
        "Look here. <img:HASH> <delay> Name it.",
    ]


@pytest.mark.parametrize(("every_point", "asked"), [(False, [1, 2, 5]), (True, [1, 2, 3, 4, 5])])
def test_after_a_commit_only_the_last_point_is_asked(run, every_point, asked):
    system = Recorder(lambda text, _: {"answer": "x", "commit": text.endswith("B.")})
    play(system, tossups("A. B. C. D. E."), run, every_point=every_point)
    [row] = rows(run)
    assert positions(row) == [output["run_idx"] for output in row["run_outputs"]] == asked
    assert len(system.shown) == len(asked)


def test_the_rules_set_the_longest_step(run):
    play(Recorder(), tossups("a b c d e"), run, rules=Rules(longest_step=2))
    assert positions(rows(run)[0]) == [2, 4, 5]


def test_a_picture_is_on_disk_only_while_it_may_be_seen(run, picture):
    folders, seen = set(), []

    def look(text, images):
        folders.update(Path(image).parent for image in images)
        there = sorted(str(path) for folder in folders for path in folder.iterdir())
        assert there == sorted(images)
        seen.append("".join("rgb"[np.argmax(Image.open(path).getpixel((0, 0)))] for path in images))
        return "fine"

    red, green, blue = picture("r"), picture("g", "lime"), picture("b", "blue")
    questions = [
        tossup("t1", red, None, "Then.", green),
        tossup("t2", "None."),
        bonus("b", "A", "B", "C", pictures=[green, None, blue], leadin_picture=red),
    ]
    assert play(Recorder(look), questions, run).failures == {}
    assert seen == ["r", "r", "rg", "", "rg", "r", "rb"]


def test_neither_a_pictures_name_nor_its_metadata_is_passed_on(run, picture):
    system = Recorder(lambda text, images: str((text, images, Path(images[0]).read_bytes())))
    play(system, [tossup("Secret", picture("Secret"))], run)
    [[everything]] = results(run)
    assert "IDAT" in everything
    assert "Secret" not in everything


def test_missing_and_broken_pictures_are_reported_once_and_the_text_plays(run, tmp_path):
    (tmp_path / "broken.png").write_text("not a picture")
    questions = [
        tossup(f"t{n}", tmp_path / f"gone{n}.png", tmp_path / "broken.png", "A. B.")
        for n in range(5)
    ]
    for _ in questions:
        summary = play(Recorder(lambda text, images: str(images)), questions, run, stop_after=1)
    missing, broken = summary.warnings
    assert missing.endswith("gone2.png and 2 more")
    assert "broken.png: is not a picture" in broken
    assert results(run) == [["[]", "[]"]] * 5


@pytest.mark.parametrize(
    ("reply", "recorded"),
    [
        ("Paris", {"guess": "Paris", "buzz": False}),
        ({"answer": 1984, "commit": "Commit"}, {"guess": "1984", "buzz": True}),
        ({"answer": None, "commit": "do not commit"}, {"guess": "", "buzz": False}),
        ({"answer": "x", "confidence": 85}, {"guess": "x", "buzz": False}),
        ({"answer": "x", "confidence": float("nan")}, {"guess": "x", "buzz": False}),
        (
            {"answer": "x", "confidence": np.float32(0.5), "buzz": np.True_},
            {"guess": "x", "confidence": 0.5, "buzz": True},
        ),
        ("x" * 5_000, {"guess": "x" * 2_000 + "…", "buzz": False}),
        *(
            (nonsense, {"guess": "", "failure": "nonsense", "buzz": False})
            for nonsense in [
                None,
                {"answer": ["a", "b"], "commit": True},
                {"answer": "x", "commit": "maybe"},
                {"answer": "x", "commit": True, "buzz": False},
            ]
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_reply_is_recorded_as(run, reply, recorded):
    play(Recorder(lambda *_: reply), tossups("Go."), run)
    assert rows(run)[0]["run_outputs"] == [recorded | {"run_idx": 1, "token_position": 1}]


def test_a_run_scores_whatever_text_the_system_gave(run, jsonl):
    packet = [{"qid": f"t{n}", "question": text, "answer": "Paris"} for n, text in enumerate("ABC")]
    replies = {"A": "Paris", "B": "half \ud83d\u2028\x00"}
    questions = read_questions(jsonl("q.jsonl", packet))
    play(Recorder(lambda text, _: {"answer": replies[text], "commit": True}), questions, run)
    assert results(run)[2] == ["<error>"]
    assert score(questions, read_runs(questions, run)).to_json()["systems"][0]["points"] == 12


def test_an_object_without_the_two_methods_is_refused(run):
    with pytest.raises(TypeError, match="open_system"):
        play("entry.zip", tossups("Go."), run)


def test_the_manuals_python_system_plays(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "reference" / "entries.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert float(capsys.readouterr().out) > 10


def test_a_call_tells_the_lead_ins_picture_from_the_parts(picture, tmp_path):
    spool, system = Spool(Rules()), ObjectSystem(Recorder(), tmp_path)
    own = (picture("part", "blue"), None, None)
    spool.add([bonus("b", "A", "B", pictures=own, leadin_picture=picture("leadin"))])
    reveal = Reveal("bonus", next(spool.read("bonus", 0)), system, pytest.fail)
    first, second = reveal.through(0), reveal.through(1)
    spool.close()
    assert first.leadin_pictures == first.steps[0].pictures[:1] == second.steps[0].pictures
    assert len(first.steps[0].pictures) == 2
