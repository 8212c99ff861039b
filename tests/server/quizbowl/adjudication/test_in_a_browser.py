"""A moderator at the desk, in Chromium."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest
from playwright.sync_api import expect

from tests.server.entries import QUIZ, competition_files
from tests.server.live import Site
from tests.server.person import Person

PHASE = f"/competitions/{QUIZ}/phases/practice/"
DESK = f"/organise{PHASE}desk/"
_A_PAUSE = 450
# Whether a click goes through that comes at once after the same click on the page before.
ECHO = """() => {
  sessionStorage.setItem("desk-press", JSON.stringify(["r", Date.now()]));
  const click = new MouseEvent("click", { bubbles: true, cancelable: true });
  return document.querySelector(":focus [data-key=r]").dispatchEvent(click);
}"""

# The sample's recorded runs, and one that gives every question an answer that resembles its line.
ENTER = """
import json
from django.utils import timezone
from podium import quizbowl, samples
from podium.server.accounts.models import Enrolment
from podium.server.jobs.evaluation import evaluate
from podium.server.services import storage
from podium.server.submissions.models import Submission
questions = quizbowl.read_questions(samples.PACKET)
near = lambda each: each.answer.parsed.primary + " or Nemo"
with storage.scratch() as run:
    tossups = [
        {"qid": q, "run_outputs": [{"token_position": 7, "guess": near(t), "buzz": True}]}
        for q, t in questions.tossups.items()
    ]
    bonuses = [
        {"qid": q, "part_outputs": [{"number": p.number, "guess": near(p)} for p in b.parts]}
        for q, b in questions.bonuses.items()
    ]
    for name, rows in {"tossup": tossups, "bonus": bonuses}.items():
        (run / f"{name}.jsonl").write_text("\\n".join(map(json.dumps, rows)))
    teams = Enrolment.objects.filter(competition__kind="quizbowl")
    for enrolment, folder in zip(teams, [run, samples.RUNS / "sample-hasty"]):
        made = Submission.objects.create(
            enrolment=enrolment, phase=enrolment.competition.phases.first(), track="systems",
            name="run", received_at=timezone.now(), status="queued",
            record=storage.store_folder(folder, "records"),
        )
        evaluate(str(made.pk), 0)
print("null")
"""
CORRECT = """
import json, pathlib
from podium.server.organiser.loading import load
from podium.server.jobs.evaluation import evaluate
from podium.server.submissions.models import Submission
file = pathlib.Path({file!r})
for name in ("tossup", "bonus"):
    key = file.parent / "packet" / f"{{name}}.json"
    key.write_text(key.read_text().replace("<b><u>", "{{").replace("</u></b>", "}}"))
load(file)
for each in Submission.objects.all():
    evaluate(str(each.pk), each.turn)
print("null")
"""


@pytest.fixture
def moderator(browser, tmp_path):
    file = competition_files(tmp_path / "files", datetime.now(UTC).date() - timedelta(days=2))[QUIZ]
    with Site(tmp_path / "site") as site:
        site.serve(file, "--no-worker")
        site.teams(2)
        site.python(ENTER)
        person = Person(browser, site)
        person.page.goto(DESK)
        person.sign_in(*site.organiser())
        yield person, site, file


def test_a_moderator_works_through_the_desk(moderator):
    person, site, file = moderator
    page = person.page

    def press(key):
        page.wait_for_timeout(_A_PAUSE)
        with page.expect_navigation():
            page.keyboard.press(key)

    def is_at(case):
        expect(page.locator(".decision:focus")).to_have_id(case)
        expect(page.locator(".decision:focus")).to_be_in_viewport()

    def log():
        return [
            (d["case"], d["verdict"]) for d in site.http.get(f"/api{PHASE}adjudications").json()
        ]

    person.look("desk")
    cases = page.locator(".decision").evaluate_all("all => all.map(each => each.id)")
    assert len(cases) == 20

    # The question has its picture, and a mark after the last word that the system had heard.
    picture = page.locator(".question img").first
    picture.scroll_into_view_if_needed()
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    mark = page.locator(".question:not(:has(img, small)) mark", has_text="token 7").first
    assert len(mark.evaluate("mark => mark.previousSibling.textContent").split()) == 7

    # The focus goes on from where it was, and a double press or a held key decides one case.
    page.reload()
    page.keyboard.type("jjj")
    with page.expect_navigation():
        page.keyboard.press("r")
        page.keyboard.press("r")
    is_at(cases[4])
    page.wait_for_timeout(_A_PAUSE)
    with page.expect_navigation():
        page.keyboard.down("a")
    is_at(cases[5])
    page.wait_for_timeout(_A_PAUSE)
    page.keyboard.down("a")
    page.keyboard.up("a")
    # The second press of a pair can also come just after the next case has appeared.
    assert page.evaluate(ECHO) is False
    page.keyboard.type("eToo many answers.\n")
    press("r")
    assert log() == [(cases[3], "reject"), (cases[4], "accept"), (cases[5], "reject")]

    for undone in (cases[5], cases[4]):
        press("u")
        is_at(undone)
    person.look("desk-undone")
    assert log()[3:] == [(cases[5], "reversed"), (cases[4], "reversed")]

    # From the foot of one page it goes on to the case that was first on the next.
    page.goto(f"{DESK}?page=2")
    first = page.locator(".decision").first.get_attribute("id")
    page.goto(DESK)
    page.locator(".decision").last.focus()
    press("r")
    is_at(first)

    site.python(CORRECT.format(file=str(file)))
    page.goto(DESK)
    case = page.locator(".decision:focus")
    expect(case).to_contain_text("counts only if you confirm it")
    assert "{" not in case.inner_text()
    assert case.locator("dd u").count()
    person.look("desk-corrected")
    held = case.get_attribute("id")
    press("c")
    assert log()[-1] == (held, "reject")
    person.press("Drop it")
    expect(page.locator("main")).not_to_contain_text("if you confirm it")
    person.follow("Adjudications")
    person.look("log")

    # A picture is a clue, and so is shown to the public only along with the verdicts.
    page.goto(f"{PHASE}verdicts/")
    person.look("verdicts")
    address = site.url + page.locator(".question img").first.get_attribute("src")
    assert httpx.get(address, trust_env=False).headers["content-type"] == "image/jpeg"
    person.follow("Manage")
    person.press("Hide")
    assert httpx.get(address, trust_env=False).status_code == 403
