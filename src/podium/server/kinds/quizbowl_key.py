"""A quiz bowl phase's packets, copied so that any worker can read them."""

import json
import shutil
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from podium import quizbowl
from podium.files import InputError, Problem, Problems, read_records
from podium.quizbowl.packet_rows import BonusRow, row_type
from podium.quizbowl.packets import question_files
from podium.quizbowl.questions import Tossup
from podium.server import storage
from podium.server.kinds.interface import fingerprint

PACKETS = "packets"


def write_key(paths: Sequence[Path], key: Path, rules: quizbowl.Rules) -> list[str]:
    questions = quizbowl.read_questions(*paths)
    if len(questions.tossups) != len(questions.bonuses):
        counts = f"{len(questions.tossups):,} tossups and {len(questions.bonuses):,} bonuses"
        raise InputError(f"a competition needs as many tossups as bonuses, and this has {counts}")
    packets: dict[Path, Path] = {}
    for file in dict.fromkeys(f.absolute() for path in paths for f in question_files(path)):
        _copy(file, packets.setdefault(file.parent, key / PACKETS / f"{len(packets) + 1:03}"))
    return list(_fingerprints(questions, rules))


@lru_cache(maxsize=8)
def read_key(key: str) -> quizbowl.Questions:
    return quizbowl.read_questions(storage.unpacked(key) / PACKETS)


def _copy(file: Path, packet: Path) -> None:
    """The rows, and those pictures that are clues."""
    packet.mkdir(parents=True, exist_ok=True)
    for record in read_records(file, Problems()):
        name = "bonus.jsonl" if row_type(record.fields) is BonusRow else "tossup.jsonl"
        with (packet / name).open("a", encoding="utf-8") as stream:
            print(json.dumps(record.fields), file=stream)
    for picture in _pictures(file):
        if (
            not picture.is_relative_to(file.parent)
            or ".." in picture.relative_to(file.parent).parts
        ):
            raise InputError(Problem(f"the picture {picture} is outside its packet's folder", file))
        if picture.is_file():
            target = packet / picture.relative_to(file.parent)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(picture, target)


def _pictures(file: Path) -> Iterator[Path]:
    for record in read_records(file, Problems()):
        question = row_type(record.fields).model_validate(record.fields).to_question(file.parent)
        if isinstance(question, Tossup):
            yield from filter(None, (token.picture for token in question.tokens))
        else:
            yield from filter(None, (question.leadin_picture, *(p.picture for p in question.parts)))


def _fingerprints(questions: quizbowl.Questions, rules: quizbowl.Rules) -> Iterator[str]:
    def seen(picture: Path | None) -> str | None:
        return picture.name if picture else None

    for tossup in questions.tossups.values():
        tokens = [(token.kind, token.text, seen(token.picture)) for token in tossup.tokens]
        yield fingerprint(tossup.qid, tokens, tossup.decision_points(rules))
    for bonus in questions.bonuses.values():
        parts = [(part.number, part.text, seen(part.picture)) for part in bonus.parts]
        yield fingerprint(bonus.qid, bonus.leadin, parts)
