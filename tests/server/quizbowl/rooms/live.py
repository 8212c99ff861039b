"""Rooms on a site of real processes, and players who speak to it as the page's script does."""

import json
import threading
from datetime import UTC, datetime, timedelta

import httpx

from tests.conftest import ROOT
from tests.server.entries import QUIZ, competition_files
from tests.server.live import eventually

PRACTICE, FINAL = (f"/competitions/{QUIZ}/phases/{slug}/" for slug in ("practice", "final"))
FORM = {"name": "Hall", "packet": 0, "words_a_minute": 60, "answer_seconds": 10}


def competition(folder):
    return competition_files(folder, datetime.now(UTC).date() - timedelta(days=2))[QUIZ]


def systems(site, **runs):
    """Add systems, each by its commits and its bonus answers, and give their ids."""
    return site.python(
        f"import json, sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from tests.server.quizbowl.rooms.made import system\n"
        f"print(json.dumps([system(name, *run) for name, run in {runs!r}.items()]))"
    )


class Player:
    def __init__(self, server):
        self.http = httpx.Client(base_url=server, timeout=60, trust_env=False)
        self.http.get(f"{PRACTICE}play/")
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]
        self.view, self.events = None, []

    def sign_in(self, address, password):
        self.http.post("/sign-in/", data={"username": address, "password": password})
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]

    def open_room(self, systems, phase=PRACTICE, **settings):
        form = FORM | {"answer_seconds": 600, "systems": systems} | settings
        return self.http.post(f"{phase}play/", data=form).headers["Location"]

    def watch(self, room):
        self.room, self.view = room, None
        self.listener = threading.Thread(target=self._listen, daemon=True)
        self.listener.start()
        return eventually(lambda: self.view)

    def move(self, action, **fields):
        form = {"action": action, "step": self.view["step"], "prompts": 0} | fields
        return self.http.post(f"{self.room}move", data=form).status_code

    def sees(self, **wanted):
        return eventually(lambda: wanted.items() <= (view := self.view).items() and view)

    def _listen(self):
        try:
            with self.http.stream("GET", f"{self.room}events") as reply:
                for line in reply.iter_lines():
                    if line.startswith("data: ") and (data := json.loads(line[6:])):
                        self.events.append(data)
                        self.view = data if "stage" in data else self._with(**data)
        except httpx.TransportError:
            pass

    def _with(self, after, tokens):
        assert after <= len(self.view["tokens"])
        return self.view | {"tokens": self.view["tokens"][:after] + tokens}
