"""A match in Chromium: two teams, two systems, a moderator and a projector."""

import os
from pathlib import Path

from playwright.sync_api import expect

from tests.server.live import Site
from tests.server.person import PATIENCE, Person
from tests.server.quizbowl.rooms.live import PRACTICE, Player, competition, systems

OWLS, LARKS = "<b>Ωwls</b>", "Larks"

# The right answer, what Ash and Birch suggest, and each team's first and final answers.
#                                                          Ash     Birch   (* chosen, + − boost)
PARTS = [
    ("Sweden", "Sweden", "Finland", ("Norway", "Sweden"), ("Sweden", "Finland")),  # *+  *−
    ("Stockholm", "Stockholm", "Stockholm", ("", "Stockholm"), ("Stockholm",) * 2),  # *+  *+
    ("Vasa", "Kronan", "Vasa", ("Mars", "Kronan"), ("Titanic", "the Wasa")),  # *   *+
    ("mitochondria", "mitochondria", "nucleus", ("nucleus",) * 2, ("", "mitochondria")),  # *+
    ("ribosomes", "ribosomes", "lysosome", ("ribosome", "ribosomes"), ("vacuole", "lysosome")),  # *
    ("Golgi", "the stack", "ER", ("", "the stack"), ("Golgi body",) * 2),  # *+ once overruled
]
# On 12 parts each. Ash: chosen 5, helped 4. Birch: chosen 4, helped 2, misled 1.
# An event adds Cedar: on 10 parts, chosen 1, helped 1.
# Their bonus accuracies are 4/18, 2/18 and 1/18, whose distances from the mean are as 5, −1, −4.
# In sixtieths, the boosts 20, 5, 6 have mean 31/3 and slope 71/42, and leave 17/14, −51/14, 17/7.
# The shares chosen 25, 20, 6 have mean 17 and slope 81/42, and leave −23/14, 69/14, −23/7.
TABLE = {
    "Ash": ["22.2%", "12", "4", "0", "+33.3%", "+2.0%", "5", "41.7%", "-2.7%"],
    "Birch": ["11.1%", "12", "2", "1", "+8.3%", "-6.1%", "4", "33.3%", "+8.2%"],
    "Cedar": ["5.6%", "10", "1", "0", "+10.0%", "+4.0%", "1", "10.0%", "-5.5%"],
}
EVENT = "room,team,qid,part,first_answer,final_answer,system\n" + "".join(
    f"Town hall,Table {n},sample-b-1,1,Norway,{'Norway' if n else 'Sweden'},Cedar\n"
    for n in range(10)
)


class Seat(Person):
    def __init__(self, browser, site, width, height, **options):
        if not os.environ.get("SCREENSHOTS"):
            options["device_scale_factor"] = 0.25  # The same layout, with far less to paint.
        super().__init__(browser, site, viewport={"width": width, "height": height}, **options)

    def at(self, stage):
        expect(self.page.locator("#room")).to_have_attribute("data-stage", stage, timeout=PATIENCE)

    def click(self, button):
        self.page.get_by_role("button", name=button).first.click()

    def say(self, guess):
        self.page.get_by_label("Your answer").fill(guess)
        self.page.keyboard.press("Enter")

    def sees_a_picture(self):
        loaded = "document.querySelector('#pictures img')?.naturalWidth > 0"
        self.page.wait_for_function(f"() => {loaded}")

    def snap(self, name):
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"room-{name}-{width}.png")
        assert self.faults == []


def snap(name, *seats):
    for seat in seats:
        seat.snap(name)


