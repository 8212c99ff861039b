import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from podium.server.accounts.models import Enrolment
from podium.server.organiser.loading import load
from podium.server.submissions.models import Submission
from tests.server.conftest import IN_FINALS, body
from tests.server.entries import AUDIO, QUIZ, answers, artifact, edit


@pytest.mark.parametrize(
    ("moment", "phase"),
    [
        ("2025-12-31 23:59:59.9", None),
        ("2026-01-01 00:00:00", "preliminary"),
        ("2026-01-29 23:59:59.999999", "preliminary"),
        ("2026-01-30 00:00:00", "final"),
        ("2026-02-01 23:59:59.9", "final"),
        ("2026-02-02 00:00:00", None),
    ],
)
def test_a_submission_belongs_to_the_phase_in_which_it_arrived(
    team, clock, monkeypatch, moment, phase
):
    owls = team()
    clock.set(moment)
    owls.account = None  # Signing in would read the clock first; the token is enough.
    reply = owls.submit(AUDIO, answers())
    assert (reply.status_code, reply.json().get("phase")) == (201 if phase else 409, phase)


def test_between_phases_the_refusal_names_the_next_opening(team, files, clock):
    load(edit(files[AUDIO], "closes = 2026-01-29", "closes = 2026-01-20"))
    clock.set("2026-01-25 00:00:00")
    owls = team()
    expected = "no phase is open; Final opens at 2026-01-30 00:00:00 UTC"
    assert owls.submit(AUDIO, answers()).json() == {"errors": [expected]}
    assert expected[1:] in owls.get("/team/").text


def test_the_daily_quota_turns_at_midnight_utc(team, clock):
    owls = team()
    clock.set("2026-01-10 23:59:59")
    assert [owls.submit(AUDIO, answers()).status_code for _ in range(3)] == [201, 201, 429]
    assert owls.get(f"/api/competitions/{AUDIO}/quota").json()[1] == {
        "phase": "preliminary",
        "track": "agent",
        "left": 0,
        "resets_at": "2026-01-11T00:00:00Z",
    }
    clock.set("2026-01-11 00:00:00")
    assert [owls.submit(AUDIO, answers()).status_code for _ in range(3)] == [201, 201, 429]


def test_quotas_are_apart_by_team_track_and_phase(team, files, clock):
    edit(files[AUDIO], "closes = 2026-01-29T23:59:59Z", "closes = 2026-01-30T11:59:59Z")
    load(edit(files[AUDIO], "opens = 2026-01-30T00:00:00Z", "opens = 2026-01-30T13:00:00+01:00"))
    owls, larks = team(), team("Larks")
    clock.set("2026-01-30 11:00:00")
    assert [owls.submit(AUDIO, answers()).status_code for _ in range(3)] == [201, 201, 429]
    assert owls.submit(AUDIO, answers(), "single-model").status_code == 201
    assert larks.submit(AUDIO, answers()).status_code == 201
    clock.set("2026-01-30 12:00:00")
    assert [owls.submit(AUDIO, answers()).status_code for _ in range(4)] == [201, 201, 201, 429]
    clock.set(IN_FINALS)
    assert "no submissions left on this track in Final" in owls.submit(AUDIO, answers()).text


@pytest.mark.parametrize(
    ("competition", "entry", "cause"),
    [
        (AUDIO, ("mine.jsonl", answers()[1] + b"\n{oops"), "mine.jsonl, line 13: not valid JSON"),
        (AUDIO, answers(chain="x" * 10_000), "has 10,000 characters"),
        (AUDIO, ("mine.jsonl", b""), "mine.jsonl: has no predictions"),
        (AUDIO, ("mine.pdf", b"%PDF"), "its name must end in"),
        (QUIZ, ("mine.zip", b"not a zip"), "mine.zip"),
        (QUIZ, artifact(settings='runtime = "cuda"'), "needs the runtime 'cuda'"),
        (QUIZ, artifact(settings='url = "http://127.0.0.1:1"'), "`url` is not a known setting"),
    ],
    ids=range(7),
)
def test_a_bad_upload_is_refused_at_once_and_uses_no_quota(team, competition, entry, cause):
    reply = team().submit(competition, entry)
    assert reply.status_code == 422
    assert cause in reply.json()["errors"][0]
    assert "podium-" not in reply.text
    assert not Submission.objects.exists()


def test_the_browser_shows_every_error_beside_the_form(team):
    form = {"track": "agent", "entry": SimpleUploadedFile("<b>.jsonl", b"[1,\n2]")}
    reply = team().post(f"/competitions/{AUDIO}/submit/", form)
    assert reply.status_code == 422
    assert reply.text.count("&lt;b&gt;.jsonl, line") == 2


def test_an_upload_that_is_sent_again_takes_one_slot(team):
    owls = team()
    owls.submit(AUDIO, answers())
    replies = [owls.submit(AUDIO, answers(), headers={"Idempotency-Key": "k"}) for _ in range(2)]
    assert replies[0].json()["id"] == replies[1].json()["id"]
    assert [shown["queue_place"] for shown in owls.get("/api/submissions").json()] == [1, 2]


def test_another_file_under_the_same_key_is_not_dropped_in_silence(team):
    owls, same = team(), {"Idempotency-Key": "k"}
    assert [owls.submit(AUDIO, answers(n), headers=same).status_code for n in (1, 2)] == [201, 409]


def test_only_the_agent_track_takes_logs(team):
    owls = team()
    refused = owls.submit(AUDIO, answers(), "single-model", logs=SimpleUploadedFile("a.log", b"x"))
    assert "takes no logs" in refused.text
    pk = owls.submit(AUDIO, answers(), logs=SimpleUploadedFile("a.log", b"ran")).json()["id"]
    assert body(owls.get(f"/submissions/{pk}/files/logs")) == b"ran"


@pytest.mark.parametrize(
    "standing", [{"approved": False}, {"disqualification": "Copied."}, {"tracks": ["single-model"]}]
)
def test_only_an_admitted_team_submits(team, standing):
    owls = team()
    Enrolment.objects.update(**standing)
    assert owls.submit(AUDIO, answers()).status_code == 403
