"""The manual's worked example: the Owls play from a phone, and the Larks through the moderator."""

import json
import re

from PIL import Image
from playwright.sync_api import expect

from tests.docs.manual import DOCS, read
from tests.server.live import Site
from tests.server.person import PATIENCE
from tests.server.quizbowl.rooms.example import EARLIER, SYSTEMS
from tests.server.quizbowl.rooms.live import PRACTICE, Player, competition, systems
from tests.server.quizbowl.rooms.test_in_a_browser import Seat, snap


def worked_example():
    """Each question's points by team, and the totals."""
    table = read(DOCS / "reference" / "human-rules.md").partition("## Worked example")[2]
    rows = re.findall(r"^\| ((?:Tossup|Bonus|Total)[^|]*) \|.*\|(.*)\|(.*)\|$", table, re.MULTILINE)
    return {
        title: {team: cell.strip() for team, cell in zip(("Owls", "Larks"), cells) if cell.strip()}  # noqa: B905
        for title, *cells in rows
    }


def on_the_scoresheet(page):
    found = {}
    for turn in page.locator("article").all():
        rows = turn.locator("li:has(.earned)").all()
        found[turn.locator("h3").inner_text().partition(":")[0]] = {
            row.locator(".play > b").inner_text(): row.locator(".earned b").inner_text()
            for row in rows
        }
    totals = page.get_by_label("Scores").locator("li").all_inner_texts()
    return found | {"Total": dict(each.split() for each in totals)}


def with_leadin_pictures(file):
    """The first bonus gets a picture, and the second a blank card."""
    bonuses = json.loads((path := file.parent / "packet" / "bonus.json").read_text())
    Image.new("RGB", (320, 240), "white").save(path.parent / "images" / "card.png")
    bonuses[0]["leadin_image"], bonuses[1]["leadin_image"] = "images/1.png", "images/card.png"
    path.write_text(json.dumps(bonuses))
    return file


def open_the_room(host, site):
    host.page.goto(f"/sign-in/?next={PRACTICE}play/")
    host.sign_in(*site.organiser())
    file = {"name": "earlier.csv", "mimeType": "text/csv", "buffer": EARLIER.encode()}
    host.page.get_by_label("CSV file").set_input_files(file)
    host.press("Import")
    host.page.get_by_label("Game").select_option("human")
    for label in (*(f"{name} Lab" for name in SYSTEMS), "counts for the awards"):
        host.page.get_by_role("checkbox", name=label).check()
    host.page.get_by_label("Words a minute").fill("300")
    host.page.get_by_label("Seconds to answer").fill("120")
    host.press("Open the room")
    return host.page.locator(".link-text").inner_text()


def sees_pictures(seat, *captions):
    shown = seat.page.locator("#pictures figure:visible")
    expect(shown).to_have_text(list(captions), timeout=PATIENCE)
    for picture in shown.all():
        expect(picture).to_be_in_viewport(ratio=1, timeout=PATIENCE)


def set_mode(seat, system, mode):
    choice = seat.page.get_by_role("group", name=system).get_by_role("button", name=mode)
    choice.click()
    expect(choice).to_have_attribute("aria-pressed", "true", timeout=PATIENCE)


def draft(host, owls, screen):
    host.click("Start the draft")
    for seat, name in ((owls, "Ash"), (owls, "Birch"), (host, "Cedar")):
        seat.click(f"Pick {name}")
        expect(seat.page.locator(".offer.taken", has_text=name)).to_be_visible(timeout=PATIENCE)
        snap(f"draft-{name}", host, owls, screen)
    host.click("Pick Dogwood")