def play_the_first_tossup(host, owls, larks, screen):
    host.click("Start the match")
    owls.sees("Horsehead")
    larks.sees_a_picture()
    host.click("Pause")
    owls.sees("Paused")
    assert "three-star" not in owls.page.content()
    snap("reading", owls, larks, screen)
    host.click("Resume")
    larks.page.get_by_role("button", name="Buzz").tap()
    owls.sees("Larks buzzed")
    expect(owls.page.get_by_role("button", name="Buzz")).to_be_disabled()
    larks.page.get_by_label("Your answer").fill("Taur")
    larks.page.reload()
    expect(larks.page.get_by_label("Your answer")).to_have_value("Taur", timeout=PATIENCE)
    snap("answering", larks, screen)
    larks.say("Taurus")
    expect(owls.page.get_by_role("button", name="Buzz")).to_be_enabled(timeout=PATIENCE)
    owls.page.keyboard.press("Space")
    owls.say("Orion")
    host.at("review")
    expect(screen.page.locator("#text .pin")).to_have_text(["1", "2", "3"])
    screen.sees("Ash Lab: Ashwould have said✓ Orion")
    snap("review", host, owls, larks, screen)


def play_a_part(number, host, teams, interrupt):
    _, ash, birch, *answers = PARTS[number]
    host.page.get_by_role("button", name="Next").dblclick(delay=100)
    for team, (first, _) in zip(teams, answers, strict=True):
        team.at("first")
        if number == 0:
            team.sees_a_picture()
        team.say(first)
    for team, (_, final) in zip(teams, answers, strict=True):
        team.at("final")
        offered = team.page.locator(".suggestion")
        assert sorted(offered.locator("b").all_inner_texts()) == sorted([ash, birch])
        expect(offered.first).to_contain_text("75% sure")
        expect(offered.first).to_contain_text("It <i>came</i> to me.")
        team.snap(f"suggestions-{number}")
        if final in (ash, birch):
            offered.filter(has_text=final).first.click()
            interrupt(number, team, lambda team=team: team.click("Answer"))
        elif number == 2:  # The moderator does not wait for it to be sent.
            team.page.get_by_label("Your answer").fill(final)
            host.click("Skip ahead")
        else:
            team.say(final)
    host.at("review")


def arrive_late(wrens, host, link):
    """They are let in, and lose their connection with an answer on its way."""
    wrens.page.goto(link)
    wrens.page.get_by_placeholder("A new team").fill("Wrens")
    wrens.page.keyboard.press("Enter")
    wrens.sees("You have asked to join Wrens")
    host.sees("Someone asks to join Wrens")
    snap("late", host, wrens)
    host.click("Let them in")
    host.click("Next")
    wrens.click("Buzz")
    wrens.at("answering")
    wrens.page.route("**/move", lambda request: request.abort())
    wrens.say("benzene")
    host.click("Skip ahead")
    wrens.at("ruling")
    wrens.page.unroute("**/move")
    wrens.sees("The answer 'benzene' came too late")
    wrens.snap("too-late")
    host.at("reading")
    host.click("Skip ahead")
    host.at("review")


def open_many_tabs(seat, link):
    """A browser gives a site six connections, and these tabs are in two rooms."""
    seat.page.context.set_default_timeout(PATIENCE)
    other = seat.page.context.new_page()
    other.goto(f"{PRACTICE}play/")
    other.get_by_role("button", name="Play against Ash").click()
    other.get_by_role("button", name="Close to new players").wait_for()
    tabs = [seat.page.context.new_page() for _ in range(6)]
    for tab, url in zip(tabs, [link, f"{link}?screen", other.url] * 2, strict=True):
        tab.goto(url)
    other.get_by_role("button", name="Close to new players").click()
    for tab in tabs:
        text = "Let new players in" if tab.url == other.url else "Winner"
        expect(tab.locator("#room")).to_contain_text(text, timeout=PATIENCE)
    for tab in (other, *tabs):
        tab.close()


