import json
import re

import pytest

from podium import InputError
from podium.server.competitions.models import Phase
from podium.server.organiser.loading import load
from tests.server.conftest import IN_FINALS, phase_row
from tests.server.entries import AUDIO, QUIZ, answers, edit


@pytest.mark.parametrize(
    ("competition", "old", "new", "cause"),
    [
        (
            QUIZ,
            "opens = 2026-01-29T00:00:00Z",
            "opens = 2026-01-28T23:59:59Z",
            "practice and final overlap",
        ),
        (QUIZ, "closes = 2026-01-28", "closes = 2025-01-28", "closes before it opens"),
        (QUIZ, "closes = 2026-02-04", "closes = 9999-12-31", "a year from 2000 to 2999"),
        (QUIZ, "T00:00:00Z", "T00:00:00", "needs a time and its zone"),
        (QUIZ, '["packet"]', '["packet/tossup.json"]', "has 6 tossups and 0 bonuses"),
        (QUIZ, '["final.jsonl"]', '["packet"]', "would give away questions"),
        (QUIZ, '["final.jsonl"]', '["absent.jsonl"]', "absent.jsonl: cannot be read"),
        (QUIZ, "per_day", "perday", "`phases[0].perday` is not a known setting"),
        (QUIZ, '"quizbowl"', '"chess"', "should be audio or quizbowl"),
        (QUIZ, "[[tracks]]", '[runtimes]\nx = "absent"\n[[tracks]]', "is not a folder"),
        (AUDIO, "items = 12", "items = 1000", "`items` is 1,000, but there are 12"),
        (AUDIO, "items = 8", "items = 13", "`items` is 13, but the benchmark has 12"),
        (AUDIO, "subset_seed = 2026", 'ids = ["nothing"]', "has no item 'nothing'"),
        (AUDIO, '"single-model"', '"agent"', "two tracks are called agent"),
    ],
)
def test_a_faulty_competition_is_refused_and_changes_nothing(files, competition, old, new, cause):
    before = list(Phase.objects.values())
    with pytest.raises(InputError, match=re.escape(cause)):
        load(edit(files[competition], old, new))
    assert list(Phase.objects.values()) == before


def test_a_file_that_two_phases_miss_is_named_once(files):
    files[AUDIO].with_name("benchmark.jsonl").unlink()
    with pytest.raises(InputError) as caught:
        load(files[AUDIO])
    assert len(caught.value.problems) == 1


def test_loading_again_changes_only_what_changed(files):
    assert load(edit(files[QUIZ], "total = 3", "total = 4")) == [
        f"{QUIZ}/practice: unchanged",
        f"{QUIZ}/final: updated",
    ]


@pytest.mark.parametrize("old", ["How does the ambulance", "It stays parked"])
def test_a_phase_with_submissions_keeps_its_questions_and_tracks(files, team, clock, old):
    clock.set(IN_FINALS)
    team().entered(AUDIO, answers())
    edit(files[AUDIO].with_name("benchmark.jsonl"), old, "Other words")
    with pytest.raises(InputError) as caught:
        load(edit(files[AUDIO], '"agent"', '"tools"'))
    assert "the track agent has submissions" in str(caught.value)
    assert "no question added or changed" in str(caught.value)
    assert phase_row(f"{AUDIO}/final").scores.count() == 1


def test_no_load_can_expose_a_secret_phase_that_is_still_to_close(files, organiser, clock):
    clock.set(IN_FINALS)
    organiser.act(f"{AUDIO}/final", "close")
    organiser.act(f"{AUDIO}/preliminary", "release")
    with pytest.raises(InputError, match="would give away questions"):
        load(edit(files[AUDIO], "closes = 2026-02-01", "closes = 2026-02-09"))
    edit(files[QUIZ].with_name("final.jsonl"), "sample-final", "renamed")
    with pytest.raises(InputError, match="would give away questions"):
        load(edit(edit(files[QUIZ], QUIZ, "another"), "total = 3", "public = true"))


def test_a_secret_question_is_known_in_a_public_phase_that_lacks_its_picture(files):
    packet, copy = (files[QUIZ].with_name(name) for name in ("packet", "copy"))
    copy.mkdir()
    for name in ("tossup.json", "bonus.json"):
        (copy / name).write_text(json.dumps(json.loads((packet / name).read_text())[:1]))
    with pytest.raises(InputError, match="would give away questions"):
        load(edit(files[QUIZ], '["final.jsonl"]', '["copy"]'))


def test_loading_warns_of_blank_answers_and_missing_pictures(files):
    (files[QUIZ].parent / "packet/images/1.png").unlink()
    edit(files[QUIZ].with_name("final.jsonl"), "<b><u>Mercury</u></b>", "")
    warnings = []
    load(files[QUIZ], warn=warnings.extend)
    assert [text.split(": ")[1] for text in warnings] == [
        "the text plays without the pictures that are missing",
        "a blank answer can be won only by adjudication",
    ]
