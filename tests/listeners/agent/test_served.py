import base64
import json
from functools import partialmethod

import numpy as np
import pytest

from podium.listeners.agent import AgentSettings
from podium.listeners.agent.agent import Agent, open_reasoner
from podium.listeners.agent.toolbox import toolbox
from podium.listeners.answering import run
from podium.listeners.clips import RATE, Clip
from podium.listeners.errors import ItemError, UnavailableError
from podium.listeners.tools.signals.melody import Melody
from podium.models import Endpoint
from tests.judge.servers import Reply, fails, faulty, says, serving
from tests.listeners.agent.builders import sound, sounds, transcript
from tests.listeners.recordings import tone

CLIP = Clip(np.concatenate([tone(1, 440), tone(1, 880)])[None])
CHOICES = ["Milk", "Eggs"]
MILK = {"reason": "Cows give milk.", "tools": ["sounds"], "answer": "Milk", "confidence": 90}
# SmolLM2 was not taught to call tools. So it is pushed towards the token that opens a call, which
# no JSON string may hold, and to stop after one. llama.cpp keeps it to the function's schema.
OPENS_A_CALL, ENDS_A_TURN = 31894, 2
TEMPLATE = r"""{% for m in messages %}<|im_start|>{{ m.role }}
{% if loop.first and tools %}{{ tools | tojson }}
{% endif %}{{ m.content or '' }}{% for c in m.tool_calls or [] -%}
\*{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}
{%- endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def calls(name, *each):
    functions = [{"name": name, "arguments": json.dumps(arguments)} for arguments in each]
    made = [{"id": f"call{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
    return Reply({"choices": [{"message": {"content": None, "tool_calls": made}}]})


LISTEN, ANSWER = calls("listen", {"tool": "sounds"}), calls("answer", MILK)


def ask(url, *more, choices=CHOICES):
    tools = [sounds(sound(cow=0.8, dog=0.1)), Melody(), *more]
    reasoner = open_reasoner(AgentSettings(url=url, model="served", retries=0))
    return run.ask(Agent(tools, reasoner), CLIP, "What does it give us?", choices)


def results(request):
    return [json.loads(m["content"]) for m in request["messages"] if m["role"] == "tool"]


@pytest.fixture
def server():
    with faulty() as running:
        yield running


def test_the_model_reads_what_a_tool_finds_and_answers(server):
    server.script += [LISTEN, ANSWER]
    reply = ask(server.url)
    assert (reply.answer, [call["tool"] for call in reply.log["calls"]]) == ("Milk", ["sounds"])
    assert "Cows give milk." in reply.thinking
    [[shown]] = results(server.requests[1])
    assert shown["or else"] == {"The sound is made by a dog.": 0.1}


def test_a_tool_is_called_again_on_parts_and_keeps_the_clips_times(server):
    halves = {"tool": "melody", "end": 1}, {"tool": "melody", "start": 1, "end": 99}
    server.script += [*(calls("listen", half) for half in halves), ANSWER]
    assert [call["part"] for call in ask(server.url).log["calls"]] == [(0, 1), (1, 2)]
    first, second = results(server.requests[2])
    assert ("440 Hz" in str(first), "880 Hz" in str(second)) == (True, True)
    assert min(found["seconds"][0] for found in second) >= 1


@pytest.mark.parametrize(
    "wrong", [{"tool": "sonar"}, {"tool": "melody", "start": 5}, {"start": "soon"}, []]
)
def test_a_wrong_call_is_explained_and_may_be_put_right(server, wrong):
    server.script += [calls("listen", wrong), LISTEN, ANSWER]
    assert ask(server.url).answer == "Milk"
    assert results(server.requests[1])[0]["error"]


def test_a_tool_that_is_called_as_a_function_may_be_put_right(server):
    server.script += [calls("sounds", {}), LISTEN, ANSWER]
    assert [call["tool"] for call in ask(server.url).log["calls"]] == ["sounds"]
    assert "`listen`" in results(server.requests[1])[0]["error"]


def test_a_model_that_never_stops_calling_is_made_to_answer(server):
    server.script += [LISTEN] * 5 + [ANSWER]
    assert ask(server.url).answer == "Milk"
    assert [tool["function"]["name"] for tool in server.requests[5]["tools"]] == ["answer"]


@pytest.mark.parametrize("given", [{"answer": "3"}, {"answer": 3, "confidence": None}])
def test_an_answer_that_is_a_number_is_that_number_and_no_place_in_the_list(server, given):
    server.script += [LISTEN, calls("answer", MILK | given)]
    assert ask(server.url, choices=["2", "3", "4", "5"]).answer == "3"


def test_the_model_is_told_of_findings_for_which_there_was_no_room(server):
    server.script += [calls("listen", {"tool": "transcript"}), ANSWER]
    ask(server.url, transcript(*["Moo. " * 20] * 50))
    *shown, rest = results(server.requests[1])[0]
    assert rest["left out"].startswith(f"{50 - len(shown)} findings")


def test_an_answer_that_cites_no_tool_is_a_guess(server):
    server.script += [LISTEN, calls("answer", MILK | {"tools": []})]
    assert ask(server.url).thinking.endswith("“Milk” is a guess.")


def test_a_server_without_tools_is_given_every_finding_at_once(server):
    server.script += [fails(400), says('<think>{hm}</think>```json\n{"answer": "milk."}\n```')]
    assert ask(server.url).answer == "Milk"
    assert "made by a cow" in server.requests[1]["messages"][1]["content"]


@pytest.mark.parametrize("nonsense", [None, "Milk, I think", '{"answer": 7, "tools": 3}', "{]}"])
def test_nonsense_gives_an_admitted_guess(server, nonsense):
    server.script += [says(nonsense)] * 2
    reply = ask(server.url)
    assert reply.answer in CHOICES
    assert "named none of the choices" in reply.thinking
    assert reply.thinking.endswith("is a guess.")


def test_a_reasoning_model_is_asked_without_what_it_refuses(server):
    server.script += [fails(400, "'temperature' is not supported"), LISTEN]
    server.script += [fails(400, "use 'max_completion_tokens'"), ANSWER]
    assert ask(server.url).answer == "Milk"
    assert not {"temperature", "max_tokens"} & set(server.requests[-1])


def test_a_filtered_reply_is_no_answer(server):
    server.script += [LISTEN, says(json.dumps(MILK), finish="content_filter")]
    with pytest.raises(ItemError, match="content filter"):
        ask(server.url)


def test_an_audio_model_is_asked_about_a_part_with_its_own_key(server, monkeypatch):
    monkeypatch.setenv("PODIUM_ENDPOINT_KEY", "sesame")
    asks = calls("listen", {"tool": "audio model", "start": 1.5, "question": "Which animal?"})
    server.script += [asks, ANSWER, asks]
    with faulty() as ears:
        ears.script += [says("A cow lows."), fails(503)]
        settings = AgentSettings(
            whisper="openai/whisper-tiny", audio_model="ears", audio_url=ears.url, retries=0
        )
        (tool,) = (tool for tool in toolbox(settings) if tool.name == "audio model")
        ask(server.url, tool)
        with pytest.raises(UnavailableError, match="the audio model"):
            ask(server.url, tool)
    audio, text = ears.requests[0]["messages"][0]["content"]
    assert len(base64.b64decode(audio["input_audio"]["data"])) == 44 + RATE
    assert (text["text"].endswith("Which animal?"), ears.keys[0]) == (True, "Bearer none")
    assert results(server.requests[1])[0][0]["heard"] == "A cow lows."


@pytest.mark.parametrize("half", [{"audio_model": "ears"}, {"audio_url": "http://127.0.0.1/v1"}])
def test_an_audio_model_needs_a_name_and_an_address(half):
    with pytest.raises(ValueError, match="an audio model needs"):
        AgentSettings(**half)


def test_a_server_that_is_down_stops_the_run(server):
    server.script.append(fails(503))
    with pytest.raises(UnavailableError):
        ask(server.url)


def test_a_real_model_on_a_real_server_goes_round_the_loop(program, tmp_path, monkeypatch):
    from tests.judge.test_real_server import write_gguf

    weights = tmp_path / "model.gguf"
    command = [program("llama-server"), "--model", weights, "--threads", "1", "--ctx-size", "4096"]
    command += ["--jinja", "--chat-template", TEMPLATE]
    pushed = partialmethod(Endpoint.greedy_chat, logit_bias={OPENS_A_CALL: 100, ENDS_A_TURN: 200})
    monkeypatch.setattr(Endpoint, "greedy_chat", pushed)
    monkeypatch.setattr("podium.listeners.agent.served._MOST_TURNS", 2)
    write_gguf(weights)
    with serving(command, tmp_path / "server.log") as url:
        reply = ask(url)
    weights.unlink()
    # One call that the model chose. Without the loop, every tool would have been run.
    assert len(reply.log["calls"]) == 1
    assert reply.log["chances"][reply.answer] > 0.5
    assert "The language model infers" in reply.thinking
