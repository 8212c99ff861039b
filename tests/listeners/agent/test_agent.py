import json
import math

import numpy as np
import pytest

from podium.listeners.agent.agent import Agent
from podium.listeners.agent.local import LocalReasoner
from podium.listeners.clips import Clip
from podium.listeners.errors import UnavailableError
from podium.listeners.evidence import Evidence
from tests.listeners.agent.builders import CLIP, Told, said, sound, sounds

QUESTION = "Which animal makes the sound?", ["A dog", "A cow"]


@pytest.fixture
def agent(reader):
    return lambda *tools: Agent(tools, LocalReasoner(reader))


def test_the_chain_says_what_was_heard_when_and_what_follows(agent):
    reply = agent(sounds(sound(2.5, cow=0.9))).answer(CLIP, *QUESTION)
    assert "From 2.5 to 3.5 s: The sound is made by a cow. (sounds, 90% sure)" in reply.thinking
    assert reply.thinking.endswith("So the answer is “A cow”, at 100%.")
    assert reply.log["calls"][0]["evidence"] == [
        {"statement": "The sound is made by a cow.", "start": 2.5, "end": 3.5, "confidence": 0.9}
    ]


@pytest.mark.parametrize("heard", [[], [sound(cow=0.31, dog=0.3)], [sound(rain=0.9, cow=0.02)]])
def test_a_guess_is_admitted(agent, heard):
    reply = agent(sounds(*heard)).answer(CLIP, *QUESTION)
    assert reply.answer in QUESTION[1]
    assert reply.thinking.endswith("guess.")


def test_a_long_chain_drops_its_weakest_evidence(agent):
    lines = [said("la " * 40, n, n + 1, 0.2 + n % 2 * 0.7) for n in range(130)]
    tool = sounds(*lines, sound(cow=0.6))
    reply = agent(tool).answer(CLIP, *QUESTION)
    assert 9_700 < len(reply.thinking) < 10_000
    assert "20% sure" not in reply.thinking
    assert "made by a cow" in reply.thinking
    assert len(reply.log["calls"][0]["evidence"]) == 131


@pytest.mark.parametrize(
    "choices",
    [["only"], ["", " b "], ["x", "x"], ["{}", "{0}"], ["</s>", "犬", "?"], ["la " * 9_000, "b"]],
)
def test_the_answer_is_a_choice_word_for_word(agent, choices):
    reply = agent(sounds(sound(cow=0.9))).answer(CLIP, "What {} </s> is it?", choices)
    assert reply.answer in choices
    assert reply.answer
    assert len(reply.thinking) < 10_000


@pytest.mark.parametrize(
    "fault",
    [ZeroDivisionError("oops"), None, ["words"], [said("x", 2, 1)], [said("x", 0, 1, math.nan)]],
)
def test_a_failing_tool_costs_its_evidence_and_not_the_item(agent, fault):
    broken = Told("broken", QUESTION[0], fault)
    reply = agent(broken, sounds(sound(cow=0.9))).answer(CLIP, *QUESTION)
    assert reply.answer == "A cow"
    assert "failed, and gave no evidence: broken" in reply.thinking
    assert reply.log["calls"][0]["error"]


def test_a_tool_whose_server_is_down_stops_the_run(agent):
    with pytest.raises(UnavailableError):
        agent(Told("remote", "Animals.", UnavailableError("down"))).answer(CLIP, *QUESTION)


def test_numbers_from_numpy_reach_the_log_as_json(agent):
    tool = sounds(Evidence("A cow.", *np.float32([0, 1, 0.5])))
    assert '"confidence": 0.5' in json.dumps(agent(tool).answer(CLIP, *QUESTION).log)


def test_a_tool_hears_the_same_sound_once(agent):
    listener = agent(tool := sounds(sound(cow=0.9)))
    for clip in CLIP, Clip(CLIP.channels.copy()), Clip(CLIP.channels / 2):
        listener.answer(clip, *QUESTION)
    assert tool.calls == 2
