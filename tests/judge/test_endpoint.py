import threading
import time
from dataclasses import replace
from itertools import count

import pytest

from podium.audio import Case, JudgeError, Prediction, Submission, assess, score
from podium.audio.judging import Declined, ask
from podium.judge import JudgeSettings, open_judge
from podium.judge.endpoint import _key_variable
from tests.audio.builders import benchmark, entry, item
from tests.judge.servers import MET, VERDICTS, Drips, Reply, fails, faulty, says

pytest.importorskip("openai")

CASE = Case(item=item(), chain="It barks.")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("PODIUM_JUDGE_KEY", raising=False)
    with faulty() as running:
        yield running


@pytest.fixture
def connect(server, tmp_path):
    def opened(**changes):
        settings = {"kind": "endpoint", "url": server.url, "model": "large"} | changes
        return open_judge(JudgeSettings(**settings), cache=tmp_path)

    return opened


@pytest.fixture
def waits(monkeypatch):
    """The pauses that the client asks for, without taking them."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def test_each_run_is_a_call_and_a_resubmission_pays_only_for_changed_chains(server, connect):
    server.script = [
        says(VERDICTS.replace("true", "false")),
        says(VERDICTS.replace("false", "true")),
    ]
    judge = connect(concurrency=1)
    (card,) = score(benchmark(3), [entry("team", "A", "B", None)], judge=judge).submissions
    assert list(map(float, card.items[0].scores)) == [0.2, 1, 0.8, 0.8, 0.8]
    assert len(server.requests) == 10
    assert server.requests[0]["response_format"]["json_schema"]["strict"]
    assess(benchmark(3), [entry("again", "A", "changed", None)], connect())
    assert len(server.requests) == 15


def test_as_many_calls_are_in_hand_as_are_allowed_and_no_more(server, connect):
    three, entered, ended, in_hand = threading.Barrier(3, timeout=30), count(1), [], []

    def together():
        in_hand.append(next(entered) - len(ended))
        three.wait()
        ended.append(True)
        return says(VERDICTS)

    server.script = [together] * 15
    assess(benchmark(3), [entry("team", "A", "B", "C")], connect(concurrency=3, retries=0))
    assert max(in_hand) == 3


@pytest.mark.parametrize(
    "fault",
    [
        fails(429),
        fails(500),
        says(""),
        says(None),
        says(VERDICTS[:40], "length"),
        says(VERDICTS, "length"),
        says("I cannot help with that."),
        Reply({"choices": []}),
        Reply("<html>A proxy's page</html>"),
    ],
)
def test_a_fault_is_retried_and_is_never_a_score(server, connect, waits, fault):
    server.script = [fault, fault]
    assert list(ask(connect(), CASE, 3)) == MET
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "declines",
    [
        says(None, "content_filter"),
        says(VERDICTS[:40], "content_filter"),
        Reply({"choices": [{"finish_reason": "content_filter"}]}),
        Reply({"choices": [{"finish_reason": "content_filter"}]}, 400),
        Reply({"choices": [{"finish_reason": "stop", "message": {"refusal": "I cannot."}}]}),
        Reply({"error": {"code": "content_filter", "message": "Filtered."}}, 400),
        fails(400, "Content Exists Risk"),
        Reply({"error": {"message": "Flagged.", "metadata": {"flagged_input": "A"}}}, 403),
    ],
)
def test_a_declined_chain_meets_no_criterion_and_is_not_sent_again(server, connect, declines):
    server.script = [declines] * 5
    for _ in range(2):
        results = score(benchmark(2), [entry("team", "A", "B")], judge=connect(concurrency=1))
        (card,) = results.submissions
        assert [float(result.reasoning) for result in card.items] == [0.2, 0.8]
        assert card.declined == ("q0",)
        assert len(server.requests) == 10


def test_a_refusal_in_words_declines_a_chain_only_if_the_model_marks_another(server, connect):
    refuses, judge = says("I’m sorry, but I can’t assist with that request."), connect().judge
    server.script = [refuses, says(VERDICTS), refuses]
    assert isinstance(ask(judge, CASE, 1), Declined)
    assert [CASE.chain in str(sent) for sent in server.requests] == [True, False, True]
    server.script = [refuses, says(VERDICTS), says(VERDICTS)]
    assert list(ask(judge, CASE, 1)) == MET
    server.script = [refuses] * 6
    with pytest.raises(JudgeError, match="failed 3 times"):
        ask(judge, CASE, 3)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [("It is a dog", "It is a dog"), ("A", "A (Dog)"), ("Dog. " + "It barks. " * 100, "Dog")],
    ids=["words", "a letter", "a second chain"],
)
def test_the_judge_reads_the_entrants_answer_after_the_chain(server, connect, answer, shown):
    assess(benchmark(1), [Submission("team", {"q0": Prediction(answer, "A bark.")})], connect())
    assert f'"A bark.\\nThe answer is {shown}"\n' in server.requests[0]["messages"][-1]["content"]


def test_the_first_releases_judge_can_be_kept(server, connect):
    first = connect(reads_answer=False)
    assess(benchmark(1), [entry("team", "A bark.")], first)
    assert '"A bark."\n' in server.requests[0]["messages"][-1]["content"]
    assert first.info.prompt_version == "1" != connect().info.prompt_version


def test_a_fenced_reply_is_read_at_once(server, connect):
    server.script = [says(f"Here you are:\n```json\n{VERDICTS}\n```")]
    assert list(ask(connect(), CASE, 1)) == MET


def test_a_time_out_is_retried_and_then_named(server, connect, waits):
    server.script = [server.hang, Drips(b"HTTP/1.1 200 OK\r\n\r\n")]
    with pytest.raises(JudgeError, match=r"no reply in 0\.3 s"):
        ask(connect(timeout=0.3, retries=1), CASE, 3)
    assert len(waits) == 1


def test_the_wait_is_as_long_as_the_server_asks(server, connect, waits):
    server.script = [fails(429, Retry_After="37")]
    assert list(ask(connect(), CASE, 1)) == MET
    assert sum(waits) == pytest.approx(37, abs=1)


def test_a_server_that_asks_for_an_hour_is_left_alone(server, connect, waits):
    server.script = [fails(429, "Quota spent.", Retry_After="3600")]
    with pytest.raises(JudgeError, match="429: Quota spent"):
        ask(connect(), CASE, 3)
    assert len(server.requests) == 1


def test_a_lasting_fault_stops_the_calls_and_a_second_try_resumes(server, connect):
    work = benchmark(10), [entry("team", *"ABCDEFGHIJ")]
    server.script = [says(VERDICTS)] * 6 + [fails(500)] * 50
    with pytest.raises(JudgeError, match="answered 500"):
        score(*work, judge=connect(concurrency=2, retries=0))
    assert len(server.requests) <= 8
    server.script, server.requests = [], []
    assert float(score(*work, judge=connect()).submissions[0].totals.reasoning) == 0.8
    assert len(server.requests) == 44


def test_a_server_without_structured_output_is_asked_in_words(server, connect):
    server.script = [fails(400, "Unknown parameter: response_format")]
    judge = connect()
    assert list(ask(judge, CASE, 1)) == list(ask(judge, replace(CASE, run=1), 1)) == MET
    assert ["response_format" in sent for sent in server.requests] == [True, False, False]


def test_the_key_is_sent_and_never_shown(server, connect, monkeypatch):
    monkeypatch.setenv("PODIUM_JUDGE_KEY", "made-up-key\n")
    server.script = [fails(401, "made-up-key is no key")]
    with pytest.raises(JudgeError, match="check PODIUM_JUDGE_KEY") as failure:
        ask(connect(), CASE, 3)
    assert server.keys == ["Bearer made-up-key"]
    assert "made-up-key" not in str(failure.value)


def test_a_key_for_openai_goes_to_no_other_host(server, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    ask(connect(), CASE, 1)
    assert server.keys == ["Bearer none"]


@pytest.mark.parametrize(
    ("url", "own", "variable"),
    [
        ("https://api.openai.com/v1", "", "OPENAI_API_KEY"),
        ("https://api.openai.com/v1", "made-up-key", "PODIUM_JUDGE_KEY"),
        ("http://api.openai.com/v1", "", "PODIUM_JUDGE_KEY"),
    ],
)
def test_openai_gets_its_own_key_where_the_judge_has_none(monkeypatch, url, own, variable):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    monkeypatch.setenv("PODIUM_JUDGE_KEY", own)
    assert _key_variable(url) == variable


def test_an_empty_chain_costs_no_call(server, connect):
    assert list(ask(connect(), replace(CASE, chain=" \n"), 1)) == [0] * 5
    assert server.requests == []


def test_whatever_can_change_a_verdict_makes_another_judge(server, connect):
    others = {"model": "small"}, {"url": f"{server.url}/b"}, {"revision": "2"}, {"temperature": 1}
    assert len({connect(**change).info for change in ({}, *others)}) == 5
    assert connect(concurrency=1, timeout=9, retries=0).info == connect().info
    assert "127.0.0.1" not in str(connect().info)
