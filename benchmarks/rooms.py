"""From a buzz to the lock-out of the whole room, with one room and with twenty, on PostgreSQL."""

import asyncio
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from measure import check

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.server.live import Cluster, Site
from tests.server.quizbowl.rooms.live import Player, competition, systems

ROOMS, PLAYERS, WORDS_A_MINUTE = 20, 8, 200
ALONE_SECONDS, CROWDED_SECONDS = 120, 60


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


async def play(phones: list[Phone], draw: random.Random, waits: list[float]) -> None:
    """A whole match. Every team buzzes on every tossup and is wrong, and answers every bonus."""

    async def answer(phone: Phone, longest: float) -> None:
        await asyncio.sleep(draw.uniform(0.5, longest))
        await phone.move("answer", guess="Something else")

    host, step = phones[0], -1
    while (view := await host.past(step))["stage"] != "over":
        step = view["step"]
        await asyncio.gather(*(phone.past(step - 1) for phone in phones))
        free = {side["side"] for side in view["sides"] if side["waiting"]}
        able = [phone for phone in phones if phone.view["you"] in free]
        if view["stage"] == "reading" and able:
            await asyncio.sleep(draw.uniform(0.2, 1.5) + (not view["tokens"]))
            sent = time.perf_counter()
            if await draw.choice(able).move("buzz", step=step):
                await asyncio.gather(*(phone.past(step) for phone in phones))
                waits.append(max(phone.seen_at for phone in phones) - sent)
                await answer(
                    next(p for p in phones if p.view["you"] == p.view["buzzes"][-1]["side"]), 1
                )
        elif view["stage"] in ("first", "final"):
            await asyncio.gather(*(answer(phone, 5) for phone in able))
        elif view["stage"] in ("lobby", "review"):
            await asyncio.sleep(draw.uniform(0, 2 if step else 10))
            await host.move("next")


async def measure(rooms: list[list[Phone]], seconds: float) -> list[float]:
    waits: list[float] = []
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(phone.watch()) for phones in rooms for phone in phones]
        await asyncio.gather(*(phone.past(-1) for phones in rooms for phone in phones))
        tasks += [
            group.create_task(play(phones, random.Random(seed), waits))
            for seed, phones in enumerate(rooms)
        ]
        await asyncio.sleep(seconds)
        for task in tasks:
            task.cancel()
    return waits


def seated(site: Site, players: list[Player], entries: list[str]) -> list[Phone]:
    room = players[0].open_room(entries, words_a_minute=WORDS_A_MINUTE)
    for number, player in enumerate(players):
        player.http.post(f"{room}move", data={"action": "join", "team": f"Team {number}"})
    return [Phone(site.port, room, dict(player.http.cookies)) for player in players]


def main() -> bool:
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(shutil.which("pg_config")) as cluster,
        Site(Path(folder) / "site", PODIUM_DATABASE_URL=cluster.database()) as site,
    ):
        site.serve(competition(Path(folder) / "files"), "--no-worker")
        entries = systems(site, Ash=([(50, "?")] * 6, ["?"] * 18), Birch=([], ["!"] * 18))
        players = [Player(site.url) for _ in range(PLAYERS)]
        waits: dict[int, list[float]] = {1: [], ROOMS: []}
        # The lone room and the twenty take turns, so that a busy spell slows both.
        for count, seconds in ((1, ALONE_SECONDS), (ROOMS, CROWDED_SECONDS)) * 2:
            rooms = [seated(site, players, entries) for _ in range(count)]
            waits[count] += asyncio.run(measure(rooms, seconds))
    for count, own in waits.items():
        median = 1000 * statistics.median(own)
        print(f"{count} × {PLAYERS} players: {len(own)} buzzes, with a median of {median:.1f} ms")
    alone, crowded = (1000 * statistics.quantiles(own, n=20)[-1] for own in waits.values())
    return check("95th percentile, 20 rooms ÷ one", crowded, alone, "ms", at_most=3)


if __name__ == "__main__":
    sys.exit(not main())
