"""A program that calls served models, in the real sandbox."""

import json
import time

import pytest

from podium.arena import HostError, Limits, ServedModel, inspect_artifact, open_system, play
from podium.arena.trial import try_system
from tests.arena.builders import manifest, package, results, tossups, write_entry
from tests.judge.servers import Drips, fails, says

KEY = "key-of-the-organiser"
DECLARED = 'served_models = ["Lab/small"]\n'
CALLER = """
import json, os, urllib.error, urllib.request
def post(route="/chat/completions", key=None, timeout=60, text="Hi", **more):
    body = {"model": "Lab/small", "messages": [{"role": "user", "content": text}], **more}
    headers = {"Authorization": "Bearer " + (key or os.environ["OPENAI_API_KEY"])}
    url = os.environ["OPENAI_BASE_URL"] + route
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    try:
        return urllib.request.urlopen(request, timeout=timeout)
    except urllib.error.HTTPError as refusal:
        return refusal
def chat(**more):
    return json.load(post(**more))["choices"][0]["message"]["content"]
"""


@pytest.fixture
def played(bwrap, server, tmp_path, run, monkeypatch):
    """Play an entry, or the body of one, that has `post` and `chat`."""
    monkeypatch.setenv("LAB_KEY", KEY)

    def play_entry(entry, *replies, points=1, limits=None, sandbox=True, **settings):
        server.script += replies
        if isinstance(entry, str):
            entry = write_entry(tmp_path / "entry", entry, setup=CALLER, settings=DECLARED)
        model = ServedModel(url=server.url, model="actual", size=9, key_env="LAB_KEY", **settings)
        artifact = inspect_artifact(entry, served_models={"Lab/small": model, "Lab/other": model})
        with open_system(artifact, limits=limits or Limits(), sandbox=sandbox) as system:
            play(system, tossups(*["Go."] * points), run)
        return [guess for [guess] in results(run)]

    return play_entry


def test_the_stock_client_works_as_it_is(played, server, run):
    body = """
        import openai
        create = openai.OpenAI().chat.completions.create
        asked = {"model": "lab/small", "messages": [{"role": "user", "content": text}]}
        whole = create(**asked, temperature=0, max_tokens=10**6, n=3).choices[0].message.content
        streamed = [each.choices[0].delta.content for each in create(**asked, stream=True)]
        return {"answer": " ".join([whole, *streamed, os.environ["LAB_KEY"] or "no key"])}
    """
    assert played(body, says("Paris"), says("Rome"), sandbox=False) == ["Paris Rome no key"]
    messages = [{"role": "user", "content": "Go."}]
    sent = {"model": "actual", "messages": messages, "max_tokens": 2048}
    assert server.requests == [sent | {"temperature": 0}, sent]
    assert server.keys == [f"Bearer {KEY}"] * 2
    assert manifest(run)["tokens"] == {"Lab/small": {"calls": 2, "sent": 200, "received": 14}}
    assert "does not pass on 'n'" in (run / "system.log").read_text()


def test_a_server_in_the_sandbox_has_a_gateway_too(played, tmp_path):
    entry = package(tmp_path / "server", "http")
    (entry / "brain.py").write_text(CALLER + "def tossup(*_): return {'answer': chat()}")
    with (entry / "podium.toml").open("a") as settings:
        settings.write(DECLARED)
    assert played(entry, says("Paris")) == ["Paris"]


def test_the_key_and_the_address_stay_out_of_the_sandbox_and_the_run(played, server, run):
    body = """
        for reply in post(), post():
            print(reply.headers, reply.read(), os.environ)
    """
    good = says("Paris")._replace(headers=(("X-Echo", KEY),))
    good.body["served_by"] = f"{server.url} {KEY}"
    played(body, good, fails(400, f"too long for {server.url} with {KEY}"))
    kept = "".join(file.read_text() for file in run.iterdir())
    assert "too long for [server] with [key]" in kept
    assert KEY not in kept
    assert f":{server.server_port}" not in kept


def test_the_gateway_is_the_only_way_out_and_takes_only_chat(played, server):
    body = f"""
        import socket
        refusals = [
            post("/embeddings"), post(model="Lab/other"), post(model="actual"), post(key="guess"),
            post(text=[{{"type": "image_url", "image_url": {{"url": "{server.url}"}}}}]),
            post(text="x" * 20_000_000),
        ]
        direct = socket.socket().connect_ex(("127.0.0.1", {server.server_port}))
        return {{"answer": json.dumps([each.status for each in refusals] + [direct != 0])}}
    """
    assert json.loads(*played(body)) == [404, 404, 404, 401, 400, 413, True]
    assert server.requests == []


def test_an_entry_that_declares_no_model_has_no_gateway(played, tmp_path):
    body = 'return {"answer": str([name for name in os.environ if "OPENAI" in name])}'
    assert played(write_entry(tmp_path / "plain", body)) == ["[]"]


@pytest.mark.parametrize("cap", [{"calls_per_point": 2}, {"tokens_per_point": 200}])
def test_calls_and_tokens_are_capped_for_each_point(played, server, cap):
    body = 'return {"answer": str([post().status for _ in range(3)])}'
    assert played(body, points=2, **cap) == ["[200, 200, 429]"] * 2
    assert len(server.requests) == 4


def test_an_outage_uses_none_of_a_calls_time(played):
    outage = [fails(429, Retry_After="1"), Drips(b"HTTP/1.0 200 OK\r\n\r\n")]
    replies = says("Paris"), *outage, says("Rome")
    limits = Limits(call_seconds=1.5)
    guesses = played(
        'return {"answer": chat()}', *replies, points=2, limits=limits, reply_seconds=1
    )
    assert guesses == ["Paris", "Rome"]


@pytest.mark.parametrize("giving_up", ["raise", 'return {"answer": "a wild guess"}'])
def test_a_program_that_gives_up_during_an_outage_is_asked_again(played, server, giving_up):
    def slowly_fails():
        time.sleep(1.5)
        return fails(503)

    body = f"""
        try:
            return {{"answer": chat(timeout=1)}}
        except TimeoutError:
            {giving_up}
    """
    assert played(body, slowly_fails, says("Too late"), says("Paris")) == ["Paris"]


@pytest.mark.parametrize("reply", [fails(503), fails(401)], ids=["down", "wrong key"])
def test_a_server_at_fault_stops_the_run_whatever_the_program_says(played, server, reply):
    body = 'return {"answer": str(post().status)}'
    with pytest.raises(HostError, match="the served model 'Lab/small'"):
        played(body, *[reply] * 99, outage_seconds=0.1)
    server.script.clear()
    assert played(body) == ["200"]


def test_a_trial_does_not_outlast_its_budget_while_the_server_hangs(bwrap, server, tmp_path):
    server.script.append(server.hang)
    entry = write_entry(tmp_path / "entry", "chat()", setup=CALLER, settings=DECLARED)
    served = {"Lab/small": ServedModel(url=server.url, size=9)}
    artifact = inspect_artifact(entry, served_models=served)
    with open_system(artifact) as system, pytest.raises(HostError, match="was stopped"):
        try_system(system, budget=2)
