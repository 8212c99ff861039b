"""Telling whether a call goes on with the last question or starts a new one."""

from .candidates import Candidates
from .index import Index

_PARTS_REMEMBERED = 4


class QuestionTracker:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._tossup = Candidates(index)
        self._leadin = ""
        self._parts: list[str] = []

    def tossup(self, text: str) -> Candidates:
        """The same as for a fresh start on `text`, but with only its new words to work through."""
        if not self._tossup.query.extend(text):
            self._tossup = Candidates(self._index)
            self._tossup.query.extend(text)
        return self._tossup

    def part(self, leadin: str, part: str) -> Candidates:
        """A lead-in is a clue to the first part. To later parts it is context, as that part is."""
        if leadin != self._leadin or not leadin.strip():
            self._leadin, self._parts = leadin, []
        if part not in self._parts:
            # Sets that give every bonus one lead-in would otherwise pile up unrelated parts.
            self._parts = [*self._parts, part] if len(self._parts) < _PARTS_REMEMBERED else [part]
        earlier = self._parts[: self._parts.index(part)]
        context = " ".join([leadin, *earlier]) if earlier else ""
        candidates = Candidates(self._index, len(earlier) + 1, context)
        candidates.query.extend(part if earlier else f"{leadin} {part}")
        return candidates
