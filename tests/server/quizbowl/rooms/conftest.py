from types import SimpleNamespace

import pytest

from podium.server.quizbowl.rooms import store, visibility
from podium.server.quizbowl.rooms.views import browser_of
from tests.server.conftest import Visitor
from tests.server.quizbowl.rooms.live import FORM, PRACTICE


class Table:
    """A room, played through its routes on a clock that the test winds. A word takes a second."""

    def __init__(self, host, wall, systems=(), phase=PRACTICE, **settings):
        self.url = host.post(f"{phase}play/", FORM | settings | {"systems": systems}).url
        self.host, self.wall, self.code = host, wall, self.url.split("/")[2]

    def join(self, team):
        player = Visitor()
        player.get(self.url)
        assert self.move(player, "join", team=team) == 204
        return player

    def move(self, who, action, **fields):
        state = store.read(self.code).state
        form = {"action": action, "step": state.step, "turn": state.turn.index, "prompts": 0}
        return who.post(f"{self.url}move", form | fields).status_code

    def say(self, who, guess, prompts=0):
        assert self.move(who, "answer", guess=guess, prompts=prompts) == 204

    def next(self):
        """With the moment that a skip leaves for screens to send what has been typed."""
        assert self.move(self.host, "next") == 204
        while store.read(self.code).state.hurried:
            self.wait(0.5)

    def go_to(self, title):
        while self.seen().get("title") != title:
            self.next()

    def wait(self, seconds):
        """As a server does while someone watches."""
        for _ in range(round(2 * seconds)):
            self.wall.now += 0.5
            store.beat([self.code])
            store.move(self.code)

    def seen(self, who=None, *, screen=False):
        match = store.read(self.code).now()
        cookies = {name: each.value for name, each in who.cookies.items()} if who else {}
        browser = browser_of(SimpleNamespace(COOKIES=cookies))
        viewer = visibility.Viewer(moderator=who is self.host)
        return visibility.view(match, viewer.at(match.state, browser, screen=screen))

    def correct(self, turn, target, correct):
        form = {"turn": turn, "target": target, "correct": correct}
        assert self.host.post(f"{self.url}scoresheet/", form).status_code == 302

    @property
    def scores(self):
        return {each["name"]: each["points"] for each in self.seen()["sides"]}


@pytest.fixture
def table(organiser, monkeypatch):
    wall = SimpleNamespace(now=1_000.0)
    monkeypatch.setattr(store, "time", SimpleNamespace(time=lambda: wall.now))
    return lambda *systems, host=organiser, **settings: Table(host, wall, systems, **settings)
