"""From registration to final ranks, in Chromium, with real mail, a real worker and the sandbox."""

import email
import email.policy
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from tests.arena.workflows import builders as workflows
from tests.judge.servers import fails, faulty
from tests.server.entries import PLAYER, QUIZ, answers, artifact, competition_files, serve_model
from tests.server.live import Site, eventually, free_port
from tests.server.person import Person

NAME = "<b>Ωwls</b>, =1+1"
SET_PASSWORD = """
from podium.server.accounts.models import Account
account = Account.objects.get(email="team0@example.org")
account.set_password("a long passphrase")
account.save()
print("null")
"""


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def mailbox():
    letters = Mailbox()
    server = Controller(letters, hostname="127.0.0.1", port=free_port())
    server.start()
    letters.url = f"smtp://127.0.0.1:{server.port}"
    yield letters
    server.stop()


def register(team, mailbox):
    team.page.goto("/")
    team.look("home")
    team.follow("Register")
    for label, text in {
        "Team name": NAME,
        "Contact email": "owls@example.org",
        "Password": "a long passphrase",
        "Members": "A Member",
    }.items():
        team.page.get_by_label(label).fill(text)
    team.page.get_by_label("Division").select_option("undergraduate")
    team.page.get_by_label("Systems").check()
    team.page.get_by_label("Agent").check()
    team.look("register")
    team.press("Register")
    letter = eventually(lambda: mailbox and mailbox[0]).get_content()
    assert NAME in letter
    team.page.goto(re.search(r"http://\S+", letter)[0])
    team.look("sign-in")
    team.sign_in("owls@example.org", "a long passphrase")
    eventually(lambda: len(mailbox) == 3)


def submit_to_both(team):
    team.sees(re.compile(r"23:59:59 UTC \(.* E[SD]T\)"))
    team.submit("Agent", ("broken.jsonl", b"{oops"))
    team.sees("broken.jsonl, line 1: not valid JSON")
    team.look("refused")
    team.submit("Agent", answers())
    team.sees("1.0000")
    team.look("audio-submission")
    team.follow("Preliminary")
    expect(team.page.locator("tr.ours")).to_contain_text(NAME)
    team.look("audio-board")
    team.submit("Systems", artifact(script=PLAYER.replace('"Orion"', '"Al-Jabbar"')))
    team.sees("Full report")
    team.look("submission")
    team.follow("Your team")
    team.sees("4 left")
    team.look("team")
    team.follow("API tokens")
    team.page.get_by_label("Label").fill("laptop")
    team.press("Make a token")
    team.look("tokens")


def test_from_registration_to_final_ranks(browser, mailbox, sandbox, tmp_path):
    practice = f"/competitions/{QUIZ}/phases/practice/"
    with Site(tmp_path / "site", PODIUM_SMTP_URL=mailbox.url) as site:
        site.serve("--demo")
        team, organiser = Person(browser, site), Person(browser, site)
        team.page.goto("/")
        team.press("Play against the Lightweight player")
        team.sees("Barnard's Loop")
        expect(team.page.get_by_label("Scores")).to_contain_text("Podium: lightweight")
        register(team, mailbox)
        submit_to_both(team)

        organiser.page.goto("/organise/")
        organiser.sign_in(*site.organiser())
        organiser.look("organise")
        organiser.follow("Teams")
        organiser.look("teams")
        organiser.page.goto(f"/organise{practice}")
        organiser.press("Close now")
        organiser.press("Release the questions")
        organiser.look("manage")

        team.page.goto(f"/competitions/{QUIZ}/")
        team.look("competition")
        team.page.goto(practice)
        expect(team.page.locator("tr.ours .score")).to_have_text("0.0000")
        team.follow("Verdicts")
        team.follow("Ours, not accepted")
        case = team.page.locator("article", has_text="Al-Jabbar")
        case.get_by_text("Protest", exact=True).click()
        case.get_by_label("Why").fill("It is the Arabic name.")
        team.look("verdicts")
        case.get_by_label("Why").press("Enter")
        team.sees("Your protest is at the desk")

        organiser.follow("Desk")
        organiser.sees("It is the Arabic name.")
        organiser.look("desk")
        while "Al-Jabbar" not in organiser.page.locator(".decision:focus").inner_text():
            organiser.page.keyboard.press("j")
        organiser.page.keyboard.type("eAn accepted name.\n")
        with organiser.page.expect_navigation():
            organiser.page.keyboard.press("a")
        organiser.follow("Manage")
        organiser.follow("Finalise")
        organiser.look("finalise")
        organiser.page.get_by_label("in spite of").check()
        organiser.press("Set the final ranks")

        team.page.goto(practice)
        expect(team.page.locator("h1")).to_have_text("Practice final")
        expect(team.page.locator("tr.ours .score")).to_have_text(f"{15 / 149.94:.4f}")
        expect(team.page.get_by_label("Awards")).to_contain_text("Sample College")
        expect(team.page.locator("tr", has_text="lightweight")).to_contain_text("Podium")
        team.look("board")
        team.follow("Adjudications")
        team.sees("An accepted name.")
        team.look("log")
        assert "Traceback" not in site.log.read_text()


def test_a_workflow_goes_from_upload_to_leaderboard(browser, sandbox, tmp_path):
    file = competition_files(tmp_path / "files", datetime.now(UTC).date() - timedelta(days=2))[QUIZ]
    with faulty() as model, Site(tmp_path / "site") as site:
        model.script += [fails(503), *[workflows.answers("Orion")] * 20]
        site.serve(serve_model(file, model.url))
        site.teams(1)
        site.python(SET_PASSWORD)
        team = Person(browser, site)
        team.page.goto(f"/competitions/{QUIZ}/")
        team.sees("Served models on offer: Lab/small (3 GB).")
        team.sees("Heavyweight: 2 CPUs, 64 GB of memory")
        team.look("offers")
        team.follow("Sign in")
        team.sign_in("team0@example.org", "a long passphrase")

        unserved = workflows.workflow(workflows.step(model="huge"))
        team.submit("Systems", ("flow.json", json.dumps(unserved).encode()))
        team.sees("Lab/huge")
        team.look("workflow-refused")
        team.submit("Systems", ("flow.json", json.dumps(workflows.workflow()).encode()))
        team.sees("Full report")
        team.look("workflow-submission")
        team.follow("Your team")
        team.sees("4 left")
        team.page.goto(f"/competitions/{QUIZ}/phases/practice/")
        expect(team.page.locator("tr.ours .score")).to_have_text(f"{15 / 149.94:.4f}")
        expect(team.page.locator("tr.ours")).to_contain_text("3 GB")
        team.look("workflow-board")
        assert "Traceback" not in site.log.read_text()
