import socket
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from podium import InputError, models
from tests.judge.servers import Drips, Reply, fails, faulty, says

pytest.importorskip("openai")

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def server():
    with faulty() as running:
        yield running


def connect(url, timeout=30):
    return models.Endpoint(url, "large", key_variable="TEST_KEY", timeout=timeout, retries=0)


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
        (Reply({"error": {"code": "content_filter"}}, 400), models.ContentFilterError, "400"),
        (fails(400, "litellm.ContentPolicyViolationError"), models.ContentFilterError, "400"),
        (Reply({"error": {"code": "content_filter"}}, 500), models.OutageError, "500"),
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


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("0.5", 0.5), ("nan", None), ("", None)])
def test_an_error_has_the_status_and_the_wait_that_the_server_gave(server, header, seconds):
    server.script = [fails(429, Retry_After=header)]
    with pytest.raises(models.OutageError) as raised:
        connect(server.url).request(HELLO)
    assert (raised.value.status, raised.value.retry_after) == (429, seconds)


def test_a_server_that_is_not_listening_is_an_outage():
    with socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))
        with pytest.raises(models.OutageError, match="cannot be reached"):
            connect(f"http://127.0.0.1:{idle.getsockname()[1]}/v1").chat(HELLO)


@pytest.mark.parametrize(
    "start",
    [
        b"HTTP/1.1 200 OK\r\nX-Waiting: ",
        b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n",
        b"HTTP/1.1 200 OK\r\n\r\n{}",
        b"HTTP/1.1 429 Too Many Requests\r\n\r\n",
    ],
)
def test_a_server_that_drips_bytes_is_cut_off_at_the_deadline(server, start):
    server.script = [Drips(start)]
    with pytest.raises(models.OutageError, match=r"no reply in 0\.3 s"):
        connect(server.url, timeout=0.3).request(HELLO)


def test_one_calls_deadline_leaves_the_other_threads_calls_alone(server):
    server.script = [Drips(b"HTTP/1.1 200 OK\r\n\r\n")]
    endpoint = connect(server.url, timeout=2)
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(endpoint.request, HELLO) for _ in range(12)]
    assert [type(call.exception()) for call in calls if call.exception()] == [models.OutageError]
    assert endpoint.usage.calls == 11


def test_nothing_in_the_environment_is_sent(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/ambient")
    custom = "X-Team: ambient\nAuthorization: Bearer ambient\nUser-Agent: ambient"
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", custom)
    connect(server.url).chat(HELLO)
    assert server.keys == ["Bearer none"]
    assert "ambient" not in str(server.headers)


def test_calls_are_counted_even_where_their_tokens_are_not(server):
    server.script = [says("A", "length"), Reply({"choices": [{"message": {"refusal": "No."}}]})]
    endpoint = connect(server.url)
    assert endpoint.chat(HELLO) == models.Completion("A", cut_off=True)
    assert endpoint.chat(HELLO) == models.Completion("No.", cut_off=False, declined=True)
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
