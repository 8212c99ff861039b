"""A workflow never pays for its server's faults, nor for that server's dialect."""

import shutil
import socket
import time

import pytest
from PIL import Image

from podium.arena import HostError, Limits, ServedModel, inspect_artifact, open_system
from podium.arena.trial import try_system
from tests.arena.builders import manifest, results, tossup, tossups
from tests.arena.workflows.builders import answers, step, workflow, write
from tests.judge.servers import Drips, Reply, fails, says

HELLO = says("Hello.")
"""After a refusal, a plain call checks that the server takes any."""


def test_outages_are_waited_out_and_use_none_of_the_entrys_time(played, server, run):
    outages = [
        fails(429, Retry_After="1"),
        fails(503),
        fails(500),
        Reply("<html>Back soon</html>"),
        says("", "error"),
        Drips(b"HTTP/1.0 200 OK\r\n\r\n"),
    ]
    played(workflow(), answers())  # The client's modules are imported at its first call.
    shutil.rmtree(run)
    began = time.monotonic()
    played(
        workflow(), answers(), *outages, answers(), answers(),
        questions=tossups("One.", "Two.", "Three."),
        limits=Limits(call_seconds=0.5, run_seconds=1.5), reply_seconds=1,
    )  # fmt: skip
    assert time.monotonic() - began > 2
    assert results(run) == [["Paris"]] * 3


def test_a_long_outage_stops_the_run_which_resumes_with_nothing_lost(played, server, run):
    questions = tossups("One.", "Two.")
    with pytest.raises(HostError, match=r"'Lab/small' has not worked for 0\.2 s.* 500"):
        played(workflow(), answers(), *[fails(500)] * 99, questions=questions, outage_seconds=0.2)
    server.script.clear()
    played(workflow(), answers("Rome"), questions=questions)
    assert results(run) == [["Paris"], ["Rome"]]


@pytest.mark.parametrize("status", [400, 401, 403, 404])
def test_a_wrong_key_or_model_is_the_hosts_and_the_error_hides_the_server(
    played, server, run, monkeypatch, status
):
    monkeypatch.setenv("LAB_KEY", "key-12345")
    refusal = fails(status, f"key-12345 is not known at {server.url}, port of 127.0.0.1")
    with pytest.raises(HostError) as stopped:
        played(workflow(), refusal, refusal, key_env="LAB_KEY")
    assert server.keys[0] == "Bearer key-12345"
    kept = str(stopped.value) + "".join(file.read_text() for file in run.iterdir())
    assert "is not known at" in kept
    assert "key-12345" not in kept
    assert "127.0.0.1" not in kept
    assert manifest(run)["failures"] == {}


def test_a_server_that_has_never_answered_may_get_a_shorter_wait(played):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        with pytest.raises(HostError, match=r"has not worked for 0\.1 s.* cannot be reached"):
            played(workflow(), url=url, first_contact_seconds=0.1)


def test_a_request_that_a_working_server_refuses_is_the_entrys(played, run):
    crash = fails(500, "Failed to parse")
    too_long = [fails(400, "the prompt exceeds the context"), HELLO]
    crashes = [each for n in (0, 0, 1, 2, 3, 5) for each in [crash, *[HELLO] * n]]
    played(workflow(), *too_long, *crashes, answers(), questions=tossups("A.", "B.", "C."))
    assert results(run) == [["<error>"], ["<error>"], ["Paris"]]


def test_a_server_that_fails_every_other_call_is_still_the_one_at_fault(played, run):
    played(workflow(), fails(500), fails(500), *[fails(500), answers()] * 20)
    assert results(run) == [["Paris"]]


def test_a_reasoning_model_is_asked_in_the_way_that_it_accepts(played, server, run):
    thinking = says("", "length")
    thinking.body["usage"]["completion_tokens_details"] = {"reasoning_tokens": 2_048}
    replies = [
        fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        fails(400, "'temperature' does not support 0.1 with this model."),
        HELLO,
        thinking,
        answers(),
        answers(),
    ]
    summary = played(workflow(), *replies, questions=tossups("One.", "Two."))
    assert results(run) == [["Paris"]] * 2
    assert [each["max_completion_tokens"] for each in server.requests[3:]] == [2048, 16048, 16048]
    assert not {"temperature", "max_tokens"} & set(server.requests[-1])
    assert summary.warnings == (
        "the served model 'Lab/small' refuses temperature, so step 'A' goes without",
    )


def test_the_hosts_limit_on_tokens_gives_way_to_a_small_context(played, server, run):
    played(workflow(), fails(400, "You requested 2148 tokens (2048 in the completion)"), answers())
    assert [request["max_tokens"] for request in server.requests] == [2048, 1024]
    assert results(run) == [["Paris"]]


@pytest.mark.parametrize("told", [True, False])
def test_a_schema_goes_in_the_prompt_for_a_server_that_takes_none(played, server, run, told):
    refusal = [] if told else [fails(400, "response_format is unavailable"), HELLO]
    played(workflow(), *refusal, answers(), json_schema=not told)
    assert "response_format" not in server.requests[-1]
    assert '"confidence": {"type": "number"}' in server.requests[-1]["messages"][0]["content"]
    assert results(run) == [["Paris"]]


@pytest.mark.parametrize("status", [400, 403])
def test_a_refusal_of_log_probabilities_is_a_clear_error(played, status):
    with pytest.raises(HostError, match="gives no log probabilities"):
        played(workflow(buzzer={"prob_threshold": 0.5}), *[fails(status, "no logprobs"), HELLO] * 2)


@pytest.mark.parametrize("refusal", [fails(400, "At most 1 image"), fails(413, "Too large")])
def test_a_refusal_of_the_questions_own_pictures_is_the_hosts(played, tmp_path, refusal):
    Image.new("RGB", (8, 8)).save(tmp_path / "clue.png")
    questions = [tossup("t", tmp_path / "clue.png", "Go.")]
    with pytest.raises(HostError, match="should take pictures"):
        played(workflow(step(inputs=["question_images"])), refusal, HELLO, questions=questions)


def test_a_passing_404_from_a_proxy_costs_nothing(played, run):
    played(workflow(), fails(404), HELLO, answers())
    assert results(run) == [["Paris"]]


def test_a_text_only_model_plays_without_pictures_unless_it_should_take_them(
    played, server, tmp_path
):
    Image.new("RGB", (8, 8)).save(tmp_path / "clue.png")
    seeing = workflow(step(inputs=["question_text", "question_images"]))
    questions = [tossup("t", tmp_path / "clue.png", "Go.")]
    refusal = fails(500, "image input is not supported - hint: provide the mmproj")
    with pytest.raises(HostError, match="should take pictures"):
        played(seeing, refusal, questions=questions, pictures=True)
    summary = played(seeing, refusal, answers(), questions=questions)
    assert isinstance(server.requests[-1]["messages"][1]["content"], str)
    assert "refuses pictures" in summary.warnings[0]


@pytest.mark.parametrize("hangs", [False, True])
def test_a_trial_waits_for_a_server_only_as_long_as_its_budget(server, tmp_path, hangs):
    server.script += [server.hang if hangs else fails(503, Retry_After="600")] * 9
    served = {"Lab/small": ServedModel(url=server.url, size=1)}
    artifact = inspect_artifact(write(tmp_path / "entry.json", workflow()), served_models=served)
    with open_system(artifact) as system, pytest.raises(HostError, match="was stopped"):
        try_system(system, budget=0.5)
