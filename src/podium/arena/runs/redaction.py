"""Questions redacted to what a system may be shown. No answer gets past this module."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from podium.arena.systems.interface import Kind
from podium.quizbowl.fingerprints import fingerprint, picture_digest
from podium.quizbowl.questions import Bonus, Tossup
from podium.quizbowl.rules import Rules

KINDS: tuple[Kind, ...] = ("tossup", "bonus")
PLURALS = {"tossup": "tossups", "bonus": "bonuses"}


class Clue(NamedTuple):
    """What one point of a tossup adds, or one part of a bonus. `pictures` are opaque names."""

    at: int
    text: str
    pictures: list[str]


class RedactedQuestion(NamedTuple):
    """One question. `files` gives the source of each picture that is there."""

    qid: str
    leadin: str
    clues: list[Clue]
    files: dict[str, str]
    leadin_pictures: list[str]


class Spool:
    """The redacted questions, in nameless temporary files, so that memory stays flat.

    The hash covers all that can be shown and nothing else: a corrected answer leaves it alone.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._files = {kind: tempfile.TemporaryFile() for kind in KINDS}  # noqa: SIM115
        self._fingerprints = tempfile.TemporaryFile()  # noqa: SIM115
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
            redacted = (
                self._tossup(question) if isinstance(question, Tossup) else self._bonus(question)
            )
            shown = json.dumps(redacted[:3]).encode()
            self._hashes[kind].update(shown)
            self._files[kind].write(b"[%b,%b]\n" % (shown, json.dumps(redacted[3:]).encode()))
            row = {"kind": kind, "qid": question.qid, **fingerprint(question)._asdict()}
            self._fingerprints.write(json.dumps(row).encode() + b"\n")
            self.counts[kind] += 1

    def read(self, kind: Kind, start: int) -> Iterator[RedactedQuestion]:
        self._files[kind].seek(0)
        for line in islice(self._files[kind], start, None):
            (qid, leadin, clues), pictures = json.loads(line)
            yield RedactedQuestion(qid, leadin, [Clue(*clue) for clue in clues], *pictures)

    def fingerprints(self) -> Iterator[bytes]:
        """A line for each question."""
        self._fingerprints.seek(0)
        return iter(self._fingerprints)

    def close(self) -> None:
        for file in (*self._files.values(), self._fingerprints):
            # Closing writes what is left, which fails again if the disk is what stopped the run.
            with suppress(OSError):
                file.close()

    def _tossup(self, tossup: Tossup) -> RedactedQuestion:
        question = RedactedQuestion(tossup.qid, "", [], {}, [])
        words: list[str] = []
        start = 0
        for point in tossup.decision_points(self._rules):
            names = []
            for token in tossup.tokens[start:point]:
                if token.kind == "image":
                    names.append(self._opaque_name(token.picture, " ".join(words), question))
                    words.append(f"<img:{names[-1]}>")
                else:
                    words.append("<delay>" if token.kind == "delay" else token.text)
            question.clues.append(Clue(point, " ".join(filter(None, words[start:])), names))
            start = point
        return question

    def _bonus(self, bonus: Bonus) -> RedactedQuestion:
        question = RedactedQuestion(bonus.qid, bonus.leadin, [], {}, [])
        leadin = question.leadin_pictures
        if bonus.leadin_picture:
            leadin.append(self._opaque_name(bonus.leadin_picture, bonus.leadin, question))
        for part in bonus.parts:
            shown = f"{bonus.leadin} {part.text}"
            own = [self._opaque_name(part.picture, shown, question)] if part.picture else []
            question.clues.append(Clue(part.number, part.text, leadin + own))
        return question

    def _opaque_name(self, picture: Path | None, shown: str, question: RedactedQuestion) -> str:
        """A name made of the picture and the text before it, so it tells nothing more than they."""
        digest = picture_digest(picture)
        name = hashlib.sha256(digest + shown.encode(errors="replace")).hexdigest()[:16]
        if digest:
            question.files[name] = str(picture)
        else:
            self.missing += 1
            if len(self.first_missing) < 3:
                self.first_missing.append(str(picture or f"one that {question.qid} does not name"))
        return name
