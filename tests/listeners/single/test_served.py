import base64
import io

import numpy as np
import pytest
import soundfile

from podium.listeners.answering import run
from podium.listeners.clips import RATE, Clip
from podium.listeners.errors import ItemError, UnavailableError
from podium.listeners.single import SingleSettings, open_single
from tests.judge.servers import Reply, fails, faulty, says
from tests.listeners.recordings import tone

CLIP = Clip(tone()[None])


@pytest.fixture
def server():
    with faulty() as running:
        yield running


def ask(server, *script, clip=CLIP, question="Who?", choices=("A dog", "A cat"), **settings):
    server.script += script
    settings = SingleSettings(**{"url": server.url, "model": "ears", "retries": 0, **settings})
    return run.ask(open_single(settings), clip, question, choices)


def test_one_request_carries_all_of_a_long_clip(server):
    samples = np.concatenate([tone(60), tone(1, 900)])
    reply = ask(server, says("<think>Barks.</think><answer>dog</answer>"), clip=Clip(samples[None]))
    assert (reply.thinking, reply.answer, reply.log["parts"]) == ("Barks.", "dog", 3)
    [request] = server.requests
    *audio, text = request["messages"][0]["content"]
    files = [io.BytesIO(base64.b64decode(part["input_audio"]["data"])) for part in audio]
    parts, rates = zip(*map(soundfile.read, files), strict=True)
    assert np.allclose(np.concatenate(parts), samples, atol=1e-4)
    assert (set(rates), max(map(len, parts)) <= 30 * RATE) == ({RATE}, True)
    assert "Who?\n\nChoices:\n(A) A dog\n(B) A cat" in text["text"]


def test_braces_stay_text_and_letters_are_those_that_the_scorer_reads(server):
    prompt = "{x} {question}|{choices}"
    ask(server, question="{choices} \\1", choices=["a", "", "{question}"], prompt=prompt)
    [*_, text] = server.requests[0]["messages"][0]["content"]
    assert text["text"] == "{x} {choices} \\1|(A) a\n(C) {question}"


@pytest.mark.parametrize("text", [" I like trains.\n", ""])
def test_an_unparsable_reply_is_recorded_as_it_is(server, text):
    reply = ask(server, says(text or None))
    assert (reply.thinking, reply.answer, reply.log["split"]) == (text, text, False)
    assert len(server.requests) == 1


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_thinking_that_the_server_took_out_is_the_chain(server, field):
    reply = ask(server, Reply({"choices": [{"message": {"content": "(A)", field: "Barks."}}]}))
    assert (reply.thinking, reply.answer) == ("Barks.", "(A)")


@pytest.mark.parametrize(
    ("reply", "failure", "cause"),
    [
        (fails(400, "too long"), ItemError, "400: too long"),
        (fails(404, "no such model"), UnavailableError, "404: no such model"),
        (fails(503), UnavailableError, "503"),
        (fails(401, "bad key sesame"), UnavailableError, r"PODIUM_ENDPOINT_KEY.*bad key \[key\]"),
        (Reply("<html>"), UnavailableError, "not a chat completion"),
        (Reply({"choices": []}), UnavailableError, "not a chat completion"),
        (says("<answer>A", finish="content_filter"), ItemError, "content filter"),
        (says(["text"]), UnavailableError, "not text"),
    ],
)
def test_a_failure_is_never_an_answer(server, monkeypatch, reply, failure, cause):
    monkeypatch.setenv("PODIUM_ENDPOINT_KEY", "sesame")
    with pytest.raises(failure, match=cause):
        ask(server, reply)
    assert server.keys == ["Bearer sesame"]


def test_a_busy_server_is_tried_again_and_a_silent_one_is_given_up(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-only")
    assert ask(server, fails(429, retry_after_ms="1"), says("A"), retries=1).answer == "A"
    assert server.keys == ["Bearer none"] * 2
    with pytest.raises(UnavailableError, match=r"no reply in 0\.1 s"):
        ask(server, server.hang, timeout=0.1)


def test_a_reasoning_model_is_sent_only_the_parameters_that_it_takes(server):
    server.script += [
        fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        fails(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        *[says("A")] * 2,
    ]
    model = open_single(SingleSettings(url=server.url, model="ears", max_tokens=99))
    assert [model.answer(CLIP, "Who?", ["A", "B"]).answer for _ in range(2)] == ["A", "A"]
    first, _, *taken = server.requests
    assert (first["temperature"], first["max_tokens"]) == (0, 99)
    assert [set(sent) for sent in taken] == [{"model", "messages", "max_completion_tokens"}] * 2
