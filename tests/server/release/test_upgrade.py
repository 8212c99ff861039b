"""A site folder and a backup that release 0.1.0 wrote, in the middle of a competition."""

import csv
import io
import json
import shutil
import zipfile

import pytest

from tests.conftest import ROOT
from tests.server.live import Site, eventually

FIXTURES = ROOT / "tests" / "release" / "fixtures"
THEN = json.loads((FIXTURES / "site.json").read_text())
OWLS, LARKS = THEN["tokens"]["owls"], THEN["tokens"]["larks"]
PRACTICE = "/competitions/sample-quiz-bowl/phases/practice/"
PRELIMINARY = "/competitions/sample-audio/phases/preliminary/"


@pytest.fixture(scope="module", params=["folder", "backup", "backup on PostgreSQL"])
def upgraded(request, tmp_path_factory, program):
    program("bwrap")
    data = tmp_path_factory.mktemp("upgrade") / "site"
    url = request.getfixturevalue("cluster").database() if "SQL" in request.param else ""
    with Site(data, PODIUM_DATABASE_URL=url) as site:
        if request.param == "folder":
            shutil.unpack_archive(FIXTURES / "site.zip", data)
        else:
            site.podium("restore", FIXTURES / "backup.zip")
        site.serve("--no-worker")
        site.untouched = replies(site)
        site.start("worker", "--only", "quizbowl")
        site.scored(LARKS, THEN["running"])
        for token in (OWLS, LARKS):  # Today's matcher scores the open phase again.
            for shown in site.get(token, "submissions"):
                if shown["competition"] == "sample-quiz-bowl":
                    site.scored(token, shown["id"])
        yield site
        assert "Traceback" not in site.log.read_text()


def replies(site):
    return {route: site.get(LARKS, route[1:]) for route in THEN["replies"]}


def rescored(then):
    """The release summed floats for an interval, and a rescore sums whole numbers."""
    if isinstance(then, dict):
        near = (
            {"interval": pytest.approx(then["interval"], abs=1e-15)} if "interval" in then else {}
        )
        return {key: rescored(each) for key, each in then.items()} | near
    return list(map(rescored, then)) if isinstance(then, list) else then


def as_then(now, then):
    """A reply without the keys that were added after the release."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_then(now[key], then[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [as_then(*pair) for pair in zip(now, then, strict=True)]
    return now


def sign_in(site, address, password):
    site.http.cookies.clear()
    site.http.get("/sign-in/")
    form = {"username": address, "password": password}
    form["csrfmiddlewaretoken"] = site.http.cookies["csrftoken"]
    assert site.http.post("/sign-in/", data=form).is_redirect


def test_boards_awards_submissions_and_adjudications_are_as_they_were(upgraded):
    then = THEN["replies"]
    assert as_then(upgraded.untouched, then) == then
    assert as_then(replies(upgraded), then) == {
        route: rescored(reply) if "sample-quiz-bowl" in f"{route} {reply}" else reply
        for route, reply in then.items()
    }


def test_the_evaluation_that_was_under_way_is_finished_in_one_slot(upgraded):
    shown = upgraded.get(LARKS, f"submissions/{THEN['running']}")
    assert (shown["status"], shown["uses_quota"]) == ("scored", True)
    sign_in(upgraded, *THEN["organiser"])
    record = upgraded.http.get(f"/submissions/{THEN['running']}/files/record").raise_for_status()
    run = json.loads(zipfile.ZipFile(io.BytesIO(record.content)).read("manifest.json"))
    # The worker was killed in a call. An undisturbed run has 6 x 2 tossup calls and 18 parts.
    assert (run["answers"], run["asked_again"], run["interrupted"]) == (30, 1, 0)
    assert upgraded.get(OWLS, f"submissions/{THEN['waiting']}")["status"] == "queued"


def test_a_team_signs_in_with_its_password(upgraded):
    sign_in(upgraded, "owls@example.org", THEN["password"])
    assert "Owls" in upgraded.http.get("/team/").text


def test_a_member_confirms_the_address_that_was_only_listed(upgraded):
    def post(route, **form):
        form["csrfmiddlewaretoken"] = upgraded.http.cookies["csrftoken"]
        assert upgraded.http.post(route, data=form).is_redirect

    sign_in(upgraded, "owls@example.org", THEN["password"])
    page = upgraded.http.get("/team/").text
    assert (page.count("not confirmed"), "Second member" in page) == (1, True)
    post("/team/members/1/invite/")
    link, own = upgraded.mail("first-owls@example.org", r"/invitations/\S+"), "a phrase of my own"
    post(link, new_password1=own, new_password2=own)
    assert "signed in as first-owls@example.org" in upgraded.http.get("/team/").text


def test_the_mail_that_was_waiting_is_sent(upgraded):
    def sent():
        return "".join(file.read_text() for file in upgraded.data.glob("mail/*"))

    assert eventually(lambda: "To: wrens@example.org" in sent())


def test_a_match_stands_where_it_was_left(upgraded):
    sign_in(upgraded, *THEN["organiser"])
    records = upgraded.http.get(f"/organise{PRACTICE}human-play.csv").text
    now, then = (
        [row | {"format": ""} for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))]
        for text in (records, THEN["human_play"])
    )
    assert as_then(now, then) == then
    form = {"csrfmiddlewaretoken": upgraded.http.cookies["csrftoken"], "replace": "on"}
    again = {"file": ("then.csv", THEN["human_play"].encode())}
    sheet = f"/organise{PRACTICE}human-play.csv"
    assert upgraded.http.post(sheet, data=form, files=again).is_redirect
    assert (upgraded.http.get(sheet).text, len({row["record"] for row in now})) == (records, 2)
    upgraded.http.cookies = THEN["seat"]
    with upgraded.http.stream("GET", f"{THEN['room']}events") as events:
        view = next(line for line in events.iter_lines() if '"stage"' in line)
    assert json.loads(view.removeprefix("data: "))["stage"] == "first"
    assert all(word in view for word in ("Owls", "Larks", "Stockholm"))
    assert "Orion" in upgraded.http.get(f"{THEN['room']}scoresheet/").text


def test_the_judges_stored_replies_are_found_without_the_judge(upgraded):
    sign_in(upgraded, *THEN["organiser"])
    export = upgraded.http.get(f"/organise{PRELIMINARY}export.zip").raise_for_status()
    names = zipfile.ZipFile(io.BytesIO(export.content)).namelist()
    assert len([name for name in names if "/judge/" in name and name.endswith(".json")]) == 8