def fill_a_projector(screen, site, entries):
    """With 16 teams, a bonus's result and every score fit, in type of 24 pixels or more."""
    host = Player(site.url)
    room = host.open_room(entries)
    for number in range(16):
        host.http.cookies.set("podium_player", f"phone-{number}", host.http.base_url.host)
        host.http.post(f"{room}move", data={"action": "join", "team": f"Table number {number}"})
    screen.page.goto(f"{room}?screen")
    host = Player(site.url)
    host.sign_in(*site.organiser())
    host.watch(room)
    for stage in ("reading", "ruling", "review", "first", "final", "review"):
        host.move("next")
        host.sees(stage=stage)
    rows = screen.page.locator("#results p, #scores th")
    expect(rows).to_have_count(16 + 16 + len(entries), timeout=PATIENCE)
    screen.sees_a_picture()
    screen.snap("sixteen")
    measured = "(all) => all.map((e) => [getComputedStyle(e).fontSize, e.getBoundingClientRect()])"
    for size, box in rows.evaluate_all(measured):
        assert float(size.removesuffix("px")) >= 24
        assert box["bottom"] <= 1080


def test_a_match_gives_the_awards_worked_out_by_hand(browser, tmp_path):
    with Site(tmp_path / "site") as site:
        servers = [site.serve(competition(tmp_path / "files"), "--no-worker")]
        entries = systems(
            site,
            Ash=([(55, "Orion"), (7, "Bram Stoker")], [part[1] for part in PARTS]),
            Birch=([None, (14, "Mary Shelley")], [part[2] for part in PARTS]),
            Cedar=([], ["Sweden"]),
        )
        host, owls = Seat(browser, site, 1280, 800), Seat(browser, site, 1280, 800)
        larks = Seat(browser, site, 375, 667, has_touch=True)
        screen = Seat(browser, site, 1920, 1080)
        host.page.goto(f"/sign-in/?next={PRACTICE}play/")
        host.sign_in(*site.organiser())
        host.page.get_by_label("Name of the room").fill("Friday match")
        for label in ("Ash Lab: Ash", "Birch Lab: Birch", "counts for the awards"):
            host.page.get_by_label(label).check()
        host.page.get_by_label("Words a minute").fill("300")
        host.page.get_by_label("Seconds to answer").fill("120")
        host.press("Open the room")
        link = host.page.locator(".link-text").inner_text()
        screen.page.goto(f"{link}?screen")
        for team, name in ((owls, OWLS), (larks, LARKS)):
            team.page.goto(link)
            team.page.get_by_label("Your team").fill(name)
            team.page.keyboard.press("Enter")
            screen.sees(name)
        snap("lobby", host, larks, screen)

        def interrupt(number, team, answer):
            """One answer is given with no connection, and another while the server is dead."""
            if (number, team) == (0, larks):
                team.page.context.set_offline(True)
                answer()
                team.page.context.set_offline(False)
            elif (number, team) == (3, larks):
                servers[-1].kill()
                team.sees("Connecting")
                answer()
                servers.append(site.serve("--no-worker"))
            else:
                answer()

        play_the_first_tossup(host, owls, larks, screen)
        for number in range(6):
            if number == 3:
                host.click("Next")
                screen.sees("Birch Lab: Birch✓ Mary Shelley+13")
                host.at("review")
            play_a_part(number, host, (owls, larks), interrupt)
        snap("part", host, larks, screen)
        host.page.locator(".said", has_text="the stack").first.get_by_role("button").click()
        arrive_late(Seat(browser, site, 375, 667), host, link)
        host.click("End the match")
        screen.at("over")
        snap("over", larks, screen)
        open_many_tabs(larks, link)
        larks.follow("Scoresheet")
        larks.look("scoresheet")

        host.page.goto(f"{PRACTICE}play/")
        file = {"name": "event.csv", "mimeType": "text/csv", "buffer": EVENT.encode()}
        host.page.get_by_label("CSV file").set_input_files(file)
        host.press("Import")
        host.look("play")
        owls.follow("Awards")
        table = owls.page.get_by_label("Human play")
        for name, cells in TABLE.items():
            shown = table.locator("tr", has_text=name).locator("td").all_inner_texts()
            assert [text.split()[0] for text in shown] == cells
        winners = owls.page.get_by_label("Human awards").locator("b")
        expect(winners).to_have_text(["Ash Lab", "Cedar Lab", "Ash Lab", "Birch Lab"])
        owls.look("awards")
        fill_a_projector(screen, site, entries)
        assert "Traceback" not in site.log.read_text()
