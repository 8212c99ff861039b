"""Server-sent events for the rooms that this process has browsers in.

One task a room keeps its time, however many watch it. A move made here is published at once, one
made by another server comes through PostgreSQL's NOTIFY, and the beat finds any that was missed.
"""

import asyncio
import contextvars
import itertools
import json
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection

from podium.server.quizbowl.rooms import store, tossups, visibility
from podium.server.quizbowl.rooms.store import Snapshot
from podium.server.quizbowl.rooms.visibility import Viewer

T = TypeVar("T")

_QUIET_BEATS = 5

logger = logging.getLogger(__name__)


class Channel:
    """One room's latest snapshot. A slow browser skips to it, so nothing queues up."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.watchers: set[asyncio.Event] = set()
        self.position = snapshot.now().position
        self.announced = snapshot.version
        self.closed = False
        self._changed = asyncio.Event()
        self._views: dict[Viewer, bytes] = {}

    def publish(self, snapshot: Snapshot) -> None:
        if snapshot.version > self.snapshot.version:
            self.snapshot, self.position = snapshot, snapshot.now().position
            self._changed.set()
            self.wake()
        elif snapshot.version == self.snapshot.version:
            self.set_clock(snapshot.clock)

    def set_clock(self, clock: store.Clock) -> None:
        if clock.ticked_at > self.snapshot.clock.ticked_at:
            self.snapshot = replace(self.snapshot, clock=clock)
            self._changed.set()

    def announce(self, version: int) -> None:
        self.announced = max(self.announced, version)
        self._changed.set()

    def wake(self) -> None:
        self._views.clear()
        for watcher in self.watchers:
            watcher.set()

    def view(self, viewer: Viewer, *, fresh: bool) -> bytes:
        """Teammates share a view. One who arrives later needs it fresh, for its countdown."""
        if fresh or viewer not in self._views:
            self._views[viewer] = _event("view", visibility.view(self.snapshot.now(), viewer))
        return self._views[viewer]

    async def keep_time(self) -> None:
        while True:
            self._changed.clear()
            snapshot = self.snapshot
            match = snapshot.now()
            if self.announced > snapshot.version:
                self.publish(await _in_a_thread(store.read, snapshot.code))
            elif match.overdue:
                self.publish(await _in_a_thread(store.move, snapshot.code))
            else:
                if match.position > self.position:
                    self.position = match.position
                    self.wake()
                token = tossups.next_token_at(match.state, match.question, match.now)
                dues = [at for at in (token, match.state.deadline) if at is not None]
                timed = dues and match.state.running
                seconds = max(min(dues) - match.now, 0.005) if timed else None
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await self._changed.wait()


@dataclass
class Watch:
    """One screen's part of a stream, and how far it has been told. `key` is on its events."""

    key: str
    snapshot: Snapshot
    browser: str
    screen: bool
    viewer: Viewer
    version: int | None = None
    position: int = 0

    def news(self, channel: Channel) -> bytes:
        """A whole view at each change, and between changes only the tokens that are new."""
        snapshot = channel.snapshot
        viewer = self.viewer.at(snapshot.state, self.browser, screen=self.screen)
        if self.version != snapshot.version:
            event = channel.view(viewer, fresh=self.version is None)
        elif viewer.admitted and channel.position > self.position:
            question = snapshot.questions[snapshot.state.turn.index]
            new = self.position, channel.position
            event = _event("tokens", visibility.reading(snapshot.state, question, *new, viewer))
        else:
            event = _event("alive", None)
        self.version, self.position = snapshot.version, channel.position
        return f"id: {self.key}\n".encode() + event


class Hub:
    def __init__(self) -> None:
        self._channels: dict[str, Channel] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closing = False

    def publish(self, snapshot: Snapshot) -> None:
        """From the thread that made a move."""
        if self._loop and (channel := self._channels.get(snapshot.code)):
            self._loop.call_soon_threadsafe(channel.publish, snapshot)

    def close(self) -> None:
        """End every stream, which a server that is stopping would otherwise wait for."""
        self._closing = True
        for channel in self._channels.values():
            channel.closed = True
            channel.wake()

    async def stream(self, watches: Sequence[Watch]) -> AsyncIterator[bytes]:
        """All of a browser's screens share one stream, since it gives a site six connections."""
        channels, woken = {}, asyncio.Event()
        for watch in watches:
            channels[code := watch.snapshot.code] = self._join(watch.snapshot)
            channels[code].watchers.add(woken)
        try:
            yield b"retry: 1000\n\n"
            while live := [each for each in watches if not channels[each.snapshot.code].closed]:
                woken.clear()
                yield b"".join(each.news(channels[each.snapshot.code]) for each in live)
                await woken.wait()
        finally:
            for code, channel in channels.items():
                channel.watchers.discard(woken)
                if not channel.watchers:
                    self._leave(code)

    def _join(self, snapshot: Snapshot) -> Channel:
        if not self._channels:
            self._loop = asyncio.get_running_loop()
            self._start("the beat", self._beat)
            if settings.DATABASE_URL:
                self._start("the listener", self._listen)
        if (channel := self._channels.get(snapshot.code)) is None:
            channel = self._channels[snapshot.code] = Channel(snapshot)
            channel.closed = self._closing
            self._start(snapshot.code, channel.keep_time)
        channel.publish(snapshot)
        return channel

    def _leave(self, code: str) -> None:
        del self._channels[code]
        for name in [code] if self._channels else list(self._tasks):
            self._tasks.pop(name).cancel()

    def _start(self, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        async def persist() -> None:
            while True:
                try:
                    await work()
                except Exception:
                    logger.exception("A room's task failed, and will be started again")
                await asyncio.sleep(store.BEAT_SECONDS)

        # It outlives the request that started it, and must not share that one's thread.
        self._tasks[name] = asyncio.create_task(persist(), context=contextvars.Context())

    async def _beat(self) -> None:
        for count in itertools.count(1):
            channels = dict(self._channels)
            found = await _in_a_thread(store.beat, list(channels))
            for code, channel in channels.items():
                if code not in found:
                    channel.closed = True
                elif found[code][0] == channel.snapshot.version:
                    channel.set_clock(found[code][1])
                else:
                    channel.announce(found[code][0])
                if channel.closed or (count + hash(code)) % _QUIET_BEATS == 0:
                    channel.wake()  # A browser that hears nothing takes the line for dead.
            await asyncio.sleep(store.BEAT_SECONDS)

    async def _listen(self) -> None:
        from psycopg import AsyncConnection

        async with await AsyncConnection.connect(settings.DATABASE_URL, autocommit=True) as line:
            await line.execute(f"LISTEN {store.CHANNEL}")
            async for notice in line.notifies():
                code, version = notice.payload.split()
                if channel := self._channels.get(code):
                    channel.announce(int(version))


HUB = Hub()


def _event(name: str, data: object) -> bytes:
    return f"event: {name}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode()


async def _in_a_thread(work: Callable[..., T], *arguments: object) -> T:
    def run() -> T:
        try:
            return work(*arguments)
        finally:
            connection.close()

    return await asyncio.to_thread(run)