def test_a_drafted_match_comes_to_the_totals_in_the_manual(browser, tmp_path):
    with Site(tmp_path / "site") as site:
        server = site.serve(with_leadin_pictures(competition(tmp_path / "files")), "--no-worker")
        systems(site, **SYSTEMS)
        host, screen = Seat(browser, site, 1280, 800), Seat(browser, site, 1920, 1080)
        owls = Seat(browser, site, 375, 667, has_touch=True)
        owls.page.add_init_script("delete window.SharedWorker")  # As in some phones' browsers.
        link = open_the_room(host, site)
        screen.page.goto(f"{link}?screen")
        (spectator := Player(site.url)).watch(link)
        owls.page.goto(link)
        owls.page.get_by_label("Your team").fill("Owls")
        owls.click("Join")
        host.sees("Owls")
        host.page.get_by_placeholder("A new team").fill("Larks")
        host.click("Add a team")
        screen.sees("Larks")
        snap("hall-lobby", host, owls, screen)

        def part(seat, first, final=None, between=lambda: None):
            host.click("Next")
            seat.say(first)
            seat.at("choice")
            between()
            seat.click("Stand by it" if final is None else "Look")
            if final:
                seat.page.locator(".suggestion", has_text=final).click()
                offered = screen.page.locator(".suggestion", has_text=final)
                expect(offered).to_have_css("opacity", "1", timeout=PATIENCE)
                snap(f"looked-{final}", host, owls, screen)
                host.click("Skip ahead")  # It sends what has been typed, on a phone or the laptop.
            elif final == "":
                seat.click("Abstain")
            host.at("review")

        def kill_the_server():
            server.kill()
            owls.sees("Connecting")
            site.serve("--no-worker")
            expect(owls.page.locator("#offline")).to_be_hidden(timeout=PATIENCE)
            owls.sees("You said “Uppsala”")
            spectator.watch(link)

        draft(host, owls, screen)
        set_mode(owls, "Birch", "Controlled")
        snap("modes", host, owls, screen)
        host.click("Start the match")

        owls.sees("Taurus")
        owls.page.get_by_role("button", name="Buzz", exact=True).tap()
        owls.say("Orion")
        host.at("review")
        snap("rebound", host, owls, screen)
        part(owls, "Sweden", between=lambda: sees_pictures(owls, "Lead-in", "This part"))
        sees_pictures(owls, "This part")
        part(owls, "Uppsala", "Stockholm", between=kill_the_server)
        part(owls, "Mars", "")
        host.click("Mute Cedar")
        screen.sees("muted")
        snap("abstained", host, owls, screen)

        host.click("Next")
        owls.sees("87% sure")
        snap("controlled", host, owls, screen)
        owls.page.get_by_role("button", name="Buzz for Birch").tap()
        host.at("review")
        part(owls, "nucleus", between=lambda: sees_pictures(owls))
        part(owls, "", "")
        part(owls, "Golgi")

        host.click("Next")
        owls.page.get_by_role("button", name="Buzz", exact=True).tap()
        owls.say("xylene")
        host.sees("✗ xylene")
        host.at("reading")
        host.click("Skip ahead")
        host.at("review")
        host.click("Next")
        set_mode(host, "Cedar", "Autonomous")
        host.click("Start the second half")
        host.at("review")
        for first, final in (("pi", None), ("e", "phi"), ("-1", None)):
            part(host, first, final)
        for _ in ("Tossup 5", "Tossup 6"):
            host.click("Next")
            host.click("Skip ahead")
        host.click("Finish")
        screen.sees("Winner: Owls")
        snap("won", owls, screen)
        assert "confidence" not in json.dumps(spectator.events)

        host.follow("Scoresheet")
        assert on_the_scoresheet(host.page) == worked_example()
        host.look("human-scoresheet")
        host.press("Accept Taurus")  # The Owls lose a rebound and a bonus, and the Larks gain 9.
        expect(screen.page.locator("#scores .score")).to_have_text(["13", "33"], timeout=PATIENCE)
        host.page.goto(f"{PRACTICE}play/")
        expect(host.page.get_by_label("Wins and losses")).to_contain_text("Larks200Owls020")
        host.look("human-play")
        assert "Traceback" not in site.log.read_text()
