import random
import threading
import time

import pytest
from PIL import Image

from podium.arena import HostError, play
from podium.arena.systems.objects import ObjectSystem
from podium.models import Usage
from tests.arena.builders import Recorder, bonus, manifest, rows, tossup, tossups

QUESTIONS = [*tossups(*(f"A{n}. B. C." for n in range(40))), bonus("b1", "G", "H")]


class Several(ObjectSystem):
    """A system with no state, which uses ten tokens a call."""

    concurrency = 4

    def __init__(self, folder, reply):
        super().__init__(Recorder(reply), folder)
        self.shown = self._system.shown

    @property
    def usage(self):
        return {"model": Usage(len(self.shown), 7 * len(self.shown), 3 * len(self.shown))}

    def ask(self, call, seconds_left):
        if call.steps[-1].text == getattr(self, "outage_at", None):
            raise HostError("the model is down")
        return super().ask(call, seconds_left)


def unhurried(text, images):
    time.sleep(random.Random(text).random() / 300)
    return {"answer": text, "commit": "3" in text}


def files(run):
    return [(run / name).read_text() for name in ("tossup.jsonl", "bonus.jsonl")]


@pytest.fixture
def in_turn(tmp_path):
    play(system := Recorder(unhurried), QUESTIONS, tmp_path / "in-turn")
    return files(tmp_path / "in-turn"), sorted(system.shown, key=str)


def test_as_many_calls_as_the_system_takes_are_in_flight(tmp_path, run):
    together, most = threading.Barrier(4, timeout=20), []

    def reply(text, images):
        most.append(together.n_waiting + 1)
        return str(together.wait() >= 0)

    assert play(Several(tmp_path, reply), tossups(*"ABCDEFGH"), run).failures == {}
    assert max(most) <= 4


def test_the_rows_are_those_of_one_at_a_time_and_have_one_writer(tmp_path, run, in_turn):
    writers, system = set(), Several(tmp_path, unhurried)
    play(system, QUESTIONS, run, replica=lambda *_: writers.add(threading.get_ident()))
    assert (files(run), sorted(system.shown, key=str)) == in_turn
    assert writers == {threading.get_ident()}


def test_an_outage_and_a_stop_lose_no_answer_and_no_token(tmp_path, run, in_turn):
    def stop(played, total):
        if played == 25:
            raise KeyboardInterrupt

    first, second, third = (Several(tmp_path, unhurried) for _ in range(3))
    first.outage_at = "A10. B."
    with pytest.raises(HostError, match="down"):
        play(first, QUESTIONS, run)
    with pytest.raises(KeyboardInterrupt):
        play(second, QUESTIONS, run, progress=stop)
    summary = play(third, QUESTIONS, run)
    assert (files(run), sorted(first.shown + second.shown + third.shown, key=str)) == in_turn
    calls = summary.answers
    assert manifest(run)["tokens"] == {
        "model": {"calls": calls, "sent": 7 * calls, "received": 3 * calls}
    }


def test_a_copy_taken_at_any_write_resumes_to_the_same_rows(tmp_path, run, in_turn):
    writes = []
    play(Several(tmp_path, unhurried), QUESTIONS, run, replica=lambda *each: writes.append(each))
    for count in range(1, len(writes), 61):
        (copy := tmp_path / str(count)).mkdir()
        for name, data in writes[:count]:
            with (copy / name).open("wb" if name == "manifest.json" else "ab") as file:
                file.write(data)
        assert play(Several(tmp_path, unhurried), QUESTIONS, copy).asked_again <= 4
        assert files(copy) == in_turn[0]


def test_few_questions_wait_behind_a_slow_one(tmp_path, run):
    def reply(text, images):
        time.sleep(0.3 * (text == "A0."))
        return str(len(system.shown))

    system = Several(tmp_path, reply)
    play(system, tossups(*(f"A{n}." for n in range(100))), run)
    assert int(rows(run)[0]["run_outputs"][0]["guess"]) <= 16


def test_a_picture_that_two_questions_share_outlasts_the_quicker_one(tmp_path, run):
    def reply(text, images):
        time.sleep(0.1 * ("slow" in text))
        return str(Image.open(images[0]).size)

    Image.new("RGB", (4, 4)).save(picture := tmp_path / "picture.png")
    questions = [tossup(name, picture, name) for name in ("slow", "quick")]
    assert play(Several(tmp_path, reply), questions, run).failures == {}


def test_a_systems_warning_is_kept_once(tmp_path, run):
    system = Several(tmp_path, lambda text, images: system.warnings.append("no pictures") or "x")
    assert play(system, tossups("A.", "B."), run).warnings == ("no pictures",)
