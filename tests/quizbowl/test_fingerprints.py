"""Scoring runs that are not alike: played on other questions, or outside the sandbox."""

import json
import shutil

import pytest
from PIL import Image

from podium import InputError, arena, quizbowl
from podium.quizbowl.fingerprints import fingerprint
from tests.arena.builders import Recorder, bonus, tossup, write_entry

TOKENS = [
    {"content": "Who?", "position": 0, "type": "text"},
    {"content": "", "position": 1, "type": "image", "hash_key": "h", "mm_index": 0},
]
PICTURED = {"qid": "p", "question": "", "answer": "x", "tokens": TOKENS, "image_paths": ["p.png"]}
PLAIN = {"qid": "t", "question": "Name this moon.", "answer": "Io"}
PARTS = [{"number": 1, "question": "It has lakes.", "answer": "Titan"}]
BONUS = {"qid": "b", "leadin": "Moons.", "parts": PARTS}


@pytest.fixture
def scored_on(jsonl, tmp_path):
    """Play the three questions, and give a function that reads that run beside other rows."""
    Image.new("RGB", (4, 4), "red").save(tmp_path / "p.png")
    played = quizbowl.read_questions(jsonl("q.jsonl", [PICTURED, PLAIN, BONUS]))
    arena.play(Recorder(), played, tmp_path / "run")

    def read(*rows):
        questions = quizbowl.read_questions(jsonl("other.jsonl", rows))
        return quizbowl.read_runs(questions, tmp_path / "run")[0]

    return read


@pytest.mark.parametrize(
    "changed",
    [
        PLAIN | {"question": "Name this planet."},
        PLAIN | {"question": "Who?"},
        PLAIN | {"run_indices": [0, 2]},
        BONUS | {"leadin": "Planets."},
        BONUS | {"parts": [PARTS[0] | {"question": "It has rings."}]},
    ],
)
def test_a_shared_question_that_differs_is_refused(scored_on, changed):
    with pytest.raises(InputError, match=f"other questions: {changed['qid']} had") as refused:
        scored_on(PICTURED, changed)
    assert len(refused.value.problems) == 1


def test_a_dropped_or_added_question_and_a_corrected_answer_are_fine(scored_on):
    run = scored_on(PLAIN | {"answer": "Europa"}, PLAIN | {"qid": "new"}, BONUS)
    assert (list(run.tossups), list(run.bonuses)) == (["t"], ["b"])
    assert "checked" not in str(run.warnings)


def test_another_picture_is_refused_but_a_missing_one_is_not(scored_on, tmp_path):
    Image.new("RGB", (4, 4), "blue").save(tmp_path / "p.png")
    with pytest.raises(InputError, match="other questions: p had"):
        scored_on(PICTURED)
    (tmp_path / "p.png").unlink()
    assert scored_on(PICTURED, PLAIN, BONUS).warnings == ()


def test_a_run_that_went_without_a_picture_is_marked(scored_on, tmp_path):
    picture = (tmp_path / "p.png").rename(tmp_path / "away.png")
    shutil.rmtree(tmp_path / "run")
    arena.play(Recorder(), quizbowl.read_questions(tmp_path / "q.jsonl"), tmp_path / "run")
    picture.rename(tmp_path / "p.png")
    assert "without a picture that is here now: p" in scored_on(PICTURED).warnings[-1]


def write_round(path, *words):
    path.parent.mkdir(exist_ok=True)
    tossups = [{"question": f"Name {word}.", "answer": word} for word in words]
    bonuses = [{"leadin": word, "parts": ["Name it."], "answers": [word]} for word in words]
    path.write_text(json.dumps({"tossups": tossups, "bonuses": bonuses}))
    return path


@pytest.mark.parametrize("sample", [None, 1])
def test_a_run_follows_a_file_whose_ids_change_with_its_name_or_company(tmp_path, sample):
    played = write_round(tmp_path / "2022/1.json", "Io", "Titan")
    other = write_round(tmp_path / "2023/1.json", "Mars", "Venus")
    questions = quizbowl.read_questions(played)
    arena.play(Recorder(), questions, tmp_path / "run", sample=sample)
    [alone] = quizbowl.read_runs(questions, tmp_path / "run")
    renamed = shutil.copy(played, tmp_path / "final.json")
    for paths, name in (([other, played], "2022/1"), ([renamed], "final")):
        [run] = quizbowl.read_runs(quizbowl.read_questions(*paths), tmp_path / "run")
        assert run.tossups == {name + qid[1:]: each for qid, each in alone.tossups.items()}
        assert run.bonuses == {name + qid[1:]: each for qid, each in alone.bonuses.items()}
        assert run.sample == (sample and (tuple(run.tossups), tuple(run.bonuses)))
        assert run.warnings == alone.warnings
    with pytest.raises(InputError, match="played on other questions"):
        quizbowl.read_runs(quizbowl.read_questions(other), tmp_path / "run")


def test_a_question_that_two_files_share_goes_with_the_rest_of_its_file(tmp_path):
    both = [write_round(tmp_path / word / "1.json", word, "Io") for word in ("Mars", "Venus")]
    arena.play(Recorder(), quizbowl.read_questions(*both), tmp_path / "run")
    [run] = quizbowl.read_runs(quizbowl.read_questions(both[1]), tmp_path / "run")
    assert (list(run.tossups), list(run.bonuses)) == (["1-t-1", "1-t-2"], ["1-b-1", "1-b-2"])
    assert "Venus" not in run.warnings[0]


def test_a_run_is_not_given_to_one_of_two_copies_of_its_file(tmp_path):
    copies = [write_round(tmp_path / year / "1.json", "Io") for year in ("2022", "2023")]
    arena.play(Recorder(), quizbowl.read_questions(copies[0]), tmp_path / "run")
    with pytest.raises(InputError, match="no qid matches"):
        quizbowl.read_runs(quizbowl.read_questions(*copies), tmp_path / "run")


def test_the_hashes_that_runs_have_stored_stay_the_same():
    assert fingerprint(tossup("t", "Name it.", None)) == ("86c1a9c19f9384f4", [])
    assert fingerprint(bonus("b", "Name it.")) == ("45db95c575fbaeeb", ["", ""])


def test_a_program_outside_the_sandbox_is_marked_and_has_no_class(podium, jsonl, tmp_path):
    questions, runs = jsonl("q.jsonl", [PLAIN]), tmp_path / "runs"
    entry = write_entry(tmp_path / "entry", "return {'answer': 'Io', 'commit': True}")
    with arena.open_system(arena.inspect_artifact(entry), sandbox=False) as system:
        arena.play(system, quizbowl.read_questions(questions), runs / "loose")
    arena.play(Recorder(), quizbowl.read_questions(questions), runs / "object")
    score = ("quizbowl", "score", "--questions", questions, "--runs", runs)
    shown = podium(*score, "--size", "loose=1MB", "--html", tmp_path / "report.html")
    for text in (shown.out, (tmp_path / "report.html").read_text()):
        assert text.index("Heavyweight (any") < text.index("No class (played with --no-sandbox)")
    loose, other = json.loads(podium(*score, "--size", "loose=1MB", "--json").out)["systems"]
    assert (loose["unsandboxed"], other["unsandboxed"]) == (True, False)
    assert {*loose["adjusted"].values(), *loose["ranks"].values()} == {None}
    assert other["ranks"]["heavyweight"] == 1
