import pytest

from podium.arena import inspect_artifact, open_system, play
from podium.arena.runs.folder import MAX_LOG_BYTES
from tests.arena.builders import manifest, results, rows, tossups, write_entry


def test_a_hang_costs_one_point_and_the_system_starts_again_with_empty_scratch(arena, run):
    body = """
    if text == "Hang.":
        open("/tmp/note", "w").close()
        time.sleep(60)
    return {"answer": str(os.listdir("/tmp"))}
    """
    summary = arena(body, "One.", "Hang. Two.", "Three.", call_seconds=1)
    assert results(run) == [["[]"], ["<timeout>", "[]"], ["[]"]]
    assert (summary.failures, summary.restarts) == ({"timeout": 1}, 1)


def test_the_first_call_also_gets_the_time_to_start(arena, run):
    arena("pass", setup="time.sleep(1)", call_seconds=0.5)
    assert results(run) == [["fine"]]


def test_a_crash_costs_one_point_and_is_explained(arena, run):
    summary = arena("assert text != 'Crash.', 'out of ideas'", "One.", "Crash. Two.", "Three.")
    assert results(run) == [["fine"], ["<crash>", "fine"], ["fine"]]
    assert rows(run)[1]["run_outputs"][0] == {
        "guess": "",
        "failure": "crash",
        "buzz": False,
        "run_idx": 1,
        "token_position": 1,
    }
    assert summary.first_failures["crash"].endswith("status 1: AssertionError: out of ideas")
    assert "Traceback" in (run / "system.log").read_text()


def test_restarts_run_out(arena, run):
    summary = arena("assert text != 'No.'", "Yes.", "No.", "No.", "Yes.", "No.", "Yes.", restarts=2)
    assert [point for [point] in results(run)] == [
        *("fine", "<crash>", "<crash>", "fine", "<crash>", "<not_asked>")
    ]
    assert summary.complete
    assert (summary.restarts, summary.gave_up) == (2, "it used up its 2 restarts")


def test_the_time_for_a_run_runs_out(arena, run):
    summary = arena("time.sleep(60)", "One.", "Two.", run_seconds=2)
    assert results(run)[1] == ["<not_asked>"]
    assert summary.gave_up == "it used up the run's 2 s"


def test_a_system_that_cannot_start_is_soon_given_up(arena, run):
    summary = arena("pass", "A. B. C. D.", setup="import numpy")
    assert results(run) == [["<start>"] * 3 + ["<not_asked>"]]
    assert not summary.answered
    assert "No module named 'numpy'" in summary.first_failures["start"]


def test_a_missing_command_is_the_entrys_fault(bwrap, tmp_path, run):
    write_entry(tmp_path / "entry")
    (tmp_path / "entry/podium.toml").write_text('name = "x"\ncommand = ["node", "main.js"]')
    with open_system(inspect_artifact(tmp_path / "entry")) as system:
        assert "cannot run 'node'" in play(system, tossups("Go."), run).first_failures["start"]


def test_a_script_runs_by_its_first_line_without_env_or_an_executable_bit(bwrap, tmp_path, run):
    main = write_entry(tmp_path / "entry") / "main.py"
    main.write_text("#!/usr/bin/env python3" + main.read_text())
    (tmp_path / "entry/podium.toml").write_text('name = "x"\ncommand = ["./main.py"]')
    with open_system(inspect_artifact(tmp_path / "entry")) as system:
        assert play(system, tossups("Go."), run).answered


def test_any_other_line_is_a_log(arena, run):
    body = r"""
    print("loading...")
    print('{"level": "info"}', '[1, "answer"]', '{"answer": "cut', sep="\n")
    print("[" * 5000 + '"answer"')
    print(json.dumps({"id": request["id"] - 1, "answer": "stale"}))
    print("x" * 3_000_000)
    sys.stdout.buffer.write(b"\xff\xfe\n")
    print("to stderr", file=sys.stderr)
    """
    arena(body, "One. Two.")
    assert results(run) == [["fine", "fine"]]


def test_a_second_reply_is_not_taken_for_the_next_calls(arena, run):
    body = r"""
    os.write(1, json.dumps({"answer": text}).encode() + b'\n{"answer": "again"}\n')
    return "a log"
    """
    arena(body, "One.", "Two.")
    assert results(run) == [["One."], ["Two."]]


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.parametrize("end", [r"\n", ""])
def test_a_flood_is_cut_off(arena, run, stream, end):
    body = f"""
    if text == "Flood.":
        for _ in range(2_000):
            print("x" * 100_000, end="{end}", file=sys.{stream})
    """
    arena(body, "One.", "Flood.", "Two.")
    assert results(run) == [["fine"], ["<output>"], ["fine"]]
    assert (run / "system.log").stat().st_size < 200_000


def test_the_log_of_a_whole_run_is_bounded(arena, run):
    arena("print('x' * 60_000)", "Go. " * 40)
    assert MAX_LOG_BYTES <= (run / "system.log").stat().st_size < MAX_LOG_BYTES + 100


def test_a_request_larger_than_the_pipe_arrives_whole(arena, run):
    arena("return {'answer': len(text)}", "x" * 300_000)
    assert results(run) == [["300000"]]


def test_a_system_that_never_reads_cannot_block_the_arena(arena, run):
    arena("pass", "x" * 300_000, setup="time.sleep(60)", call_seconds=0.2, start_seconds=0.2)
    assert results(run) == [["<start>"]]


def test_claims_of_correctness_and_position_are_never_recorded(arena, run):
    arena("return {'answer': 'x', 'correct': 1, 'token_position': 1, 'failure': 'no'}", "A b c.")
    assert rows(run) == [
        {"qid": "t1", "run_outputs": [dict(guess="x", buzz=False, run_idx=1, token_position=3)]}  # noqa: C408
    ]


def test_without_a_sandbox_the_run_says_so(tmp_path, run):
    entry = write_entry(tmp_path / "entry", "assert text != 'No.'", setup="import pydantic")
    with open_system(inspect_artifact(entry), sandbox=False) as system:
        play(system, tossups("Yes.", "No.", "Yes."), run)
    assert results(run) == [["fine"], ["<crash>"], ["fine"]]
    assert manifest(run)["sandbox"] is False
    assert "memory" not in manifest(run)["hosts"][0]["means"]
