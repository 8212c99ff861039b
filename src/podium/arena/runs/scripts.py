"""Questions reduced to what a system may be shown. No answer gets past this module."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from podium.arena.systems.interface import Kind
from podium.quizbowl.questions import Bonus, Tossup
from podium.quizbowl.rules import Rules

KINDS: tuple[Kind, ...] = ("tossup", "bonus")


class Cue(NamedTuple):
    """What one point of a tossup adds, or one part of a bonus. `pictures` are opaque names."""

    at: int
    text: str
    pictures: list[str]


class Script(NamedTuple):
    """One question. `files` gives the source of each picture that is there."""

    qid: str
    leadin: str
    cues: list[Cue]
    files: dict[str, str]


class Scripts:
    """Every question's script, in nameless temporary files, so that memory stays flat.

    The hash covers all that can be shown and nothing else: a corrected answer leaves it alone.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._spools = {kind: tempfile.TemporaryFile() for kind in KINDS}  # noqa: SIM115
        self._hashes = {kind: hashlib.sha256() for kind in KINDS}
        self.counts = dict.fromkeys(KINDS, 0)
        self.missing = 0
        self.first_missing: list[str] = []

    @property
    def sha256(self) -> str:
        return hashlib.sha256(b"".join(part.digest() for part in self._hashes.values())).hexdigest()

    def add(self, questions: Iterable[Tossup | Bonus]) -> None:
        for question in questions:
            kind: Kind = "tossup" if isinstance(question, Tossup) else "bonus"
            script = (
                self._tossup(question) if isinstance(question, Tossup) else self._bonus(question)
            )
            shown = json.dumps(script[:3]).encode()
            self._hashes[kind].update(shown)
            self._spools[kind].write(b"[%b,%b]\n" % (shown, json.dumps(script.files).encode()))
            self.counts[kind] += 1

    def read(self, kind: Kind, start: int) -> Iterator[Script]:
        self._spools[kind].seek(0)
        for line in islice(self._spools[kind], start, None):
            (qid, leadin, cues), files = json.loads(line)
            yield Script(qid, leadin, [Cue(*cue) for cue in cues], files)

    def close(self) -> None:
        for spool in self._spools.values():
            spool.close()

    def _tossup(self, tossup: Tossup) -> Script:
        script = Script(tossup.qid, "", [], {})
        words: list[str] = []
        start = 0
        for point in tossup.decision_points(self._rules):
            names = []
            for token in tossup.tokens[start:point]:
                if token.kind == "image":
                    names.append(self._name(token.picture, " ".join(words), script))
                    words.append(f"<img:{names[-1]}>")
                else:
                    words.append("<delay>" if token.kind == "delay" else token.text)
            script.cues.append(Cue(point, " ".join(filter(None, words[start:])), names))
            start = point
        return script

    def _bonus(self, bonus: Bonus) -> Script:
        script = Script(bonus.qid, bonus.leadin, [], {})
        shared = bonus.leadin_picture
        leadin = [self._name(shared, bonus.leadin, script)] if shared else []
        for part in bonus.parts:
            shown = f"{bonus.leadin} {part.text}"
            own = [self._name(part.picture, shown, script)] if part.picture else []
            script.cues.append(Cue(part.number, part.text, leadin + own))
        return script

    def _name(self, picture: Path | None, shown: str, script: Script) -> str:
        """A name made of the picture and the text before it, so it tells nothing more than they."""
        digest = _digest(picture) if picture else b""
        name = hashlib.sha256(digest + shown.encode(errors="replace")).hexdigest()[:16]
        if digest:
            script.files[name] = str(picture)
        else:
            self.missing += 1
            if len(self.first_missing) < 3:
                self.first_missing.append(str(picture or f"one that {script.qid} does not name"))
        return name


def _digest(picture: Path) -> bytes:
    try:
        if picture.is_file():
            with picture.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    except (OSError, ValueError):
        pass
    return b""
