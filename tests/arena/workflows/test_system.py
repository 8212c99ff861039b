"""Playing workflows: what the model is sent, and what is made of its replies."""

import base64
import io
import math
import threading

import pytest
from PIL import Image

from podium import samples
from podium.arena import HostError
from tests.arena.builders import bonus, manifest, results, rows, tossup, tossups
from tests.arena.workflows.builders import answers, step, workflow
from tests.judge.servers import says


def test_steps_run_in_order_of_need_and_pass_typed_values(played, server, run):
    first = step(
        "first",
        [{"name": "clue", "variable": "question_text", "func": "upper"}],
        ["names:list[str]", "sure:bool", {"name": "words", "func": "split", "description": "Any"}],
        system_prompt="Keep {0} and {x.__class__} and %s as they are.",
        temperature=None,
    )
    count = {"name": "count", "variable": "first.words", "func": "len"}
    last = step("A", ["first.names", "first.sure", count])
    reply = says('{"names": ["Io", 7], "sure": "true", "words": "a b c"}')
    played(workflow(last, first), reply, answers(), questions=tossups("Go {on}."))
    one, two = server.requests
    assert one["messages"] == [
        {"role": "system", "content": "Keep {0} and {x.__class__} and %s as they are."},
        {"role": "user", "content": "Inputs: \nclue: GO {ON}."},
    ]
    assert one["response_format"]["json_schema"]["schema"]["properties"] == {
        "names": {"type": "array", "items": {"type": "string"}},
        "sure": {"type": "boolean"},
        "words": {"type": "string", "description": "Any"},
    }
    assert set(one) == {"model", "messages", "response_format", "max_tokens"}
    assert two["messages"][1]["content"] == "Inputs: \nnames: ['Io', '7']\nsure: True\ncount: 3"
    assert (two["model"], two["temperature"]) == ("Lab/small", 0.1)
    assert results(run) == [["Paris"]]


def test_a_run_is_sealed_and_sized_and_records_its_tokens(played, run, tmp_path):
    played(workflow(), answers(), answers(), questions=tossups("One.", "Two."), model="actual")
    recorded = manifest(run)
    assert recorded["sandbox"] is True
    assert recorded["size_bytes"] == (tmp_path / "entry.json").stat().st_size + 1_000
    assert recorded["tokens"] == {"Lab/small": {"calls": 2, "sent": 200, "received": 14}}
    assert recorded["system"]["served_as"] == {"Lab/small": "actual"}


def colours(request):
    content = request["messages"][1]["content"]
    urls = [part["image_url"]["url"] for part in content[1:]] if isinstance(content, list) else []
    files = [base64.b64decode(url.removeprefix("data:image/png;base64,")) for url in urls]
    return [Image.open(io.BytesIO(file)).getpixel((0, 0))[0] for file in files]


@pytest.fixture
def pictures(tmp_path):
    for red in (10, 20):
        Image.new("RGB", (8, 8), (red, 0, 0)).save(tmp_path / f"{red}.png")
    return tmp_path / "10.png", tmp_path / "20.png"


def test_a_step_sees_the_pictures_so_far_only_if_it_names_them(played, server, pictures):
    seeing = step(inputs=["question_text", "question_images"])
    question = tossup("t", pictures[0], "One.", pictures[1], "Two.")
    played(workflow(seeing, step("B")), *[answers(confidence=0)] * 4, questions=[question])
    assert list(map(colours, server.requests)) == [[10], [], [10, 20], []]
    assert "question_images" not in server.requests[0]["messages"][1]["content"][0]["text"]


def test_a_bonus_keeps_its_two_picture_variables_apart(played, server, run, pictures):
    document = workflow(
        step("A", ["part", "leadin_images"], ["answer", "confidence:float", "why"]),
        step("B", ["leadin", "part_images"]),
    )
    document["outputs"]["explanation"] = "A.why"
    question = bonus("b", "One.", "Two.", pictures=(pictures[1], None), leadin_picture=pictures[0])
    played(document, *[answers(why="Because.")] * 4, questions=[question])
    assert list(map(colours, server.requests)) == [[10], [20], [10], []]
    expected = {"number": 2, "guess": "Paris", "confidence": 0.9, "explanation": "Because."}
    assert rows(run, "bonus")[0]["part_outputs"][1] == expected


