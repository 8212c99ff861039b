"""An upgrade brings a matcher that also accepts "Rimaq"."""

import io
import zipfile

import pytest

from podium.quizbowl import Verdict, referee
from podium.quizbowl.answers import Ruling
from podium.server.leaderboards import scores
from podium.server.quizbowl import kind
from podium.server.quizbowl.adjudication import earlier_matcher
from podium.server.submissions.models import Submission
from podium.server.web.refusals import Refusal
from tests.server.conftest import body, path, phase_row, work
from tests.server.quizbowl.adjudication.steps import API, FINAL, decide


@pytest.fixture
def upgrade(monkeypatch):
    judge = referee.judge

    def lenient(line, guess, **more):
        known = Ruling(Verdict.ACCEPT, "Another name.")
        return known if guess == "Rimaq" else judge(line, guess, **more)

    def install(version="later", matcher=lenient):
        monkeypatch.setattr(referee, "judge", matcher)
        for module in (kind, earlier_matcher):
            monkeypatch.setattr(module, "matcher_version", lambda: version)

    return install


def test_a_worker_rescores_the_phase_and_keeps_its_adjudications(final, organiser, upgrade):
    decide(organiser, "neon", "accept")
    decide(organiser, "Mercury", "reject")
    before = {row["team"]: row["score"] for row in organiser.board(FINAL, live=True)["rows"]}
    upgrade()
    scores.follow_upgrade("quizbowl")
    work()
    after = {row["team"]: row["score"] for row in organiser.board(FINAL, live=True)["rows"]}
    assert after == pytest.approx(before | {"Larks": before["Larks"] + 15 / 49.98})
    assert len(organiser.get(f"{API}adjudications").json()) == 2


def test_one_new_score_never_joins_the_old_ones(final, organiser, upgrade):
    before = organiser.board(FINAL, live=True)
    upgrade()
    decide(organiser, "Mercury", "reject")
    assert organiser.board(FINAL, live=True) == before
    work()
    assert organiser.ranks(FINAL, live=True) == [(1, "Larks"), (2, "Owls")]


def test_a_worker_that_was_not_upgraded_cannot_score(final, upgrade):
    [first] = phase_row(FINAL).matchers
    upgrade()
    scores.follow_upgrade("quizbowl")
    work()
    upgrade(first)
    scores.follow_upgrade("quizbowl")
    with pytest.raises(Refusal, match="earlier matcher"):
        scores.save_score(Submission.objects.first(), phase_row(FINAL), lambda: True)
    assert phase_row(FINAL).matchers == [first, "later"]


def test_a_final_phase_keeps_its_ranks_and_so_does_its_export(
    final, organiser, upgrade, podium, tmp_path
):
    organiser.act(FINAL, "release")
    organiser.post(f"/organise{path(FINAL)}finalise/", {"despite": 1})
    board = organiser.board(FINAL)
    upgrade()
    scores.follow_upgrade("quizbowl")
    assert organiser.board(FINAL) == board
    export = body(organiser.get(f"/organise{path(FINAL)}export.zip"))
    zipfile.ZipFile(io.BytesIO(export)).extractall(tmp_path)
    folder = tmp_path / "systems"
    inputs = ("--questions", folder / "packets", "--runs", folder / "runs", "--json")
    scored = podium("quizbowl", "score", *inputs, "--adjudications", folder / "adjudications.csv")
    assert [each["overall_human"] for each in scored.json["systems"]] == [
        row["score"] for row in board["rows"]
    ]
