"""Finding the question files that a path stands for, and reading their rows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from podium.files import InputError, Problem, Problems, Record
from podium.files.folders import files_in, subfolders
from podium.files.names import stem
from podium.files.records import parse_records
from podium.files.tables import WORKBOOKS, parse_csv
from podium.files.text import read_text

PACKETS = "packets"
"""The folder that holds the packets in a site's key, and in its export."""

_JSON, _CSV, _PARQUET = (".json", ".jsonl", ".ndjson"), (".csv", ".tsv"), (".parquet",)
_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pdf")
_FOLDERS_DEEP = 3
_ABOUT_A_DATA_SET = ("dataset_info", "dataset_infos")
_PACKET_FILE = re.compile(r"(tossup|bonus)(e?s)?", re.IGNORECASE)
_LISTS = ("tossups", "bonuses", "questions", "questionarray")
_COLUMNS = {
    "question": r"(full_)?question(s|_?text|_sanitized)?|text|tossup|tokens|parts|part_?1",
    "answer": r"(clean_|raw_|formatted_)?answer(s|_?line|_refs|_sanitized)?(_?1)?|parts",
}

_Placed = TypeVar("_Placed", Problem, Record)


class QuestionFile(NamedTuple):
    """`name` is where the user has the file, which differs from `path` for one out of a zip."""

    path: Path
    name: Path
    asked_for: bool
    """False if it only lies in a folder that was given, and so may be about something else."""

    @property
    def kind(self) -> str:
        """`tossup` or `bonus` if the file is named so."""
        return _kind(self.path)

    def member(self, file: Path) -> "QuestionFile":
        """A file in this folder, or this file itself."""
        name = self.name / file.relative_to(self.path)
        return QuestionFile(file, name, file == self.path or bool(_kind(file)))

    def renamed(self, placed: _Placed) -> _Placed:
        """A row or a problem of this file, under the name that the user knows."""
        if self.path == self.name:
            return placed
        return replace(placed, file=str(placed.file).replace(str(self.path), str(self.name), 1))


def question_files(path: Path) -> list[Path]:
    """The files that a path stands for: itself, a packet's two, or those of the packets in it."""
    if not path.is_dir():
        return [path]
    if found := _in_folder(path, _FOLDERS_DEEP):
        return found
    if documents := _with_suffix(path, _DOCUMENTS):
        raise _document(documents[0])
    cause = "holds no tossup.json or bonus.json, nor any other question file"
    raise InputError(Problem(cause, path))


def loose_files(folder: Path) -> list[Path]:
    """The folder's JSON files and tables. A table with a JSON file's name is a copy of it."""
    found = [file for file in _with_suffix(folder, _JSON) if stem(file) not in _ABOUT_A_DATA_SET]
    taken = set(map(stem, found))
    return sorted(found + [f for f in files_in(folder) if is_table(f) and stem(f) not in taken])


def located(
    paths: Iterable[Path], problems: Problems, warnings: list[Problem]
) -> list[QuestionFile]:
    """The files of all the paths, each once, with zips unpacked."""
    files: dict[Path, QuestionFile] = {}
    left_out: list[QuestionFile] = []
    for path in paths:
        with problems.gather():
            given = _unpacked(path)
            try:
                found = question_files(given.path)
            except InputError as error:
                raise InputError(*map(given.renamed, error.problems)) from None
            files.update((file.resolve(), given.member(file)) for file in found)
            left_out += map(given.member, _beside_packets(given.path, found))
    cause = "is passed over, since it lies among packets and is not named tossup or bonus"
    warnings += (Problem(cause, each.name) for each in left_out if each.path.resolve() not in files)
    return list(files.values())


def records(
    file: Path, problems: Problems, warnings: list[Problem], *, streamed: bool = False
) -> Iterator[Record]:
    """A file's rows, as its tool wrote them. JSON that is `streamed` has no line numbers."""
    # The other readers are imported on use, so that scoring starts sooner.
    suffix = _suffix(file)
    if suffix in _DOCUMENTS:
        raise _document(file)
    if suffix in WORKBOOKS:
        from podium.files.typed_tables import read_workbook

        return read_workbook(file, _COLUMNS, problems, warnings)
    if suffix in _PARQUET:
        from podium.files.typed_tables import read_parquet

        return read_parquet(file)
    if suffix == ".numbers":
        raise InputError(Problem("is a Numbers document; export it to Excel or CSV", file))
    if streamed and suffix in _JSON:
        from podium.files.streams import stream_records

        return stream_records(file)
    # Excel saves its "Unicode Text" as a `.txt` with tabs.
    start = (text := read_text(file)).lstrip()[:1]
    if start and (suffix in _CSV or (suffix == ".txt" and start not in "[{")):
        return parse_csv(text, _COLUMNS, file, problems)
    return parse_records(text, file, problems, _LISTS)


def is_table(file: Path) -> bool:
    return _suffix(file) in (*_CSV, *WORKBOOKS, *_PARQUET)


def _unpacked(path: Path) -> QuestionFile:
    if path.suffix.lower() != ".zip" or path.is_dir():
        return QuestionFile(path, path, True)
    from podium.files.unzipping import unzipped

    return QuestionFile(unzipped(path), path, True)


def _beside_packets(path: Path, found: list[Path]) -> Iterator[Path]:
    """What may be a misnamed packet in a folder of packets. The match software's CSV is not."""
    packets = {file.parent for file in found}
    if path.is_dir() and path not in packets:
        for folder in (path, *subfolders(path)):
            if folder not in packets:
                yield from _with_suffix(folder, _JSON + WORKBOOKS + _PARQUET)


def _in_folder(folder: Path, depth: int) -> list[Path]:
    inside = [file for each in subfolders(folder) for file in _packet_files(each)]
    if own := _packet_files(folder):
        # A packet's own runs may well lie in its folder.
        inside = [file for file in inside if ".jsonl" not in file.suffixes]
    if found := own + inside:
        return found
    if (folder / PACKETS).is_dir() and depth and not _with_suffix(folder, _JSON):
        return _in_folder(folder / PACKETS, depth - 1)
    if (loose := loose_files(folder)) or not depth:
        return loose
    return [file for each in subfolders(folder) for file in _in_folder(each, depth - 1)]


def _packet_files(folder: Path) -> list[Path]:
    """Podium's own `tossup.json` and `bonus.json` come before any other file of their kind."""
    named = [
        file for file in _with_suffix(folder, _JSON + _CSV + WORKBOOKS + _PARQUET) if _kind(file)
    ]
    own = [file for file in named if not is_table(file) and stem(file).lower() == _kind(file)]
    return own + [file for file in named if _kind(file) not in map(_kind, own)]


def _with_suffix(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    return [file for file in files_in(folder) if _suffix(file) in suffixes]


def _suffix(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def _kind(file: Path) -> str:
    return named[1].lower() if (named := _PACKET_FILE.fullmatch(stem(file))) else ""


def _document(file: Path) -> InputError:
    parsers = "qbreader's packet-parser"
    if _suffix(file) == ".docx":
        parsers += " or YetAnotherPacketParser (YAPP)"
    else:
        parsers += ", or save it as .docx for YetAnotherPacketParser (YAPP)"
    return InputError(Problem(f"is a Word or PDF packet; turn it into JSON with {parsers}", file))
