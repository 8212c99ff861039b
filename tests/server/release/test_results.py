"""Results as release 0.1.0 stored them: final awards, hiding, a freeze and disqualified teams."""

import json
import shutil
import sqlite3
from contextlib import closing

from tests.server.live import Site
from tests.server.release.test_upgrade import FIXTURES, THEN

# What the release wrote when Owls were renamed and moved after the final phase 5, and Larks were
# disqualified from the running quiz bowl. Phase 1 is frozen between the two teams' entries.
LATER = """
UPDATE server_team SET name = 'Tawny', folded_name = 'tawny', division = 'other' WHERE id = 1;
UPDATE server_enrolment SET disqualification = 'Two teams.' WHERE id IN (4, 5);
UPDATE server_submission SET disqualification = 'Two teams.' WHERE enrolment_id = 4;
UPDATE server_phase SET frozen_at = '2026-12-29 21:57:35.900' WHERE id = 1;
UPDATE server_phase SET hidden = 1 WHERE id = 3;
UPDATE server_phase SET hidden = 0, board = 'after_release' WHERE id = 4;
"""
READ = """
import json
from django.test import Client
from podium.server.accounts.models import Enrolment
from podium.server.competitions.models import Phase
from podium.server.organiser import phases
from podium.server.submissions.disclosure import disclose
def read(route):
    return Client(headers={"Host": "localhost"}).get(route)
def board(phase):
    return read("/api/competitions/%s/phases/%s/leaderboards" % phase.slugs).json()
seen = {phase.pk: board(phase) for phase in Phase.objects.all()}
seen["awards"] = read("/competitions/past-quiz-bowl/phases/practice/awards/").text
phases.disqualify_team(Enrolment.objects.get(pk=4), "")
seen["reinstated"] = board(Phase.objects.get(pk=1))
late = Phase.objects.get(pk=1).submissions.filter(enrolment=4, status="scored")
seen["late"] = [disclose(each).to_json()["scores"] for each in late]
phases.unfreeze(Phase.objects.get(pk=1))
seen["unfrozen"] = board(Phase.objects.get(pk=1))
print(json.dumps(seen))
"""


def test_awards_hiding_freezes_and_disqualifications_open_whole(tmp_path):
    shutil.unpack_archive(FIXTURES / "site.zip", tmp_path / "site")
    with closing(sqlite3.connect(tmp_path / "site" / "podium.sqlite3")) as database:
        database.executescript(LATER)
    with Site(tmp_path / "site") as site:
        site.make()
        seen = site.python(READ)

    def teams(board):
        return [row["team"] for row in seen[board]["rows"]]

    then = THEN["replies"]["/competitions/past-quiz-bowl/phases/practice/leaderboards"]
    assert seen["5"]["awards"] == json.loads(json.dumps(then["awards"]).replace("Owls", "Tawny"))
    assert seen["awards"].count("<bdi>player</bdi>") == len(then["awards"])
    assert teams("5") == ["Tawny", "Larks"]
    assert [seen[phase]["hidden"] for phase in "1234"] == [False, True, True, True]
    assert teams("1") == teams("reinstated") == ["Tawny"]
    assert teams("unfrozen") == ["Tawny", "Larks"]
    assert {tuple(each) for each in seen["late"]} == {tuple(seen["1"]["boards"])}
