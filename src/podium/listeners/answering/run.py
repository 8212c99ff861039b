"""The run over a benchmark. A fault of one item costs that item, and one of them all stops it."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from podium.audio import Item
from podium.audio.rules import PUBLISHED
from podium.extras import MissingExtraError
from podium.files import InputError, quote
from podium.listeners.answering.writer import SubmissionWriter
from podium.listeners.clips import Clip, load_clip
from podium.listeners.errors import ItemError, UnavailableError
from podium.listeners.evidence import Contestant, Reply
from podium.models import EndpointError, RefusalError

MAX_FAILURES_IN_A_ROW = 5


@dataclass
class Counts:
    """What became of the items: answered now, kept from an earlier start, or lost to a fault."""

    answered: int = 0
    kept: int = 0
    unreadable: int = 0
    failed: int = 0

    def __str__(self) -> str:
        parts = [f"Answered {self.answered:,}"]
        if self.kept:
            parts.append(f"kept {self.kept:,} from before")
        if lost := self.unreadable + self.failed:
            parts.append(f"lost {lost:,}, which running it again will retry")
        return f"{', '.join(parts)}."


@dataclass
class Run:
    writer: SubmissionWriter
    audio_folder: Path
    open_contestant: Callable[[], Contestant]
    guesses: bool
    """Whether a lost item gets a choice. On the Single Model track only the model may answer."""
    warn: Callable[[str], object]

    @cached_property
    def _contestant(self) -> Contestant:
        """Loaded at the first clip that needs it, since that can take minutes."""
        return self.open_contestant()

    def answer(self, items: Sequence[Item], progress: Callable[[int, int], object]) -> Counts:
        due = [item for item in items if not self.writer.answered(item, self._digest)]
        counts, streak = Counts(kept=len(items) - len(due)), 0
        # Those that failed before come last, or they could stop every start at the same place.
        for done, item in enumerate(sorted(due, key=self.writer.tried), counts.kept):
            progress(done, len(items))
            is_new, digest = not self.writer.tried(item), self._digest(item)
            try:
                clip = self._clip(item)
            except InputError as error:
                self.warn(f"item {quote(item.id)} is lost: {error}")
                self._record_failure(
                    item, digest, error.problems[0].cause, "I could not read the audio"
                )
                counts.unreadable += 1
                continue
            if (failure := self._attempt(item, clip, digest)) is None:
                counts.answered, streak = counts.answered + 1, 0
                continue
            self.warn(f"item {quote(item.id)} is lost: {failure}")
            self._record_failure(item, digest, failure, "I failed while working on the audio")
            counts.failed, streak = counts.failed + 1, streak + is_new
            if streak == MAX_FAILURES_IN_A_ROW:
                raise UnavailableError(f"{streak} items in a row failed, the last with: {failure}")
        progress(len(items), len(items))
        return counts

    def _path(self, item: Item) -> Path:
        """A benchmark that was written on Windows may have backslashes for slashes."""
        return self.audio_folder / item.audio_path.replace("\\", "/")

    def _digest(self, item: Item) -> str | None:
        with suppress(OSError, ValueError):
            if self._path(item).is_file():
                with self._path(item).open("rb") as file:
                    return hashlib.file_digest(file, "sha256").hexdigest()
        return None

    def _clip(self, item: Item) -> Clip:
        if not item.audio_path:
            raise InputError("it has no `audio_path`")
        return load_clip(self._path(item), lambda flaw: self.warn(str(flaw)))

    def _attempt(self, item: Item, clip: Clip, digest: str | None) -> str | None:
        """Record the contestant's reply, or return why there is none."""
        contestant, began = self._contestant, time.monotonic()
        try:
            reply = ask(contestant, clip, item.question, item.choices)
        except ItemError as error:
            return str(error)
        if (length := len(reply.thinking)) >= PUBLISHED.chain_limit:
            # One such chain would get the whole submission refused.
            reply = replace(reply, thinking=reply.thinking[: PUBLISHED.chain_limit - 1])
            cut = f"has {length:,} characters; cut to {len(reply.thinking):,}"
            self.warn(f"the chain of {quote(item.id)} {cut}")
        if reply.log.get("cut_off"):
            self.warn(f"the reply to {quote(item.id)} was stopped by the limit on tokens")
        calls: Any = reply.log.get("calls", ())
        for call in calls:
            if call.get("error"):
                self.warn(f"the tool {call['tool']} failed on {quote(item.id)}: {call['error']}")
        facts = {
            "audio_sha256": digest,
            "audio_seconds": round(clip.seconds, 3),
            "seconds": round(time.monotonic() - began, 3),
            "error": None,
        }
        self.writer.record(item, reply, facts)
        return None

    def _record_failure(self, item: Item, digest: str | None, cause: str, admission: str) -> None:
        guess = Reply(f"{admission}, so this answer is a guess.", next(filter(None, item.choices)))
        facts = {"audio_sha256": digest, "error": cause}
        self.writer.record(item, guess if self.guesses else Reply("", ""), facts)


def ask(contestant: Contestant, clip: Clip, question: str, choices: Sequence[str]) -> Reply:
    """The contestant's reply. Whatever goes wrong with this item alone becomes an ItemError."""
    try:
        return contestant.answer(clip, question, choices)
    except (ItemError, UnavailableError, InputError, MissingExtraError):
        raise
    except RefusalError as error:
        raise ItemError(str(error)) from None
    except EndpointError as error:
        raise UnavailableError(str(error)) from None
    except Exception as error:  # A user's own tool may raise anything.
        raise ItemError(f"{type(error).__name__}: {error}") from error
