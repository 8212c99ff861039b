import errno
import shutil

import pytest
from django.db import OperationalError
from django.test import Client

from podium.server.competitions import views
from podium.server.services import storage
from podium.server.submissions.models import Submission
from tests.server.conftest import path
from tests.server.entries import AUDIO, answers

BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
FINAL = path(f"{AUDIO}/final")


def is_page(response, status, advice):
    text = response.text
    return response.status_code == status and "All competitions" in text and advice in text


@pytest.mark.parametrize(
    ("route", "status", "advice"),
    [
        ("/nowhere/", 404, "no such page"),
        ("/api/nowhere", 404, "no such page"),
        ("/sign-out/", 405, "go to the form&#x27;s own page"),
        (f"{FINAL}key.zip", 403, "/sign-in/?next=/competitions/"),
        (f"/api{FINAL}files/questions.jsonl", 403, "/sign-in/?next=/api/competitions/"),
        (f"/api{FINAL}leaderboards?limit=0", 422, "`limit`"),
        (f"/api/competitions/{AUDIO}/submissions", 405, "takes POST"),
        ("/api/competitions/none/phases/none/leaderboards", 404, "no such competition"),
        ("/api/submissions", 401, "needs an API token"),
    ],
)
def test_a_browser_gets_a_page_and_a_program_gets_json(anyone, route, status, advice):
    assert is_page(anyone.get(route, headers=BROWSER), status, advice)
    if route.startswith("/api/"):
        reply = anyone.get(route, headers={"Accept": "*/*"})
        assert (reply.status_code, list(reply.json())) == (status, ["errors"])


def test_the_way_back_is_offered_only_within_the_site(anyone):
    for referer, offered in (("http://localhost/team/", True), ("javascript:alert(1)", False)):
        page = anyone.get("/sign-out/", headers={"Referer": referer, "Host": "localhost"})
        assert ("Go back" in page.text, page["Allow"]) == (offered, "POST, OPTIONS")


def test_djangos_own_refusals_are_pages(anyone, organiser):
    assert is_page(Client(enforce_csrf_checks=True).post("/sign-in/"), 403, "reload the page")
    assert is_page(anyone.get("/", headers={"Host": "other.example"}), 400, "PODIUM_URL")
    crowded = {str(number): "" for number in range(1_001)}
    assert is_page(anyone.post("/register/", crowded), 400, "holds too much")
    assert is_page(organiser.get("/admin/server/team/add/"), 403, "may not do this")
    *_, last = (anyone.post("/sign-in/", {"username": "a"}) for _ in range(11))
    assert is_page(last, 429, "try again at")


def test_a_fault_of_the_site_is_a_page_that_needs_no_database(
    team, monkeypatch, django_assert_num_queries
):
    def broken(*_):
        raise OperationalError("a secret detail")

    owls = team()
    owls.get("/team/")
    monkeypatch.setattr(views.Competition.objects, "prefetch_related", broken)
    owls.account, owls.raise_request_exception = None, False
    with django_assert_num_queries(0):
        page = owls.get("/")
    assert is_page(page, 500, "tell the organiser")
    assert "secret" not in page.text


@pytest.mark.parametrize("step", ["the logs", "the row"])
def test_an_upload_that_runs_out_of_room_midway_leaves_nothing(team, monkeypatch, settings, step):
    def stored():
        return set(storage.files_in(settings.DATA / "files"))

    def fill(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    owls, before, store = team(), stored(), storage.store
    owls.raise_request_exception = False
    if step == "the row":
        monkeypatch.setattr(Submission, "save", fill)
    else:
        monkeypatch.setattr(storage, "store", lambda *to: (fill if "logs" in to else store)(*to))
    with open(__file__, "rb") as logs:  # noqa: PTH123
        reply = owls.submit(AUDIO, answers(), logs=logs)
    assert (reply.status_code, "no quota was used" in reply.json()["errors"][0]) == (507, True)
    assert (stored(), Submission.objects.count()) == (before, 0)


def test_the_organiser_is_warned_of_a_full_disk(organiser, monkeypatch):
    assert "is full" not in organiser.get("/organise/").text
    usage = shutil.disk_usage
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage(folder)._replace(free=0))
    assert "the disk of the data folder is full" in organiser.get("/organise/").text
