"""Finding and reading question files."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from podium.files import InputError, Problem, Problems, Record, read_records, some
from podium.files.folders import json_files, subfolders
from podium.quizbowl.packet_rows import PacketError, row_type
from podium.quizbowl.questions import Bonus, Questions, Tossup

KINDS = ("tossup", "bonus")


def read_questions(*paths: str | Path) -> Questions:
    """Read packet folders, folders of packets, and JSON or JSONL files, gzipped or not."""
    tossups: dict[str, Tossup] = {}
    bonuses: dict[str, Bonus] = {}
    first_seen: dict[tuple[type, str], str] = {}
    with Problems() as problems:
        for record in _records(map(Path, paths), problems):
            if (question := _question(record, problems)) is None:
                continue
            key = type(question), question.qid
            if key in first_seen:
                cause = f"{question.qid} is given twice, first in {first_seen[key]}"
                record.report(cause, problems)
                continue
            first_seen[key] = f"{record.file}, line {record.line}"
            if isinstance(question, Tossup):
                tossups[question.qid] = question
            else:
                bonuses[question.qid] = question
    if not first_seen:
        raise InputError(Problem("holds no questions", some(paths)))
    return Questions(tossups, bonuses, tuple(_warnings(tossups, bonuses)))


def stream_questions(*paths: str | Path) -> Iterator[Tossup | Bonus]:
    """The questions that `read_questions` gives, one at a time and in flat memory.

    At the first thing out of the ordinary, `read_questions` takes over, and so finds every fault.
    """
    given: Counter[type] = Counter()
    with suppress(InputError):
        for question in _streamed(paths):
            given[type(question)] += 1
            yield question
        if given:
            return
    whole = read_questions(*paths)
    yield from islice(whole.tossups.values(), given[Tossup], None)
    yield from islice(whole.bonuses.values(), given[Bonus], None)


def question_files(path: Path) -> list[Path]:
    """The files that a path stands for: itself, a packet's two, or those of the packets in it."""
    if not path.is_dir():
        return [path]
    inside = [file for folder in subfolders(path) for file in json_files(folder, KINDS)]
    if own := json_files(path, KINDS):
        # A packet's own runs may well lie in its folder.
        inside = [file for file in inside if ".jsonl" not in file.suffixes]
    found = own + inside or json_files(path)
    if not found:
        raise InputError(Problem("holds no tossup.json or bonus.json, nor do its folders", path))
    return found


def _records(paths: Iterable[Path], problems: Problems) -> Iterator[Record]:
    files: dict[Path, Path] = {}
    for path in paths:
        with problems.gather():
            files.update((file.resolve(), file) for file in question_files(path))
    for file in files.values():
        with problems.gather():
            yield from read_records(file, problems)


def _streamed(paths: Iterable[str | Path]) -> Iterator[Tossup | Bonus]:
    from podium.files.streams import stream_records  # Scoring does without it, and starts sooner.

    files = {file.resolve(): file for path in paths for file in question_files(Path(path))}
    seen: set[int] = set()
    for file in files.values():
        for record in stream_records(file):
            question = _question(record, Problems())
            if question is None or (key := hash((type(question), question.qid))) in seen:
                raise InputError
            seen.add(key)
            yield question


def _question(record: Record, problems: Problems) -> Tossup | Bonus | None:
    if "run_outputs" in record.fields or "part_outputs" in record.fields:
        record.report("this row is a system's output, not a question", problems)
    elif row := record.parse(row_type(record.fields), problems):
        try:
            return row.to_question(Path(record.file).parent)
        except PacketError as error:
            record.report(str(error), problems)
    return None


def _warnings(tossups: dict[str, Tossup], bonuses: dict[str, Bonus]) -> Iterator[str]:
    answers = [(tossup.qid, tossup.answer) for tossup in tossups.values()] + [
        (f"{bonus.qid} part {part.number}", part.answer)
        for bonus in bonuses.values()
        for part in bonus.parts
    ]
    if blank := [name for name, answer in answers if answer.parsed.blank]:
        yield f"a blank answer can be won only by adjudication: {some(blank, 10)}"
