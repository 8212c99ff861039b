import pytest

from podium.arena import HostError, Limits, inspect_artifact, open_system, play
from podium.arena.systems.lines import LinesSystem
from podium.arena.trial import try_system
from tests.arena.builders import bonus, tossups, write_entry

NO_TOSSUPS = "assert request['type'] == 'bonus', 'no tossups'"


@pytest.fixture
def tried(bwrap, tmp_path):
    def trial(body="pass", patience=30, budget=None, **entry):
        artifact = inspect_artifact(write_entry(tmp_path / "entry", body, **entry))
        with open_system(artifact, limits=Limits(call_seconds=300)) as system:
            return try_system(system, patience=patience, budget=budget)

    return trial


def test_an_entry_that_does_not_start_is_told_why_after_one_try(tried):
    trial = tried(setup="print('loading')\nimport numpy")
    assert "(start)" in trial.failure
    assert (trial.log.count("loading"), "No module named 'numpy'" in trial.log) == (1, True)


@pytest.mark.parametrize("entry", [{"body": "time.sleep(999)"}, {"setup": "time.sleep(999)"}])
def test_a_sleeper_does_not_get_its_whole_time(tried, entry):
    assert "sat idle for 0.5 s" in tried(patience=0.5, **entry).failure


def test_a_misspelt_answer_is_shown_beside_the_right_key(tried):
    trial = tried("return {'anwser': 'Io'}", patience=1.5)
    assert 'the key "answer"' in trial.failure
    assert trial.log == '{"anwser": "Io"}'


@pytest.mark.parametrize("reply", ['{"anwser": "Io"}', '{"Guess": "Io"}', "{'answer': 'Io'}"])
def test_a_faulty_reply_is_not_waited_on(tried, reply):
    assert "sat idle for 0.6 s" in tried(f"print({reply!r}); time.sleep(999)", patience=6).failure


def test_a_log_in_json_is_no_faulty_reply(tried):
    assert tried("print(json.dumps({'step': 1})); time.sleep(1.5)", patience=6).failure is None


@pytest.mark.parametrize("entry", [{"body": "while True: pass"}, {"setup": "while True: pass"}])
def test_an_entry_still_at_work_when_the_budget_ends_gets_no_verdict(tried, entry):
    with pytest.raises(HostError, match="stopped"):
        tried(budget=0.5, **entry)


def test_an_entry_that_is_busy_loading_outlasts_the_patience(tried):
    assert tried(setup="while time.process_time() < 2: pass", patience=1).failure is None


def test_one_failed_call_is_not_a_failed_trial(tried):
    assert tried("assert request['id'] > 1").failure is None


@pytest.mark.parametrize("kind", ["tossup", "bonus"])
def test_each_task_is_tried(tried, kind):
    trial = tried(f"assert request['type'] != {kind!r}, 'not written yet'")
    assert f"no answer to a {kind} (crash)" in trial.failure
    assert "tasks = [" in trial.failure
    assert "not written yet" in trial.log


def test_an_entry_may_say_that_it_plays_one_task(tried, tmp_path, run):
    assert tried(NO_TOSSUPS, settings='tasks = ["bonus"]').failure is None
    with open_system(inspect_artifact(tmp_path / "entry")) as system:
        summary = play(system, [*tossups("A."), bonus("b", "B")], run)
    assert (summary.complete, summary.played, summary.answers, summary.failures) == (True, 1, 1, {})
    assert summary.warnings == ("the system does not play tossups, so they are left out",)


def test_a_fault_of_the_host_is_no_verdict(tried, monkeypatch):
    def refuse(system, call, seconds):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(LinesSystem, "ask", refuse)
    with pytest.raises(HostError, match="No space left"):
        tried()
