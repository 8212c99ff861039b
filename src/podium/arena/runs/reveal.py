"""Revealing one question. A picture's file exists only while it may be seen."""

import secrets
from collections.abc import Callable
from pathlib import Path

from podium.arena.runs.redaction import RedactedQuestion
from podium.arena.systems.interface import Call, Kind, OpenSystem, Step
from podium.files import InputError


class Reveal:
    def __init__(
        self,
        kind: Kind,
        question: RedactedQuestion,
        system: OpenSystem,
        warn: Callable[[str], None],
    ) -> None:
        self._kind, self._question, self._system, self._warn = kind, question, system, warn
        self._opaque_id = secrets.token_hex(8)
        self._steps: list[Step] = []
        self._shown: dict[str, Path] = {}

    def through(self, index: int) -> Call:
        """The call for one clue. A tossup's has every step before it; a part stands alone."""
        if self._kind == "bonus":
            clue = self._question.clues[index]
            self.clear(but=clue.pictures)
            step = Step(clue.text, self._show(clue.pictures))
            leadin, shared = self._question.leadin, self._show(self._question.leadin_pictures)
            return Call("bonus", self._opaque_id, [step], leadin, clue.at, shared)
        for clue in self._question.clues[len(self._steps) : index + 1]:
            text, pictures = self._steps[-1] if self._steps else ("", ())
            text = f"{text} {clue.text}" if text and clue.text else text or clue.text
            self._steps.append(Step(text, pictures + self._show(clue.pictures)))
        return Call("tossup", self._opaque_id, self._steps)

    def clear(self, but: list[str] | None = None) -> None:
        for name in self._shown.keys() - (but or ()):
            self._shown.pop(name).unlink(missing_ok=True)

    def _show(self, names: list[str]) -> tuple[str, ...]:
        for name in names:
            if name in self._question.files and name not in self._shown:
                self._write(name)
        return tuple(self._shown[name].name for name in names if name in self._shown)

    def _write(self, name: str) -> None:
        """Only the pixels are passed on: a file's name and metadata can give the answer away."""
        from podium.files.pictures import load_picture

        try:
            picture = load_picture(Path(self._question.files[name]), self._system.longest_side)
        except InputError as error:
            del self._question.files[name]
            self._warn(f"{error}; its question plays without it")
        else:
            # Two questions in flight can begin with the same words and picture.
            own = f"{self._opaque_id}-" if self._system.concurrency > 1 else ""
            self._shown[name] = self._system.pictures / f"{own}{name}.png"
            picture.save(self._shown[name], compress_level=1)
