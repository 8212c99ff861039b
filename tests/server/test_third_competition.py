"""The competition in examples/, installed as any package is, on a site of real processes."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest

from tests.conftest import ROOT
from tests.server.live import Site, eventually

FINAL = "/competitions/arithmetic/phases/final/"
SUMS = {"2 + 2": 4, "6 × 7": 42, "1000 − 1": 999, "12 × 12": 144}
PASSWORD = "a long passphrase"


@pytest.fixture
def site(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, ROOT / "examples" / "arithmetic"], check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "packages")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with Site(tmp_path / "site", PYTHONPATH=str(tmp_path / "packages"), PATH=path) as made:
        yield made


class Browser(httpx.Client):
    def __init__(self, site):
        super().__init__(base_url=site.url, timeout=120, follow_redirects=True, trust_env=False)
        self.get("/sign-in/")

    def fill(self, route, files=None, **form):
        form["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        return self.post(route, data=form, files=files)

    def upload(self, *answers):
        rows = "\n".join(json.dumps({"id": n, "answer": each}) for n, each in enumerate(answers))
        files = {"entry": ("mine.jsonl", rows.encode())}
        return self.fill("/competitions/arithmetic/submit/", files, track="open")


def registered(site, name):
    team, address = Browser(site), f"{name.lower()}@example.org"
    form = {"members": "One", "division": "academic", "tracks": "arithmetic/open"}
    team.fill("/register/", name=name, email=address, password=PASSWORD, **form)
    team.get(site.mail(address, r"/confirm/\S+"))
    assert site.mail(address, "a line for each sum")
    assert name in team.fill("/sign-in/", username=address, password=PASSWORD).text
    return team


def test_it_goes_from_registration_to_final_ranks_with_no_edit_to_the_site(site, tmp_path):
    file, yesterday = tmp_path / "arithmetic.toml", datetime.now(UTC).date() - timedelta(days=1)
    site.podium("competition", "new", "arithmetic", file, "--start", yesterday)
    rows = ({"id": n, "question": q, "answer": a} for n, (q, a) in enumerate(SUMS.items()))
    (tmp_path / "sums.jsonl").write_text("\n".join(map(json.dumps, rows)))
    site.serve(file, "--no-worker")
    site.start("worker", "--only", "arithmetic")

    assert site.http.get("/api/competitions").json()[0]["scoring"] == {}
    assert "Winner, Overall" in site.http.get("/competitions/arithmetic/rules/").text
    owls, larks, wrens = (registered(site, name) for name in ("Owls", "Larks", "Wrens"))
    assert json.loads(owls.get(f"{FINAL}files/questions.jsonl").text.splitlines()[0]) == {
        "id": "0",
        "question": "2 + 2",
    }
    assert "mine.jsonl: has no rows" in owls.upload().text
    assert "Sums with no answer: 3." in wrens.upload(4).text
    larks.upload(4, 42, 999, 0)
    submission = owls.upload(5, 42, 999, 144).url

    def board():
        return site.http.get(f"/api{FINAL}leaderboards").json()

    eventually(lambda: board()["teams"] == 3)
    ranked = [(row["rank"], row["team"], row["score"]) for row in board()["rows"]]
    assert ranked == [(1, "Larks", 0.75), (1, "Owls", 0.75), (3, "Wrens", 0.25)]
    assert "0.7500" in owls.get(submission).text
    assert owls.get(f"{FINAL}sums/").status_code == 403

    organiser, (address, password) = Browser(site), site.organiser()
    organiser.fill("/sign-in/", username=address, password=password)
    for action in ("close", "release"):
        organiser.fill(f"/organise{FINAL}", action=action).raise_for_status()
    assert f'href="{FINAL}sums/"' in owls.get(FINAL).text
    assert "6 × 7 = 42" in owls.get(f"{FINAL}sums/").text
    for page in ("/", FINAL, f"{FINAL}awards/", f"/organise{FINAL}", submission):
        text = organiser.get(page).raise_for_status().text
        assert not re.search("(?i)adjudicat|protest|verdict|judge|report|>play", text), page

    bundle = organiser.get(f"/organise{FINAL}export.zip").content
    zipfile.ZipFile(io.BytesIO(bundle)).extractall(tmp_path / "export")
    script = ["sh", tmp_path / "export" / "open" / "recompute.sh", "--json"]
    again = json.loads(subprocess.check_output(script, env=site.environment))["entries"]
    assert [(e["rank"], e["name"].partition("-")[2].title(), e["score"]) for e in again] == ranked

    organiser.fill(f"/organise{FINAL}finalise/").raise_for_status()
    assert (board()["final"], board()["awards"]) == (
        True,
        [{"track": "open", "title": "Winner, Overall", "teams": ["Larks", "Owls"]}],
    )
    assert "Traceback" not in site.log.read_text()
