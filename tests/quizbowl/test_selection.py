"""Runs that are played on a sample."""

import json

import pytest

from podium import InputError, arena, quizbowl
from podium.quizbowl.selection import draw
from tests.quizbowl.made import bonus, tossup


class Lima:
    def tossup(self, question_text, images):
        return {"answer": "Lima", "commit": "commit", "confidence": 0.9}

    def bonus(self, leadin, part, images):
        return {"answer": "Lima"}


@pytest.fixture
def file(jsonl):
    rows = [row for n in range(8) for row in (tossup(n, tokens=28), bonus(n, ["Lima"]))]
    return jsonl("q.jsonl", rows)


@pytest.fixture
def play(file, tmp_path):
    def play(name, **options):
        arena.play(Lima(), quizbowl.read_questions(file), tmp_path / "runs" / name, **options)
        return tmp_path / "runs" / name

    return play


def test_only_the_seed_and_the_ids_decide_the_sample(file):
    read = quizbowl.read_questions(file)
    asked = [*read.tossups.values(), *read.bonuses.values()]
    chosen, three = draw(asked, 3, 0)
    assert [q.qid for q in chosen] == [*sorted(three.tossups), *sorted(three.bonuses)]
    assert set(draw(reversed(asked), 3, 0)[1].tossups) == set(three.tossups)
    assert set(draw(asked, 5, 0)[1].bonuses) > set(three.bonuses)
    assert draw(asked, 3, 1)[1] != three
    assert draw(asked, 8, 0) == (asked, None)


def test_a_sample_resumes_and_loses_only_its_own_missing_questions(podium, file, play):
    def overall(run):
        outcome = podium("quizbowl", "score", "--questions", file, "--runs", run, "--json")
        assert "over a sample of 2 tossups and 2 bonuses" in outcome.err
        return json.loads(outcome.out)["systems"][0]["overall"]

    assert overall(play("quick", sample=2, stop_after=1)) == pytest.approx(15 / 36.66)
    with pytest.raises(InputError, match=r"another sample \(size 2, seed 0\)"):
        play("quick", sample=2, seed=1)
    assert overall(play("quick", sample=2)) == 1


def test_a_sample_has_no_rank_among_whole_runs(podium, file, play, tmp_path):
    quick, whole = play("quick", sample=2), play("whole", stop_after=15)
    command = "quizbowl", "score", "--questions", file, "--runs", quick, whole
    first, second = json.loads(podium(*command, "--json").out)["systems"]
    assert (first["name"], first["rank"], first["sample"]) == ("whole", 1, None)
    assert (second["overall"], second["rank"], second["ranks"]["heavyweight"]) == (1, None, None)
    assert first["overall"] < 1
    assert "No rank (played on a sample)" in podium(*command, "--html", tmp_path / "r.html").out
    assert "No rank (played on a sample)" in (tmp_path / "r.html").read_text()


def test_unlike_samples_have_no_ranks_and_are_compared_on_what_they_share(podium, file, play):
    runs = [play(str(seed), sample=5, seed=seed) for seed in (0, 1)]
    scored = podium("quizbowl", "score", "--questions", file, "--runs", *runs, "--json")
    assert [each["rank"] for each in json.loads(scored.out)["systems"]] == [None, None]
    found = json.loads(podium("quizbowl", "compare", "--questions", file, *runs, "--json").out)
    assert (found["difference"], found["sample"], found["lost"]) == (0, True, [])
    assert 2 <= found["tossups"] < 5


def test_tune_is_over_the_sample(podium, file, play, tmp_path):
    run = play("quick", sample=2, every_point=True)
    page = tmp_path / "plot.html"
    shown = podium("quizbowl", "tune", "--questions", file, "--run", run, "--html", page).out
    for text in (shown, page.read_text()):
        assert "on a sample of 2" in text
        assert "It earns 30 tossup points, against 30 as played" in text
        assert "COMMIT_AT" not in text


def test_tossups_only_plays_no_bonus(play):
    run = play("tossups", rules=quizbowl.Rules(tossups_only=True))
    assert [file.name for file in run.glob("[bt]*.jsonl")] == ["tossup.jsonl"]
