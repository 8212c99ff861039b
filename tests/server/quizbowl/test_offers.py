"""What a competition file offers to entries: served models, and limits by class."""

import io
import json
import zipfile
from datetime import date

import pytest
import yaml

from podium import InputError
from podium.server.competitions.presets import moved
from podium.server.organiser.loading import load
from podium.server.quizbowl.definition import Settings
from podium.server.services import storage
from podium.server.submissions.models import Submission
from tests.arena.builders import manifest
from tests.arena.workflows.builders import answers, step, workflow
from tests.conftest import ROOT
from tests.judge.servers import fails, faulty
from tests.server.conftest import AFTERWARDS, body, path, phase_row
from tests.server.entries import QUIZ, artifact, edit, serve_model
from tests.server.quizbowl.test_programs import left

PRACTICE = f"{QUIZ}/practice"
BONUSES = workflow(step(inputs=("leadin", "part")))


@pytest.fixture
def server(files, monkeypatch):
    monkeypatch.setenv("LAB_KEY", "sk-secret")
    with faulty() as server:
        server.script += [answers("Orion")] * 200
        load(serve_model(files[QUIZ], server.url, 'key_env = "LAB_KEY"\noutage_seconds = 0.01'))
        yield server


def zipped(**documents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, document in documents.items():
            archive.writestr(f"{name}.json", json.dumps(document))
    return "both.zip", packed.getvalue()


@pytest.mark.parametrize(
    ("entry", "calls"),
    [
        (("one.yml", yaml.safe_dump(workflow()).encode()), 12),
        (zipped(tossup=workflow(), bonus=BONUSES), 30),
    ],
    ids=["yaml", "zip of two"],
)
def test_a_workflow_is_scored_at_the_size_of_its_model(team, server, entry, calls):
    owls = team()
    scores = owls.shown(owls.entered(QUIZ, entry))["scores"]
    assert scores["heavyweight"]["score"] == pytest.approx(15 / 149.94)
    assert scores["middleweight"]["score"] == pytest.approx(15 / 149.94 / 2, rel=1e-5)
    recorded = manifest(storage.unpacked(Submission.objects.get().record))
    assert (recorded["tokens"]["Lab/small"]["calls"], "lightweight" in scores) == (calls, False)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (step("Guess", model="huge"), "Lab/huge"),
        (step("Guess", inputs=("question_text", "Guess.answer")), "Guess"),
        (step("Guess", inputs=("question_text", "clue")), "clue"),
    ],
)
def test_a_bad_workflow_is_refused_before_it_uses_quota(team, server, bad, cause):
    owls = team()
    reply = owls.submit(QUIZ, ("mine.json", json.dumps(workflow(bad, last="Guess")).encode()))
    assert reply.status_code == 422
    assert all(word in reply.text for word in ("mine.json", "Guess", cause))
    assert (left(owls, QUIZ), server.requests) == (5, [])


def test_no_page_export_or_log_has_the_servers_key_or_address(
    team, organiser, server, clock, caplog
):
    owls, entry = team(), ("one.json", json.dumps(workflow()).encode())
    server.script[:0] = [fails(401, f"no key sk-secret at {server.url}"), fails(503, server.url)]
    pk = owls.entered(QUIZ, entry)
    assert (owls.shown(pk)["status"], set(server.keys)) == ("scored", {"Bearer sk-secret"})
    clock.set(AFTERWARDS)
    pages = [f"/competitions/{QUIZ}/", "/api/competitions", f"/submissions/{pk}/report/"]
    seen = [body(owls.get(page)) for page in pages]
    assert b"Lab/small (3 GB)" in seen[0]
    for packed in (
        owls.get(f"/submissions/{pk}/files/record"),
        organiser.get(f"/organise{path(PRACTICE)}export.zip"),
    ):
        with zipfile.ZipFile(io.BytesIO(body(packed))) as archive:
            seen += map(archive.read, archive.namelist())
    assert "no key [key] at [server]" in caplog.text
    for secret in ("sk-secret", f":{server.server_port}"):
        assert secret not in caplog.text
        assert not any(secret.encode() in each for each in seen)


def test_a_server_that_moves_rescores_nothing(team, files, server):
    team().entered(QUIZ, ("one.json", json.dumps(workflow()).encode()))
    assert load(edit(files[QUIZ], "127.0.0.1", "localhost"))[0].endswith("updated")


def test_an_entry_plays_under_the_limits_of_its_class(team, files, server, sandbox):
    with files[QUIZ].open("a") as file:
        file.write("[limits]\ncpus = 1\n[limits.middleweight]\ncall_seconds = 99\n")
    load(files[QUIZ])
    owls = team()
    owls.entered(QUIZ, artifact(settings='served_models = ["Lab/small"]'))
    limits = manifest(storage.unpacked(Submission.objects.get().record))["limits"]
    assert (limits["cpus"], limits["call_seconds"], limits["memory_bytes"]) == (1, 99, 16e9)
    told = "Middleweight: 1 CPU, 16 GB of memory, 600 s to start and 99 s a call."
    assert told in owls.get(f"/competitions/{QUIZ}/").text


def test_limits_for_no_class_are_refused(files):
    with files[QUIZ].open("a") as file:
        file.write("[limits.midweight]\ncpus = 1\n")
    with pytest.raises(InputError, match="limits for `midweight`, but the classes are") as refused:
        load(files[QUIZ])
    assert len(refused.value.problems) == 1


def test_the_preset_has_room_for_large_entries(files):
    preset = ROOT / "src/podium/server/quizbowl/presets/qanta-2026.toml"
    file = files[QUIZ].with_name("qanta.toml")
    file.write_text(moved(preset.read_text(), date(2026, 1, 1)))
    edit(edit(file, "packets/practice", "packet"), "packets/final", "final.jsonl")
    load(file)
    phase = phase_row("qanta-2026/practice")
    settings = Settings.of(phase.edition)
    for size, memory in ((5.9e9, 16e9), (48e9, 64e9)):
        limits = settings.limits.for_size(int(size), settings.scoring)
        assert limits.memory_bytes == memory
        assert size < min(phase.competition.upload_bytes, limits.artifact_bytes)


def test_a_setting_that_the_release_did_not_store_is_no_correction(team, files, sandbox):
    team().entered(QUIZ, artifact())
    edition = phase_row(PRACTICE).edition
    del edition.settings["scoring"]["longest_guess"], edition.settings["served_models"]
    edition.save()
    assert load(files[QUIZ])[0].endswith("unchanged")
