"""An organiser changes their mind, in Chromium, and the results stand."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.conftest import ROOT
from tests.server.conftest import path
from tests.server.entries import QUIZ, competition_files, edit
from tests.server.leaderboards.steps import PRACTICE
from tests.server.live import Site
from tests.server.person import Person

PASSWORD = "a long passphrase"
ENTRANTS = f"""
import json, sys
sys.path.insert(0, {str(ROOT)!r})
from podium.server.accounts.models import Account, Team
from podium.server.competitions.models import Competition
from podium.server.quizbowl.adjudication import desk
from podium.server.quizbowl.adjudication.models import ScoredGuess
from tests.server.conftest import work
from tests.server.leaderboards.steps import queue_run
made = {{}}
for name, division, right, last, size in [
    ("Owls", "undergraduate", 4, "Nothing", 9 * 10**9),
    ("Larks", "academic", 1, "Ludwig", 10**6),
    ("Wrens", "secondary", 3, "Nothing", 10**6),
    ("Cuckoos", "other", 5, "Nothing", 10**6),
]:
    account = Account(email=f"{{name.lower()}}@example.org", confirmed=True)
    account.set_password({PASSWORD!r})
    account.save()
    team = Team.objects.create(account=account, name=name, division=division)
    team.members.create(name="A Member")
    enrolment = team.enrolments.create(competition=Competition.objects.get(), approved=True)
    made[name] = queue_run(enrolment, right, last, size, name=f"{{name}} entry")
work()
guess = ScoredGuess.objects.filter(guess="Ludwig").first()
desk.decide(guess.phase, guess.case, "accept", by=None)
print(json.dumps(made))
"""


def test_results_stand_through_an_organisers_changes_of_mind(browser, tmp_path):
    file = competition_files(tmp_path / "files", datetime.now(UTC).date() - timedelta(days=2))[QUIZ]
    edit(file, "public = true", 'public = true\nboard = "after_release"')
    edit(file, "[[tracks]]", "[scoring]\nheavyweight_cap = 10_000_000_000\n[[tracks]]")
    board = path(PRACTICE)
    with Site(tmp_path / "site") as site:
        site.serve(file, "--no-worker")
        entries = site.python(ENTRANTS)
        organiser, team = Person(browser, site), Person(browser, site)
        organiser.page.goto("/organise/")
        organiser.sign_in(*site.organiser())
        team.page.goto("/team/")
        team.sign_in("larks@example.org", PASSWORD)

        def manage(*buttons):
            organiser.page.goto(f"/organise{board}")
            for button in buttons:
                organiser.press(button)
            team.page.goto(board)

        def judge_the_cuckoos(button):
            organiser.page.goto("/organise/teams/")
            row = organiser.page.locator("tr", has_text="Cuckoos")
            if button == "Disqualify":
                row.get_by_label("Reason").fill("Two teams.")
            with organiser.page.expect_navigation():
                row.get_by_role("button", name=button).click()

        def award(title):
            return team.page.get_by_label("Awards", exact=True).locator("li", has_text=title)

        manage("Hide", "Show")
        team.sees("hidden until the organiser releases the questions")
        judge_the_cuckoos("Disqualify")
        manage("Hide", "Close now", "Release the questions")
        organiser.look("held-back")
        organiser.follow("Finalise")
        organiser.page.get_by_label("in spite of").check()
        organiser.press("Set the final ranks")
        team.page.reload()
        expect(team.page.locator("h1")).to_have_text("Practice final")
        team.sees("The scores of this phase are hidden.")

        judge_the_cuckoos("Reinstate")
        edit(file, '"Systems"', '"Programs"\n[[tracks]]\nslug = "more"\ntitle = "More"')
        site.podium("competition", "load", file)
        team.page.goto("/team/edit/")
        team.page.get_by_label("Team name").fill("Skylarks")
        team.press("Save")
        manage("Show")
        expect(team.page.locator("tbody th > bdi")).to_have_text(["Wrens", "Skylarks", "Owls"])
        team.look("final-board")
        team.follow("Awards")
        expect(award("Second place, Heavyweight")).to_contain_text("SkylarksLarks entry")
        expect(award("an academic team")).to_contain_text("Owls entry · 0.4002")
        team.look("final-awards")

        team.page.goto(f"/submissions/{entries['Larks']}/report/")
        heavyweight = team.page.get_by_role("region", name="Heavyweight")
        expect(heavyweight.locator(".place")).to_have_text("2")
        expect(heavyweight.locator("tbody")).to_contain_text("30.00")
        team.look("report")

        manage("Reopen")
        expect(team.page.locator("tbody th > bdi").first).to_have_text("Cuckoos")
        manage("Freeze", "Rescore")
        expect(team.page.locator("tbody tr")).to_have_count(4)
        team.look("frozen")
        organiser.follow("Export everything")
        organiser.sees("still being rescored: 4")
        assert "Traceback" not in site.log.read_text()
