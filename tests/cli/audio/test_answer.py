"""The run loop, with a scripted endpoint or contestant so that each fault can be injected."""

import json
import subprocess
import sys
import threading

import pytest

from podium.listeners import settings as listener_settings
from podium.listeners.evidence import Reply
from tests.judge.servers import fails, faulty, says
from tests.listeners.recordings import tone, wav

DOG, CAT = (says(f"<think>I hear it.</think><answer>{name}</answer>") for name in ("Dog", "Cat"))


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def answers(path):
    return {row["id"]: row["answer_prediction"] for row in rows(path)}


def item(name, **changes):
    fields = {"audio_path": f"./audio/{name}.wav", "question": "Who?", "choices": ["Cat", "Dog"]}
    return {"id": name, **fields, **changes}


@pytest.fixture
def server():
    with faulty() as running:
        yield running


@pytest.fixture
def benchmark(jsonl, tmp_path):
    for name in "cab":
        wav(tmp_path / "audio" / f"{name}.wav", tone(0.3))
    return jsonl("questions.jsonl", map(item, "cab"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "mine.jsonl"


@pytest.fixture
def log(tmp_path):
    return tmp_path / "mine.jsonl.log"


@pytest.fixture
def command(server, benchmark, out, tmp_path):
    settings = tmp_path / "settings.toml"
    settings.write_text(f'[single]\nurl = "{server.url}"\nmodel = "ears"\nretries = 0')
    return ["audio", "answer", benchmark, "--out", out, "--track", "single", "--settings", settings]


@pytest.fixture
def run(podium, server, command):
    def start(*script, flags=()):
        server.script[:], server.requests[:] = script, []
        return podium(*command, "--json", *flags)

    return start


class Scripted:
    """Stands in for the agent, and keeps what it was given."""

    def __init__(self):
        self.given = []

    def open(self, settings):
        self.settings = settings
        return self

    def answer(self, clip, question, choices):
        self.given.append((clip.seconds, question, tuple(choices)))
        if question == "Crash?":
            raise ZeroDivisionError("a tool broke")
        if question == "Limp?":
            return Reply("Hm.", "Cat", {"calls": [{"tool": "mine", "evidence": [], "error": "oh"}]})
        found = {"statement": "A \x1b[2Jbark.", "start": 0, "end": 0.3, "confidence": 0.9}
        return Reply("It barks.", "Dog", {"calls": [{"tool": "sounds", "evidence": [found]}]})


@pytest.fixture
def agent(monkeypatch):
    scripted = Scripted()
    monkeypatch.setattr(listener_settings, "open_contestant", scripted.open)
    return scripted


def test_questions_without_answers_give_a_valid_submission(
    run, podium, benchmark, out, log, server
):
    outcome = run(DOG, CAT, DOG)
    assert (outcome.json["answered"], outcome.json["log"]) == (3, str(log))
    assert "Answering: 3 of 3" in outcome.err
    assert rows(out)[0] == {
        "id": "c",
        "thinking_prediction": "I hear it.",
        "answer_prediction": "Dog",
    }
    assert podium("audio", "validate", benchmark, out, "--json").json["answered"] == 3
    header, *attempts = rows(log)
    assert (header["format"], header["track"], header["settings"]["model"]) == (1, "single", "ears")
    assert [(row["id"], row["audio_seconds"]) for row in attempts] == [(n, 0.3) for n in "cab"]
    assert str(server.server_port) not in json.dumps(header)


def test_a_contestant_gets_only_audio_question_and_choices(agent, podium, benchmark, jsonl, out):
    jsonl(benchmark.name, [item("a", answer="Dog", category="Animal", thinking="A dog.")])
    assert podium("audio", "answer", benchmark, "--out", out, "--model", "big").status == 0
    assert (agent.given, agent.settings.model) == ([(0.3, "Who?", ("Cat", "Dog"))], "big")
    assert rows(out.with_suffix(".jsonl.log"))[1]["calls"][0]["tool"] == "sounds"


def test_a_limit_takes_the_first_items_and_a_later_start_adds_the_rest(run, out, server):
    run(DOG, DOG, flags=["--limit", 2])
    assert list(answers(out)) == ["c", "a"]
    assert run(CAT).json["kept"] == 2
    assert answers(out) == {"c": "Dog", "a": "Dog", "b": "Cat"}
    assert (run().json["kept"], server.requests) == (3, [])


def test_a_killed_run_resumes_and_holds_off_a_second_until_then(command, run, server, out):
    waiting = threading.Event()
    server.script += [DOG, lambda: waiting.set() or server.hang()]
    with subprocess.Popen([sys.executable, "-m", "podium", *command]) as first:
        try:
            assert waiting.wait(120)
            second = run()
        finally:
            first.kill()
    assert (second.status, "being written by another run" in second.err) == (2, True)
    assert run(CAT, CAT).json["kept"] == 1
    assert answers(out) == {"c": "Dog", "a": "Cat", "b": "Cat"}


@pytest.mark.parametrize(("lost", "lost_of_log"), [(1, 0), (20, 0), (999, 0), (999, 20)])
def test_a_torn_last_line_is_mended(run, out, log, lost, lost_of_log):
    run(DOG, DOG, DOG)
    *whole, last = out.read_text().splitlines(keepends=True)
    out.write_text("".join(whole) + last[:-lost])
    log.write_bytes(log.read_bytes()[: -lost_of_log or None])
    assert run(CAT).json["kept"] == 2 + (lost == 1)
    assert out.read_text().count("\n") == 3
    assert answers(out) == {"c": "Dog", "a": "Dog", "b": "Dog" if lost == 1 else "Cat"}
    assert rows(log)[-1]["id"] == "b"


def test_an_endpoint_that_is_down_stops_the_run_and_is_no_answer(run, out, server):
    stopped = run(DOG, fails(503, "loading"))
    assert (stopped.status, stopped.out, answers(out)) == (1, "", {"c": "Dog"})
    assert "503: loading" in stopped.err
    with faulty() as moved:
        moved.script += [CAT, CAT]
        assert run(flags=["--endpoint", moved.url]).json["answered"] == 2


def test_a_run_that_cannot_start_leaves_no_files(run, out, log):
    assert (run(fails(404)).status, out.exists(), log.exists()) == (1, False, False)


def test_an_endpoint_that_refuses_every_item_stops_the_run(run, jsonl, benchmark, out):
    jsonl(benchmark.name, [item(str(n), audio_path="audio/a.wav") for n in range(7)])
    stopped = run(*[fails(400, "no audio input")] * 7)
    assert (stopped.status, len(rows(out))) == (1, 5)
    assert "5 items in a row failed" in stopped.err
    assert run(DOG, CAT, *[fails(400)] * 5).json["failed"] == 5
    assert answers(out) == {**dict.fromkeys("01234", ""), "5": "Dog", "6": "Cat"}


def test_a_missing_or_broken_clip_costs_its_item_until_it_is_mended(run, podium, benchmark, out):
    clips = benchmark.parent / "audio"
    (clips / "c.wav").unlink()
    (clips / "a.wav").write_text("not sound")
    outcome = run(DOG)
    assert (outcome.json["unreadable"], answers(out)) == (2, {"c": "", "a": "", "b": "Dog"})
    assert f"warning: item 'c' is lost: {clips / 'c.wav'}: cannot be read" in outcome.err
    assert podium("audio", "validate", benchmark, out).status == 0
    wav(clips / "c.wav", tone(0.3))
    (clips / "b.wav").unlink()
    assert run(CAT).json["answered"] == 1
    assert (len(rows(out)), answers(out)) == (3, {"c": "Cat", "a": "", "b": "Dog"})


def test_a_clip_that_has_changed_is_heard_again(run, benchmark, out):
    run(DOG, DOG, DOG)
    wav(benchmark.parent / "audio" / "a.wav", tone(0.5))
    assert run(CAT).json["kept"] == 2
    assert answers(out) == {"c": "Dog", "a": "Cat", "b": "Dog"}


def test_the_agent_admits_a_guess_where_it_has_nothing(agent, podium, jsonl, benchmark, out):
    lost = [
        item("x", choices=["", "Owl"]),
        item("y", audio_path=None),
        item("c", question="Crash?"),
    ]
    jsonl(benchmark.name, [*lost, item("a", audio_path="audio\\a.wav")])
    outcome = podium("audio", "answer", benchmark, "--out", out)
    assert outcome.out.startswith("Answered 1, lost 3")
    assert "ZeroDivisionError: a tool broke" in outcome.err
    assert answers(out) == {"x": "Owl", "y": "Cat", "c": "Cat", "a": "Dog"}
    assert ["guess" in row["thinking_prediction"] for row in rows(out)] == [True] * 3 + [False]


def test_a_tool_that_fails_is_reported(agent, podium, jsonl, benchmark, out):
    jsonl(benchmark.name, [item("a", question="Limp?")])
    answered = podium("audio", "answer", benchmark, "--out", out)
    assert "warning: the tool mine failed on 'a': oh" in answered.err
    asked = podium("audio", "ask", benchmark.parent / "audio/a.wav", "Limp?", "Cat")
    assert asked.out.startswith("mine\n  failed: oh")


def test_the_clips_may_be_in_another_folder(run, benchmark, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "audio").rename(tmp_path / "elsewhere" / "audio")
    assert "no clip could be read" in run().err
    assert run(DOG, DOG, DOG, flags=["--audio", tmp_path / "elsewhere"]).json["answered"] == 3


def test_a_chain_at_the_limit_is_cut_and_the_log_keeps_it(run, podium, benchmark, out, log):
    long = f"<think>{'🐕' * 10_000}</think><answer>Dog</answer>"
    outcome = run(says(long), says("half an emoji \ud83d", "length"), DOG)
    assert "10,000 characters; cut to 9,999" in outcome.err
    assert "'a' was stopped by the limit on tokens" in outcome.err
    assert (rows(out)[0]["thinking_prediction"], answers(out)["c"]) == ("🐕" * 9_999, "Dog")
    assert rows(log)[1]["reply"] == long
    assert podium("audio", "validate", benchmark, out).status == 0


@pytest.mark.parametrize(
    ("flags", "asked", "cause"),
    [
        (["--model", "other"], "cab", "was begun with `model` 'ears', not 'other'"),
        (["--track", "agent"], "cab", "was begun with `track` 'single', not 'agent'"),
        ([], "ab", "holds answers to other questions: 'c'"),
        ([], [item("c", choices=["Dog", "Cat"])], "holds answers to other questions: 'c'"),
    ],
)
def test_two_runs_are_never_mixed(run, jsonl, benchmark, out, log, flags, asked, cause):
    run(DOG, flags=["--limit", 1])
    before = out.read_bytes(), log.read_bytes()
    jsonl(benchmark.name, map(item, asked) if isinstance(asked, str) else asked)
    refused = run(flags=flags)
    assert (refused.status, cause in refused.err) == (2, True)
    assert (out.read_bytes(), log.read_bytes()) == before


def test_settings_that_lost_every_item_may_be_corrected(run, out):
    assert run(*[fails(400)] * 3).json["failed"] == 3
    assert run(DOG, flags=["--model", "other", "--limit", 1]).json["answered"] == 1
    assert answers(out) == {"c": "Dog"}


def test_deleting_the_submission_starts_again(run, out, log):
    run(DOG, DOG, DOG)
    out.unlink()
    assert run(CAT, flags=["--model", "other", "--limit", 1]).json["answered"] == 1
    assert (answers(out), len(rows(log))) == ({"c": "Cat"}, 2)


@pytest.mark.parametrize("name", ["mine.jsonl", "mine.jsonl.log"])
def test_a_file_that_is_not_ours_is_left_alone(run, tmp_path, name):
    (tmp_path / name).write_text("my thesis")
    assert run().status == 2
    assert (tmp_path / name).read_text() == "my thesis"


def test_a_submission_that_has_been_written_over_is_left_alone(run, out):
    run(DOG, DOG, DOG)
    out.write_text("my thesis")
    assert (run().status, out.read_text()) == (2, "my thesis")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("questions.jsonl", "one of this command's files"),
        ("audio/a.wav", "exists, and has no a.wav.log"),
        ("audio", "is a folder"),
        ("absent/mine.jsonl", "folder does not exist"),
        ("mine.zip", "cannot be an archive"),
    ],
)
def test_a_bad_destination_is_refused_before_any_work(run, server, tmp_path, name, cause):
    refused = run(flags=["--out", tmp_path / name])
    assert (refused.status, cause in refused.err, server.requests) == (2, True, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model = 'a'", "`model` is not a known setting"),
        ("single = 3", "`single`: should be a valid dictionary"),
        ("[single]\nprompt = 'Hi'", "must hold both {question} and {choices}"),
        ("[single]\nurl = 'http://127.0.0.1/v1'", "needs its model's name"),
        ("[single]\nurl = 'http://me:sesame@127.0.0.1/v1'\nmodel = 'a'", "must have no password"),
    ],
)
def test_bad_settings_are_named(run, tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    refused = run()
    assert (refused.status, cause in refused.err, "sesame" in refused.err) == (2, True, False)


def test_ask_shows_the_evidence_as_plain_text(agent, podium, tmp_path):
    asked = ["audio", "ask", wav(tmp_path / "a.wav", tone()), "Who?", "Cat", "Dog"]
    assert podium(*asked).out.splitlines() == [
        "sounds",
        "    0.0–  0.3 s   90%  A \\x1b[2Jbark.",
        "",
        "It barks.",
        "",
        "Answer: Dog",
    ]
    shown = podium(*asked, "--json").json
    assert (shown["answer"], shown["calls"][0]["evidence"][0]["end"]) == ("Dog", 0.3)


def test_ask_tells_bad_input_from_a_failure(agent, podium, tmp_path):
    assert podium("audio", "ask", tmp_path / "a.wav", "Who?", "Cat").status == 2
    clip = wav(tmp_path / "a.wav", tone())
    assert podium("audio", "ask", clip, "Who?", " ").status == 2
    assert podium("audio", "ask", clip, "Crash?", "Cat").status == 1