@pytest.mark.parametrize(
    ("buzzer", "expected"),
    [
        (None, [True, True, False, False]),
        ({"confidence_threshold": 0.6}, [False] * 4),
        ({"prob_threshold": 0.25}, [True, False, False, False]),
        ({"prob_threshold": 0.25, "method": "OR"}, [True, True, True, False]),
        ({"method": "OR"}, [True, True, False, False]),
    ],
)
def test_each_threshold_is_met_at_or_above_its_value(played, run, buzzer, expected):
    replies = [
        answers(confidence=confidence, logprobs=[math.log(0.5), math.log(second)])
        for confidence in (0.5, 0.49)
        for second in (0.5, 0.49)
    ]
    played(workflow(buzzer=buzzer), *replies, questions=tossups("A.", "B.", "C.", "D."))
    assert [row["run_outputs"][0]["buzz"] for row in rows(run)] == expected


def test_the_probability_is_that_of_the_step_that_gives_the_answer(played, server, run):
    document = workflow(step(), step("B", ["A.answer"]), buzzer={"prob_threshold": 0.9})
    document["outputs"]["confidence"] = "B.confidence"
    played(document, answers(confidence=0, logprobs=[-0.01]), answers(logprobs=[-9]))
    assert [request.get("logprobs") for request in server.requests] == [True, None]
    assert rows(run)[0]["run_outputs"][0]["buzz"] is True


@pytest.mark.parametrize("logprobs", [None, [], [None]])
def test_missing_log_probabilities_are_an_error_and_not_a_silent_pass(played, logprobs):
    with pytest.raises(HostError, match="no log probabilities, which step 'A' needs"):
        played(workflow(buzzer={"prob_threshold": 0.5}), answers(logprobs=logprobs))


GOOD = '{"answer": "Io", "confidence": 1}'


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        (says(f"Here it is:\n```json\n{GOOD}\n```"), "Io"),
        (says(f'<think>{{"answer": "No", "confidence": 1}}</think>{GOOD}'), "Io"),
        (says('{"answer": 1984, "confidence": "0.5", "more": null}'), "1984"),
        (says('{"confidence": 1, "answer": "Io", "unused": "on and on an', "length"), "Io"),
        (says('{"answer": "Io on and on an', "length"), "<nonsense>"),
        (says('{"confidence": 1, "answer": "I'), "<nonsense>"),
        (says("Io"), "<nonsense>"),
        (says(None), "<nonsense>"),
        (says('{"answer": "Io", "confidence": "high"}'), "<nonsense>"),
        (says('{"answer": "Io", "confidence": NaN}'), "<nonsense>"),
        (says('{"answer": "\\ud83d", "confidence": 1}'), "<nonsense>"),
        (says("", "content_filter"), "<error>"),
    ],
)
def test_an_unreadable_reply_fails_that_call_alone(played, run, reply, guess):
    document = workflow(step(outputs=["answer", "confidence:float", "unused"]))
    played(document, reply, answers(), questions=tossups("One.", "Two."))
    assert results(run) == [[guess], ["Paris"]]
    assert not guess.startswith("<") or "step 'A'" in (run / "system.log").read_text()


def test_a_confidence_that_was_left_as_text_still_works_the_buzzer(played, run):
    played(workflow(step(outputs=["answer", "confidence"])), answers(confidence="0.75"))
    [output] = rows(run)[0]["run_outputs"]
    assert (output["confidence"], output["buzz"]) == (0.75, True)


def test_eight_questions_are_in_flight_and_each_gets_its_own_answer(played, server, run):
    together = threading.Barrier(8, timeout=30)

    def meet():
        together.wait()
        return answers()

    played(workflow(), *[meet] * 8, questions=tossups(*["Go."] * 8), concurrency=8)
    assert results(run) == [["Paris"]] * 8


def test_the_starter_plays_and_is_ranked_in_its_class(podium, server, tmp_path, run):
    entry = tmp_path / "starter"
    assert "--models" in podium("quizbowl", "new", entry, "--workflow").out
    models = entry / "models.toml"
    text = models.read_text().replace("http://127.0.0.1:8080/v1", server.url)
    models.write_text(text.replace("16GB", "100MB"))
    server.script += [answers("Orion", explanation="Its stars.")] * 200
    played = podium(
        "quizbowl", "play", "--questions", samples.PACKET, "--system", entry, "--out", run,
        "--models", models, "--json",
    ).json  # fmt: skip
    assert (played["complete"], played["failures"]) == (True, {})
    scored = podium("quizbowl", "score", "--questions", samples.PACKET, "--runs", run, "--json")
    [system] = scored.json["systems"]
    assert system["tossup_points"] == 15
    assert system["adjusted"]["lightweight"] == pytest.approx(system["overall"] * 0.8, rel=1e-4)
