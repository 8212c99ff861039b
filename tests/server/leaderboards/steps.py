"""What teams and organisers do to the quiz bowl practice phase in these tests."""

import json
import tempfile
from pathlib import Path

from django.utils import timezone

from podium.server.accounts.models import Enrolment
from podium.server.services import storage
from podium.server.submissions.lanes import lane_for
from podium.server.submissions.models import Status
from tests.server.conftest import path, phase_row
from tests.server.entries import QUIZ, edit

PRACTICE = f"{QUIZ}/practice"
API = f"/api{path(PRACTICE)}"
ANSWERS = ("Orion", "Mary Shelley", "benzene", "Mansa Musa", "mangrove", "Beethoven")


def enrolment_of(team):
    return Enrolment.objects.get(team__account=team.account, competition__slug=QUIZ)


def queue_run(enrolment, right, last="Nothing", size=1_000, name="entry"):
    """An entry that has been played and awaits its score, which needs no sandbox.

    It has so many tossups right at the first token, and guesses `last` on the last one.
    """
    guesses = [*ANSWERS[:right], *["Nothing"] * (5 - right), last]
    rows = (
        {
            "qid": f"sample-t-{n}",
            "run_outputs": [{"token_position": 1, "guess": said, "buzz": True}],
        }
        for n, said in enumerate(guesses, 1)
    )
    with tempfile.TemporaryDirectory() as run:
        Path(run, "tossup.jsonl").write_text("\n".join(map(json.dumps, rows)))
        Path(run, "manifest.json").write_text(json.dumps({"format": 1, "size_bytes": size}))
        record = storage.store_folder(Path(run), "records")
    phase = phase_row(PRACTICE)
    made = enrolment.submissions.create(
        phase=phase,
        track="systems",
        name=name,
        record=record,
        received_at=timezone.now(),
        status=Status.QUEUED,
        lane=lane_for(phase, Status.QUEUED),
    )
    return str(made.pk)


def case_of(organiser, guess):
    cases = organiser.get(f"{API}cases").json()
    return next((each["case"] for each in cases if each["guess"] == guess), None)


def decide(organiser, guess, verdict):
    return organiser.send(f"{API}adjudications", case=case_of(organiser, guess), verdict=verdict)


def correct_the_key(file):
    """Make the first tossup's answer wrong, or right again."""
    tossups = file.with_name("packet") / "tossup.json"
    names = ["<u>Orion</u>", "<u>Lyra</u>"]
    edit(tossups, *(names if names[0] in tossups.read_text() else reversed(names)))
    return file


def set_standing(organiser, team, action):
    form = {"action": action, "reason": "Two teams."}
    reply = organiser.post(f"/organise/teams/{enrolment_of(team).pk}/", form)
    assert reply.status_code == 302


def finalise(organiser, phase=PRACTICE):
    return organiser.post(f"/organise{path(phase)}finalise/", {"despite": 1})


def close_and_finalise(organiser, phase=PRACTICE):
    for action in ("close", "release"):
        organiser.act(phase, action)
    assert finalise(organiser, phase).status_code == 302
