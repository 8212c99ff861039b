import json
import shutil
from dataclasses import replace

import pytest

from podium import InputError
from podium.arena import Limits, inspect_artifact, open_system, play
from podium.quizbowl import Rules, read_questions, read_runs
from podium.quizbowl.questions import Answer
from tests.arena.builders import Recorder, bonus, manifest, results, rows, tossups, write_entry

QUESTIONS = [*tossups("A. B. C.", "D. E. F."), bonus("b1", "G", "H")]


def echo(text, images):
    return {"answer": text, "commit": text == "D."}


def test_batches_on_other_machines_give_the_run_of_one_sitting(tmp_path, run):
    whole, parts, steps = Recorder(echo), Recorder(echo), []
    play(whole, QUESTIONS, run)
    folder = tmp_path / "0"
    for played in (1, 2, 3, 3):
        summary = play(parts, QUESTIONS, folder, stop_after=1, progress=lambda *n: steps.append(n))
        assert (summary.played, summary.complete) == (played, played == 3)
        assert manifest(folder)["complete"] == summary.complete
        folder = shutil.copytree(folder, tmp_path / f"{folder.name}+")
    assert parts.shown == whole.shown
    assert (rows(folder), rows(folder, "bonus")) == (rows(run), rows(run, "bonus"))
    assert summary.answers == len(whole.shown)
    assert [played for played, _ in steps] == [0, 1, 1, 2, 2, 3, 3]


def test_restarts_and_time_are_counted_across_resumes(bwrap, tmp_path, run):
    entry = inspect_artifact(write_entry(tmp_path / "entry", "time.sleep(0.1); sys.exit(1)"))
    spent = []
    for _ in range(3):
        with open_system(entry, limits=Limits(restarts=1)) as system:
            spent.append(play(system, tossups("A.", "B.", "C."), run, stop_after=1).seconds)
    assert results(run) == [["<crash>"], ["<crash>"], ["<not_asked>"]]
    assert spent[0] < spent[1] == spent[2]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"questions": QUESTIONS[:2]}, "other questions"),
        ({"questions": [*tossups("A. B. X.", "D. E. F."), QUESTIONS[2]]}, "other questions"),
        ({"every_point": True}, "every_point = false, not true"),
        ({"rules": Rules(longest_step=3)}, "longest_step = 7, not 3"),
        ({"system": type("Other", (Recorder,), {})()}, "another system"),
    ],
)
def test_a_run_is_not_resumed_with_something_else(run, change, named):
    play(Recorder(), QUESTIONS, run, stop_after=1)
    before = {path: path.read_bytes() for path in run.iterdir()}
    with pytest.raises(InputError, match=named):
        play(**{"system": Recorder(), "questions": QUESTIONS, "out": run} | change)
    assert {path: path.read_bytes() for path in run.iterdir()} == before


def test_an_artifact_resumes_as_a_zip_but_not_once_edited_or_under_other_limits(
    bwrap, tmp_path, run
):
    def resume(path, **limits):
        with open_system(inspect_artifact(path), limits=Limits(**limits)) as system:
            return play(system, QUESTIONS, run, stop_after=1)

    entry = write_entry(tmp_path / "entry", "1")
    resume(entry)
    assert resume(shutil.make_archive(entry, "zip", entry)).played == 2
    with pytest.raises(InputError, match="cpus = 2, not 1"):
        resume(entry, cpus=1)
    with pytest.raises(InputError, match="another system, or other contents"):
        resume(write_entry(entry, "2"))


def test_a_corrected_answer_does_not_stop_a_resume(run):
    play(Recorder(), QUESTIONS, run, stop_after=1)
    corrected = [replace(QUESTIONS[0], answer=Answer("Other")), *QUESTIONS[1:]]
    assert play(Recorder(), corrected, run).complete


def test_somebody_elses_run_is_not_overwritten(run, jsonl):
    jsonl("run/tossup.jsonl", [{"qid": "t1", "run_outputs": []}])
    with pytest.raises(InputError, match=r"holds a tossup\.jsonl but no manifest"):
        play(Recorder(), QUESTIONS, run)


def test_two_runs_cannot_write_one_folder(run):
    with pytest.raises(InputError, match="being written by another run"):
        play(Recorder(), QUESTIONS, run, progress=lambda *_: play(Recorder(), QUESTIONS, run))


def test_an_unfinished_run_can_be_scored(run, jsonl):
    packet = [{"qid": f"t{n}", "question": "Who?", "answer": "x"} for n in range(3)]
    questions = read_questions(jsonl("q.jsonl", packet))
    play(Recorder(), questions, run, stop_after=2)
    [read] = read_runs(questions, run)
    assert list(read.tossups) == ["t0", "t1"]


def test_a_resumed_run_keeps_its_limits_and_size_when_the_defaults_have_changed(
    bwrap, tmp_path, run
):
    entry = inspect_artifact(write_entry(tmp_path / "entry", "time.sleep(text == 'B.')"))
    with open_system(entry) as system:
        play(system, tossups("A.", "B."), run, stop_after=1)
    then = manifest(run) | {"size_bytes": 2_010_000_000}
    then["limits"]["call_seconds"], then["system"]["own_bytes"] = 0.1, 7
    then["limits"]["start_seconds"] = 0.8
    (run / "manifest.json").write_text(json.dumps(then))
    with open_system(entry) as system:
        play(system, tossups("A.", "B."), run)
    assert results(run)[1] in (["<timeout>"], ["<start>"])
    assert [manifest(run)[key] for key in ("limits", "size_bytes")] == [then["limits"], 2.01e9]


@pytest.mark.parametrize("stop_after", [None, 1])
@pytest.mark.parametrize(
    ("broken", "body"),
    [("import missing", "pass"), ("", "sys.exit(1)"), ("", "return {'answer': []}")],
)
def test_a_run_with_no_answer_gives_way_to_the_mended_entry(
    bwrap, tmp_path, run, broken, body, stop_after
):
    with open_system(inspect_artifact(write_entry(tmp_path / "e", body, setup=broken))) as system:
        assert not play(system, QUESTIONS, run, stop_after=stop_after).answered
    with open_system(inspect_artifact(write_entry(tmp_path / "e"))) as system:
        assert play(system, QUESTIONS, run).failures == {}
    assert results(run) == [["fine"] * 3] * 2


@pytest.mark.parametrize("stop_after", [None, 1])
def test_an_entry_that_never_started_plays_once_what_it_needs_is_there(tmp_path, run, stop_after):
    needed = tmp_path / "weights"
    entry = inspect_artifact(write_entry(tmp_path / "e", setup=f"open({str(needed)!r})"))
    with open_system(entry, sandbox=False) as system:
        assert not play(system, tossups(*"ABCD"), run, stop_after=stop_after).answered
        needed.touch()
        assert play(system, tossups(*"ABCD"), run).failures == {}


def test_rows_whose_journal_is_gone_are_not_taken_for_a_run_with_no_answer(run):
    play(Recorder(), QUESTIONS, run)
    (run / "calls.jsonl").unlink()
    (run / "manifest.json").write_text(json.dumps(manifest(run) | {"answers": 0}))
    with pytest.raises(InputError, match="other questions"):
        play(Recorder(), QUESTIONS[:1], run)
    assert len(rows(run)) == 2
