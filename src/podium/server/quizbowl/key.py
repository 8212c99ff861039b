"""A quiz bowl phase's packets, copied so that any worker can read them."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from podium import quizbowl
from podium.files import InputError, Problem, Problems, some
from podium.files.pictures import load_picture
from podium.quizbowl.packet_rows import row_type
from podium.quizbowl.packets import QuestionRow, file_readers
from podium.quizbowl.question_files import PACKETS
from podium.quizbowl.questions import Bonus, Tossup
from podium.quizbowl.selection import in_play
from podium.server.competitions.kinds import QuestionHashes, fingerprint
from podium.server.services import storage

__all__ = ["PACKETS", "read_key", "write_key"]

_THUMBNAIL = 64


def write_key(
    paths: Sequence[Path], key: Path, rules: quizbowl.Rules, *, allow_missing: bool
) -> QuestionHashes:
    questions = in_play(quizbowl.read_questions(*paths), rules)
    if len(questions.tossups) != len(questions.bonuses) and not rules.tossups_only:
        counts = f"{len(questions.tossups):,} tossups and {len(questions.bonuses):,} bonuses"
        cause = f"a competition needs as many tossups as bonuses, and this has {counts}"
        raise InputError(f"{cause}. With `tossups_only = true` under [scoring] it needs no bonuses")
    _copy_packets(paths, key / PACKETS, rules)
    asked: list[Tossup | Bonus] = [*questions.tossups.values(), *questions.bonuses.values()]
    warnings, incomplete = list(questions.warnings), ""
    pictures = dict.fromkeys(path for each in asked for path in _pictures(each))
    missing = [path for path in pictures if not path.is_file()]
    damaged = list(_damage(path for path in pictures if path.is_file()))
    lacking = [
        f"are {fault}: {some(found)}"
        for fault, found in (("missing", missing), ("damaged", damaged))
        if found
    ]
    if allow_missing:
        warnings += [f"the text plays without the pictures that {each}" for each in lacking]
    elif lacking:
        incomplete = (
            f"pictures {'; and pictures '.join(lacking)}. Add good copies, or set "
            "`allow_missing_pictures = true` in the phase to play without them"
        )
    subjects = list(map(_subject, asked))
    fingerprints = [_fingerprint(*pair, rules) for pair in zip(asked, subjects, strict=True)]
    return QuestionHashes(fingerprints, [*subjects, *map(_answered, asked)], warnings, incomplete)


@lru_cache(maxsize=8)
def read_key(key: str) -> quizbowl.Questions:
    return quizbowl.read_questions(storage.unpacked(key) / PACKETS)


def _copy_packets(paths: Sequence[Path], folder: Path, rules: quizbowl.Rules) -> None:
    """Another tool's file with both kinds of question is a packet. Otherwise a folder is one."""
    packets: dict[Path, Path] = {}
    with Problems() as problems:
        for reader in file_readers(paths, problems, []):
            rows, file = list(reader.rows()), reader.file.path.absolute()
            both = len({type(row.question) for row in rows if row.adapted}) > 1
            source = file if both else file.parent
            for row in rows:
                if isinstance(row.question, Tossup) or not rules.tossups_only:
                    _copy(row, packets.setdefault(source, folder / f"{len(packets) + 1:03}"))


def _copy(row: QuestionRow, packet: Path) -> None:
    """The row in Podium's own shape, so with its id, and those pictures that are clues."""
    packet.mkdir(parents=True, exist_ok=True)
    name = "tossup.jsonl" if isinstance(row.question, Tossup) else "bonus.jsonl"
    with (packet / name).open("a", encoding="utf-8") as stream:
        print(json.dumps(row.record.fields, default=str), file=stream)
    # With no folder to start in, the paths stay as they are written.
    fields = row.record.fields
    for picture in _pictures(row_type(fields).model_validate(fields).to_question(Path())):
        if picture.is_absolute() or ".." in picture.parts:
            cause = f"the picture {picture} is outside its packet's folder"
            raise InputError(Problem(cause, row.record.file, row.record.line))
        if (row.folder / picture).is_file():
            (packet / picture).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(row.folder / picture, packet / picture)


def _pictures(question: Tossup | Bonus) -> list[Path]:
    if isinstance(question, Tossup):
        return [token.picture for token in question.tokens if token.picture]
    return list(filter(None, (question.leadin_picture, *(p.picture for p in question.parts))))


def _damage(pictures: Iterable[Path]) -> Iterator[str]:
    """What is wrong with each that no entry could be shown."""
    for path in pictures:
        try:
            load_picture(path, _THUMBNAIL)
        except InputError as error:
            yield str(error)


def _subject(question: Tossup | Bonus) -> str:
    """Its words and pictures, under whatever id."""
    pictures = [
        storage.sha256(path) if path.is_file() else path.name for path in _pictures(question)
    ]
    return fingerprint(_texts(question), pictures)


def _answered(question: Tossup | Bonus) -> str:
    """Its words and answers, which tell it even where its pictures are missing or redrawn."""
    parts = [question] if isinstance(question, Tossup) else question.parts
    return fingerprint("answered", _texts(question), [part.answer.line for part in parts])


def _texts(question: Tossup | Bonus) -> list[str]:
    if isinstance(question, Tossup):
        return [question.text]
    return [question.leadin, *(part.text for part in question.parts)]


def _fingerprint(question: Tossup | Bonus, subject: str, rules: quizbowl.Rules) -> str:
    layout = (
        [question.decision_points(rules), [token.kind for token in question.tokens]]
        if isinstance(question, Tossup)
        else [part.number for part in question.parts]
    )
    return fingerprint(question.qid, subject, layout)
