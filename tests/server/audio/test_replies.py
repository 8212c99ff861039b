import io
import zipfile

import pytest

from podium.audio import Pick, scoring
from podium.server.audio import replies
from podium.server.competitions.models import Edition
from podium.server.organiser.loading import load
from tests.judge.servers import faulty, says
from tests.server.conftest import body, path, phase_row, work
from tests.server.entries import AUDIO, answers, edit

pytest.importorskip("openai")

PRELIMINARY = f"{AUDIO}/preliminary"


@pytest.fixture
def server(files, tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))
    with faulty() as running:
        judge = f'kind = "endpoint"\nurl = "{running.url}"\nmodel = "large"\nconcurrency = 1'
        load(edit(files[AUDIO], 'kind = "none"', judge))
        yield running
    replies.loaded_judge.cache_clear()


def exported(organiser):
    return zipfile.ZipFile(
        io.BytesIO(body(organiser.get(f"/organise{path(PRELIMINARY)}export.zip")))
    )


def test_a_declined_chain_is_scored_and_only_the_organiser_is_told(server, team, organiser):
    server.script = [says(None, "content_filter")] * 5
    owls = team()
    pk = owls.entered(AUDIO, answers())
    assert owls.shown(pk)["scores"]["overall"]["score"] == pytest.approx((0.2 + 7 * 0.8) / 8)
    assert "declined" not in str(owls.shown(pk))
    assert "</bdi>: 1 chain<" in organiser.get(f"/organise{path(PRELIMINARY)}").text
    assert b"declined 1 of its chains" in body(organiser.get(f"/submissions/{pk}/report/"))


def test_a_board_keeps_the_first_releases_judge_until_it_is_rescored(server, team, organiser):
    settings = replies.JudgeSettings(
        kind="endpoint", url=server.url, model="large", reads_answer=False
    )
    stored = vars(replies.loaded_judge(settings).info).copy()
    del stored["reads_answer"]
    Edition.objects.filter(pk=phase_row(PRELIMINARY).edition_id).update(scorer=stored)
    owls = team()
    assert owls.shown(owls.entered(AUDIO, answers()))["status"] == "scored"
    assert "The answer is" not in str(server.requests)
    assert b"reads_answer = false" in exported(organiser).read("agent/judge.toml")
    organiser.act(PRELIMINARY, "rescore")
    work()
    assert "The answer is" in str(server.requests[-1])


def test_reports_and_exports_outlast_a_change_of_matcher(server, team, organiser, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(scoring, "pick_choice", lambda *_: Pick(None, "names no choice"))
        pk = team().entered(AUDIO, answers())
    assert b"wrong by the choice matcher" in body(organiser.get(f"/submissions/{pk}/report/"))
    assert "agent/judge.toml" in exported(organiser).namelist()
    assert server.requests == []
