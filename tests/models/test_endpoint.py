import socket
import traceback

import pytest

from podium import InputError, models
from tests.judge.servers import Reply, fails, faulty, says

pytest.importorskip("openai")

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def server():
    with faulty() as running:
        yield running


def connect(url):
    return models.Endpoint(url, "large", key_variable="TEST_KEY", timeout=30, retries=0)


def test_parameters_go_out_as_given_and_the_whole_reply_comes_back(server):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    asked = {
        "messages": [{"role": "user", "content": [picture]}],
        "response_format": models.json_format("reply", {"answer": {"type": "string"}}),
        "logprobs": True,
    }
    body = {"choices": [{"message": {"content": "A"}, "logprobs": {"content": [{"logprob": -1}]}}]}
    server.script = [Reply(body)]
    assert connect(server.url).request(**asked) == body
    assert server.requests == [asked | {"model": "large"}]


@pytest.mark.parametrize(
    ("reply", "failure", "cause"),
    [
        (fails(429, "slow down"), models.OutageError, "429: slow down"),
        (Reply({"detail": "loading"}, 503), models.OutageError, "503: loading"),
        (Reply("", 502), models.OutageError, "502: no reason given"),
        (fails(400, "too long"), models.RefusalError, "400: too long"),
        (fails(413), models.RefusalError, "413"),
        (Reply({"error": {"param": "response_format"}}, 400), models.SchemaRefusalError, "400"),
        (fails(401), models.EndpointError, "check TEST_KEY"),
        (fails(404, "no such model"), models.EndpointError, "404: no such model"),
        (Reply("<html>"), models.BadReplyError, "not a chat completion"),
        (Reply({"choices": [{"message": None}]}), models.BadReplyError, "not a chat completion"),
        (says(["text"]), models.BadReplyError, "not text"),
    ],
)
def test_an_outage_is_told_from_a_refusal_and_from_a_wrong_setting(server, reply, failure, cause):
    server.script = [reply]
    with pytest.raises(models.EndpointError, match=cause) as raised:
        connect(server.url).chat(HELLO)
    assert raised.type is failure


def test_a_server_that_is_not_listening_is_an_outage():
    with socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))
        with pytest.raises(models.OutageError, match="cannot be reached"):
            connect(f"http://127.0.0.1:{idle.getsockname()[1]}/v1").chat(HELLO)


def test_calls_are_counted_even_where_their_tokens_are_not(server):
    server.script = [says("A", "length"), Reply({"choices": [{"message": {"refusal": "No."}}]})]
    endpoint = connect(server.url)
    assert endpoint.chat(HELLO) == models.Completion("A", cut_off=True)
    assert endpoint.chat(HELLO) == models.Completion("No.", cut_off=False)
    assert endpoint.usage == models.Usage(calls=2, sent=100, received=7)


def test_no_part_of_a_traceback_shows_the_key(server, monkeypatch):
    monkeypatch.setenv("TEST_KEY", " sesame\n")
    server.script = [fails(401, "sesame is no key")]
    with pytest.raises(models.EndpointError, match=r"\[key\] is no key") as raised:
        connect(server.url).chat(HELLO)
    assert server.keys == ["Bearer sesame"]
    assert "sesame" not in "".join(traceback.format_exception(raised.value))


def test_a_key_that_was_copied_badly_is_refused(server, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "“sesame”")
    with pytest.raises(InputError, match="TEST_KEY holds a character"):
        connect(server.url)
