"""A team reads the rules, mends its details and meets the site's refusals, in Chromium."""

import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.server.entries import (
    AUDIO,
    QUIZ,
    answers,
    artifact,
    competition_files,
    edit,
    serve_model,
)
from tests.server.live import Site
from tests.server.person import PATIENCE, Person
from tests.server.rulebook.changed import OWN

PASSWORD = "a long passphrase"
# Chromium sends this domain as ASCII from an email field, and as typed from the sign-in page.
CONTACT, STORED = "owls@bücher.example", "owls@xn--bcher-kva.example"


def queued_link(site, address):
    """Mail waits in the database until the test starts its one worker."""
    with closing(sqlite3.connect(site.data / "podium.sqlite3")) as database:
        query = 'SELECT body FROM server_letter WHERE "to" = ? ORDER BY id'
        *_, [body] = database.execute(query, [address])
    return re.search(f"{site.url}\\S+", body)[0]


def read_the_rules(team):
    team.page.goto(f"/competitions/{QUIZ}/")
    team.follow("Rules")
    expect(team.page.get_by_role("heading", name="Eligibility")).to_be_visible()
    expect(team.page.get_by_role("row", name="Correct commit").first).to_contain_text("17")
    team.sees("<b>$500</b>")
    team.look("rules")
    team.page.goto(f"/competitions/{AUDIO}/rules/")
    team.look("rules-audio")


def register(team, site):
    team.page.goto("/register/")
    fields = {"Team name": "Owls", "Contact email": "owls@exmple.org", "Password": PASSWORD}
    for label, text in (fields | {"Members": "One"}).items():
        team.page.get_by_label(label).fill(text)
    team.page.get_by_label("Division").select_option("academic")
    team.page.get_by_label("Systems").check()
    team.page.get_by_label("Agent").check()
    team.press("Register")
    team.follow("get a new one")
    for label, text in (fields | {"Contact email": CONTACT}).items():
        team.page.get_by_label(label).fill(text)
    team.press("Send a link")
    team.page.goto(queued_link(site, STORED))
    team.sign_in(CONTACT, PASSWORD)


def decline_and_then_approve(organiser, team):
    organiser.follow("Teams")
    organiser.look("teams-waiting")
    organiser.page.get_by_label("Reason to decline").fill("Students only.")
    organiser.press("Decline")
    team.page.reload()
    team.sees("The organiser has declined your team: Students only.")
    organiser.press("Approve after all")


def add_a_member(team, member, site):
    team.follow("Edit your team")
    team.page.get_by_label("Team name").fill("Night Owls")
    team.page.get_by_label("Members").fill("One\nTwo two@example.org")
    team.look("edit-team")
    team.press("Save")
    team.sees("not confirmed")
    member.page.goto(queued_link(site, "two@example.org"))
    for field in member.page.get_by_label("New password").all():
        field.fill("a phrase of my own")
    member.look("join")
    member.press("Join")
    expect(member.page.locator("h1")).to_have_text("Night Owls")


def reset_the_password(team, elsewhere, site):
    elsewhere.page.goto("/password/reset/")
    elsewhere.page.get_by_label("Email").fill(CONTACT)
    elsewhere.press("Send a link")
    elsewhere.page.goto(queued_link(site, STORED))
    for field in elsewhere.page.get_by_label("New password").all():
        field.fill("another passphrase")
    elsewhere.press("Save")
    elsewhere.sees("Night Owls")
    team.page.reload()
    expect(team.page.locator("h1")).to_have_text("Sign in")


def watch_the_page_refresh(member, site):
    """No worker is running yet, so the trial waits for the page to be set up."""
    page = member.page
    member.submit("Systems", artifact(script="1/0"))
    member.sees("4 left")
    member.follow("Your team")
    form = page.get_by_role("form", name="Systems")
    expect(form).to_contain_text("4 left")
    chosen = {"name": "next.zip", "mimeType": "application/zip", "buffer": artifact()[1]}
    form.get_by_label("Entry").set_input_files(chosen)
    page.get_by_role("link", name="player").focus()
    site.start("worker", "--only", "quizbowl")
    expect(form).to_contain_text("5 left", timeout=PATIENCE)
    member.sees("rejected")
    expect(page.get_by_role("link", name="player")).to_be_focused()
    member.press("Submit")
    member.sees("podium quizbowl score --questions key.zip")
    member.look("check-this-score")
    member.follow("Your team")
    expect(page.get_by_role("row", name="next")).to_contain_text("stands")
    member.look("team-page")
    assert site.mail("two@example.org", "ZeroDivisionError")


def meet_refusals(member):
    def refused(title, name):
        expect(member.page.locator("h1")).to_have_text(title)
        member.look(name)
        member.follow(re.compile("Your team's page|Go back"))

    member.page.goto("/team/join/")
    refused("That address is not a page", "405")
    member.page.goto(f"/api/competitions/{AUDIO}/phases/final/files/questions.jsonl")
    member.sees("the questions come when the phase opens")
    refused("That is not open to you", "403")
    member.submit("Agent", ("broken.jsonl", b"{oops"))
    member.page.goto(member.page.url)
    member.sees("Submissions")
    member.submit("Agent", ("large.jsonl", answers()[1] + b"\n" * 1_200_000))
    refused("That is too large", "413")
    member.page.context.clear_cookies(name="csrftoken")
    member.press("Join")
    refused("That form has expired", "expired-form")


def test_a_team_looks_after_itself(browser, sandbox, tmp_path):
    files = competition_files(tmp_path / "files", datetime.now(UTC).date() - timedelta(days=2))
    edit(files[QUIZ], "[[tracks]]", f"approval = true\nupload_bytes = 100_000\n{OWN}[[tracks]]")
    edit(files[AUDIO], "250_000_000", "100_000")
    with Site(tmp_path / "site") as site:
        site.serve(serve_model(files[QUIZ], "http://127.0.0.1:9"), files[AUDIO], "--no-worker")
        team, member, organiser = (Person(browser, site) for _ in range(3))
        read_the_rules(team)
        register(team, site)
        organiser.page.goto("/organise/")
        organiser.sign_in(*site.organiser())
        decline_and_then_approve(organiser, team)
        add_a_member(team, member, site)
        reset_the_password(team, organiser, site)
        for done in (team, organiser):  # Or their pages would go on refreshing.
            done.page.context.close()
        watch_the_page_refresh(member, site)
        meet_refusals(member)
        assert "Traceback" not in site.log.read_text()
