import json

import pytest

from podium.listeners.agent import AgentSettings
from podium.listeners.agent.agent import Agent
from podium.listeners.agent.factory import open_reasoner
from podium.listeners.answering import run
from podium.listeners.errors import UnavailableError
from tests.judge.servers import fails, faulty, says, serving
from tests.listeners.agent.builders import CLIP, Told, said, sound, sounds

CHOICES = ["Milk", "Eggs"]
PLAN = says('{"tools": ["sounds", "no such tool"]}')
MILK = says(json.dumps({"reason": "Cows give milk.", "answer": "2", "confidence": 90}))


def ask(url):
    tools = [sounds(sound(cow=0.8, dog=0.1)), Told("tempo", "Tempo.", [said("It is fast.")])]
    reasoner = open_reasoner(AgentSettings(url=url, model="served", retries=0))
    return run.ask(Agent(tools, reasoner), CLIP, "What does it give us?", CHOICES)


@pytest.fixture
def server():
    with faulty() as running:
        yield running


def test_the_model_picks_the_tools_and_weighs_their_evidence(server):
    server.script += [PLAN, MILK]
    reply = ask(server.url)
    assert (reply.answer, [call["tool"] for call in reply.log["calls"]]) == ("Milk", ["sounds"])
    assert "Cows give milk." in reply.thinking
    (shown,) = json.loads(server.requests[1]["messages"][1]["content"])["evidence"]
    assert shown["or else"] == {"The sound is made by a dog.": 0.1}


def test_a_server_without_structured_output_is_asked_plainly(server):
    fenced = says('<think>{hm}</think>```json\n{"answer": 2}\n```')
    server.script += [fails(400), PLAN, fails(400), fenced]
    assert ask(server.url).answer == "Milk"


@pytest.mark.parametrize("nonsense", [None, "Milk, I think", '{"answer": 7, "tools": 3}', "{]}"])
def test_nonsense_gives_an_admitted_guess(server, nonsense):
    server.script += [says(nonsense)] * 2
    reply = ask(server.url)
    assert reply.answer in CHOICES
    assert "named none of the choices" in reply.thinking
    assert reply.thinking.endswith("is a guess.")


def test_a_server_that_is_down_stops_the_run(server):
    server.script.append(fails(503))
    with pytest.raises(UnavailableError):
        ask(server.url)


def test_a_real_server_keeps_to_the_forms(program, tmp_path):
    from tests.judge.test_real_server import write_gguf

    weights = tmp_path / "model.gguf"
    command = [program("llama-server"), "--model", weights, "--threads", "1", "--ctx-size", "2048"]
    write_gguf(weights)
    with serving(command, tmp_path / "server.log") as url:
        reply = ask(url)
    weights.unlink()
    assert reply.log["calls"]
    assert reply.log["chances"][reply.answer] > 0.5
    assert "the language model infers" in reply.thinking
