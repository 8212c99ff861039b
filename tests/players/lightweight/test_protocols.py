import json
import threading
from http.client import HTTPConnection

import pytest

from podium.players.lightweight.protocols import answer_lines
from podium.players.lightweight.server import MAX_BODY_BYTES, PlayerServer
from tests.players.builders import BONUS


@pytest.fixture
def request_(player):
    with PlayerServer(player, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        connection = HTTPConnection(*server.server_address, timeout=30)

        def send(route, body=None, **headers):
            data = json.dumps(body) if isinstance(body, dict | list) else body
            connection.request("GET" if body is None else "POST", route, data, headers)
            response = connection.getresponse()
            return response.status, json.load(response)

        yield send
        connection.close()
        server.shutdown()


def test_a_bad_line_gets_an_empty_answer_and_the_next_is_still_played(player):
    lines = [b"{", b"\n", b'{"id": 2, "type": "tossup"}', b'{"id": 3, "type": "poem"}']
    lines.append(b'{"id": 4, "type": "tossup", "question_text": "Phobos"}')
    replies = [json.loads(reply) for reply in answer_lines(player, lines)]
    assert [(reply.get("id"), reply["answer"]) for reply in replies] == [
        *[(None, ""), (2, ""), (3, "")],
        (4, "Mars"),
    ]
    assert replies[1]["error"] == "`question_text` is missing"


def test_the_organisers_harness_gets_an_output_for_every_step(request_):
    assert request_("/health") == (200, {"status": "ok"})
    texts = ["This planet has Phobos", "This planet has Phobos. For 10 points, name it."]
    runs = [{"text": text, "images": [], "is_multimodal": False} for text in texts]
    _, reply = request_("/predict/tossup", {"qid": "q", "question_runs": runs})
    outputs = [(o["run_idx"], o["token_position"], o["guess"]) for o in reply["run_outputs"]]
    assert outputs == [(1, 4, "Mars"), (2, 9, "Mars")]
    assert reply["run_outputs"][-1]["buzz"] is True


def test_answers_that_come_with_a_bonus_are_not_read(request_):
    parts = [{**part, "answer": "Jupiter"} for part in BONUS["parts"]]
    _, reply = request_("/predict/bonus", {"qid": "q", "leadin": BONUS["leadin"], "parts": parts})
    outputs = [(output["number"], output["guess"]) for output in reply["part_outputs"]]
    assert outputs == [(1, "Peru"), (2, "Machu Picchu"), (3, "Lake Titicaca")]


def test_the_same_routes_take_the_pipelines_bodies(request_):
    _, tossup = request_("/predict/tossup", {"question_text": "Ganymede", "images": []})
    _, bonus = request_("/predict/bonus", {"leadin": "", "part": "Wolfram", "images": []})
    assert (tossup["answer"], set(tossup)) == ("Jupiter", {"answer", "confidence", "buzz"})
    assert (bonus["answer"], set(bonus)) == ("Tungsten", {"answer", "confidence", "explanation"})


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/predict/tossup", b"\xff{", 400, "not valid JSON"),
        ("/predict/tossup", [], 400, "must be a JSON object"),
        ("/predict/tossup", {"question_runs": 3}, 400, "`question_runs` should be a list"),
        ("/predict/bonus", {"part": ["x"]}, 400, "`part` should be text"),
        ("/predict", None, 404, "POST /predict/tossup"),
    ],
)
def test_a_bad_request_is_told_why_and_the_server_goes_on(request_, route, body, status, cause):
    got, reply = request_(route, body)
    assert (got, cause in reply["error"]) == (status, True)
    assert request_("/health")[0] == 200


def test_a_body_over_the_limit_is_refused_unread(request_):
    assert request_("/predict/bonus", b"", **{"Content-Length": MAX_BODY_BYTES + 1})[0] == 413
