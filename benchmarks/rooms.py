"""From a buzz to the lock-out of the whole room, with one room and with twenty, on PostgreSQL.

Rooms play the practice game and the Human Rules by turns.
"""

import asyncio
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

from measure import check

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.server.live import Cluster, Site
from tests.server.quizbowl.rooms.live import Player, competition, systems

ROOMS, WORDS_A_MINUTE = 20, 200
PLAYERS = {"practice": 8, "human": 6}
ALONE_SECONDS, CROWDED_SECONDS = 12, 12


class Phone:
    """A player on bare sockets, since an HTTP library for 160 would load the same two cores."""

    def __init__(self, port: int, room: str, cookies: dict[str, str]) -> None:
        self.port, self.room, self.view, self.seen_at = port, room, {}, 0.0
        self.changed = asyncio.Event()
        cookie = "; ".join(map("=".join, cookies.items()))
        self.headers = f"Host: 127.0.0.1\r\nCookie: {cookie}\r\nX-CSRFToken: {cookies['csrftoken']}"

    async def watch(self) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(f"GET {self.room}events HTTP/1.1\r\n{self.headers}\r\n\r\n".encode())
        try:
            async for line in reader:
                if line.startswith(b'data: {"step"'):
                    self.seen_at, self.view = time.perf_counter(), json.loads(line[6:])
                    self.changed.set()
        finally:
            writer.close()

    async def past(self, step: int) -> dict:
        while self.view.get("step", -1) <= step:
            self.changed.clear()
            await self.changed.wait()
        return self.view

    async def move(self, action: str, **fields: object) -> bool:
        body = urlencode({"action": action, "step": self.view["step"], "prompts": 0} | fields)
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(
            f"POST {self.room}move HTTP/1.1\r\n{self.headers}\r\nContent-Length: {len(body)}\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}".encode()
        )
        status = int((await reader.readline()).split()[1])
        writer.close()
        assert status in (204, 409), status
        return status == 204


async def set_up(phones: list[Phone]) -> None:
    """Up to the first tossup. Each drafting team controls a system, and so is sent its outputs."""
    host, step = phones[0], -1
    while (view := await host.past(step))["stage"] != "reading":
        step = view["step"]
        await asyncio.gather(*(phone.past(step - 1) for phone in phones))
        captains = {phone.view["you"]: phone for phone in phones}
        if view["stage"] == "draft":
            [picker] = (captains[side["side"]] for side in view["sides"] if side["owes"])
            free = next(each["system"] for each in view["pool"] if not each["taken_by"])
            await picker.move("pick", system=free)
            continue
        for side in view["sides"] if view["stage"] == "break" else ():
            system = side["systems"][0]["system"]
            await captains[side["side"]].move("mode", system=system, mode="controlled")
        await host.move("next")
    await host.move("pause")


async def play(phones: list[Phone], draw: random.Random, waits: list[float], pace: float) -> None:
    """Every team buzzes on every tossup, and answers every bonus that it gets.

    All are wrong, but for the Human Rules' first rebound, so that those rooms play a bonus too.
    `pace` shortens the pauses, which lets a lone room give enough buzzes in a few seconds.
    """

    async def pause(shortest: float, longest: float) -> None:
        await asyncio.sleep(pace * draw.uniform(shortest, longest))

    async def answer(phone: Phone, longest: float, guess: str = "Something else") -> None:
        await pause(0.5, longest)
        await phone.move("answer", guess=guess)

    host, step = phones[0], -1
    await pause(0, 2)
    await host.move("resume")
    while (view := await host.past(step))["stage"] != "over":
        step, stage = view["step"], view["stage"]
        await asyncio.gather(*(phone.past(step - 1) for phone in phones))
        free = {side["side"] for side in view["sides"] if side["waiting"]}
        able = list({p.view["you"]: p for p in phones if p.view["you"] in free}.values())
        if stage == "reading" and able:
            await asyncio.sleep(not view["tokens"])
            await pause(0.2, 1.5)
            sent, buzzer = time.perf_counter(), draw.choice(able)
            if await buzzer.move("buzz", step=step):
                await asyncio.gather(*(phone.past(step) for phone in phones))
                waits.append(max(phone.seen_at for phone in phones) - sent)
                wins = "systems" in view["sides"][0] and view["turn"] == 0 and view["buzzes"]
                await answer(buzzer, 1, *["Orion"] * bool(wins))
        elif stage in ("first", "final"):
            await asyncio.gather(*(answer(phone, 5) for phone in able))
        elif stage == "choice":
            await able[0].move("look")
        elif stage in ("review", "break") or (stage == "ruling" and pace < 1):
            await pause(0, 2)
            await host.move("next", step=step)


async def measure(rooms: list[list[Phone]], seconds: float) -> list[float]:
    waits: list[float] = []
    pace = 1 if len(rooms) > 1 else 0.1
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(phone.watch()) for phones in rooms for phone in phones]
        await asyncio.gather(*map(set_up, rooms))
        tasks += [
            group.create_task(play(phones, random.Random(seed), waits, pace))
            for seed, phones in enumerate(rooms)
        ]
        await asyncio.sleep(seconds)
        for task in tasks:
            task.cancel()
    return waits


def seated(site: Site, players: list[Player], entries: list[str], game: str) -> list[Phone]:
    room = players[0].open_room(entries, words_a_minute=WORDS_A_MINUTE, game=game)
    teams = 2 if game == "human" else PLAYERS[game]
    for number, player in enumerate(own := players[: PLAYERS[game]]):
        player.http.post(f"{room}move", data={"action": "join", "team": f"Team {number % teams}"})
    return [Phone(site.port, room, dict(player.http.cookies)) for player in own]


def main() -> bool:
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(shutil.which("pg_config")) as cluster,
        Site(Path(folder) / "site", PODIUM_DATABASE_URL=cluster.database()) as site,
    ):
        site.serve(competition(Path(folder) / "files"), "--no-worker")
        thinking = (*((at, "?", at / 100) for at in range(1, 50, 7)), (50, "?"))
        entries = systems(site, Ash=([thinking] * 6, ["?"] * 18), Birch=([thinking] * 6, []))
        players = [Player(site.url) for _ in range(max(PLAYERS.values()))]
        waits: dict[int, list[float]] = {1: [], ROOMS: []}
        # The lone rooms and the twenty take turns, so that a busy spell slows both.
        for game in PLAYERS:
            alone = [seated(site, players, entries, game)]
            waits[1] += asyncio.run(measure(alone, ALONE_SECONDS))
            games = islice(cycle(PLAYERS), ROOMS)
            crowd = [seated(site, players, entries, each) for each in games]
            waits[ROOMS] += asyncio.run(measure(crowd, CROWDED_SECONDS))
    for count, own in waits.items():
        median = 1000 * statistics.median(own)
        print(f"{count} at once: {len(own)} buzzes, with a median of {median:.1f} ms")
    lone, crowded = (
        1000 * statistics.quantiles(own, n=20, method="inclusive")[-1] for own in waits.values()
    )
    return check("95th percentile, 20 rooms ÷ one", crowded, lone, "ms", at_most=3)


if __name__ == "__main__":
    sys.exit(not main())
