"""Reading questions, from the files of any tool that Podium knows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from podium.files import InputError, Problem, Problems, Record, some
from podium.files.names import distinct_names
from podium.files.problems import summarised
from podium.files.tables import NoHeaderError
from podium.quizbowl.packet_rows import PacketError, row_type
from podium.quizbowl.question_files import QuestionFile, is_table, located, records
from podium.quizbowl.question_formats import Adapter, is_own, with_saved_pictures
from podium.quizbowl.questions import Bonus, Questions, Tossup


class QuestionRow(NamedTuple):
    """A question, its row in Podium's own shape, and the folder that its picture paths start in."""

    question: Tossup | Bonus
    record: Record
    folder: Path
    adapted: bool


def read_questions(*paths: str | Path) -> Questions:
    """Read packets, folders or zips of packets, and files of JSON, CSV, xlsx or Parquet."""
    tossups: dict[str, Tossup] = {}
    bonuses: dict[str, Bonus] = {}
    first_seen: dict[tuple[type, str], str] = {}
    notes: list[Problem] = []
    with Problems() as problems:
        for reader in file_readers(paths, problems, notes):
            for question, record, *_ in reader.rows():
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
        raise InputError(*notes, Problem("holds no questions", some(paths)))
    warnings = (*map(str, summarised(notes)), *_warnings(tossups, bonuses))
    return Questions(tossups, bonuses, warnings)


def stream_questions(
    *paths: str | Path, warn: Callable[[Iterable[str]], None] = lambda warnings: None
) -> Iterator[Tossup | Bonus]:
    """The questions that `read_questions` gives, one at a time and in flat memory.

    At the first thing out of the ordinary, `read_questions` takes over, and so finds every fault.
    `warn` gets the warnings about the files, once all are read.
    """
    given: Counter[type] = Counter()
    notes: list[Problem] = []
    with suppress(InputError):
        for question in _streamed(paths, notes):
            given[type(question)] += 1
            yield question
        if given:
            warn(map(str, summarised(notes)))
            return
    whole = read_questions(*paths)
    warn(whole.warnings)
    yield from islice(whole.tossups.values(), given[Tossup], None)
    yield from islice(whole.bonuses.values(), given[Bonus], None)


def file_readers(
    paths: Iterable[str | Path], problems: Problems, warnings: list[Problem]
) -> list["FileReader"]:
    """A reader for each file that the paths stand for. They add to the two lists."""
    files = located(map(Path, paths), problems, warnings)
    names = distinct_names([file.name for file in files])
    return [FileReader(*each, problems, warnings) for each in zip(files, names, strict=True)]


class FileReader:
    """Reads one file, once. `name` begins the ids of the questions that have none."""

    def __init__(
        self, file: QuestionFile, name: str, problems: Problems, warnings: list[Problem]
    ) -> None:
        self.file, self.problems, self.warnings = file, problems, warnings
        self._adapter = Adapter(name, file.path.parent)
        self._is_table = is_table(file.path)

    def rows(self, *, streamed: bool = False) -> Iterator[QuestionRow]:
        yield from filter(None, map(self.row, self.records(streamed=streamed)))
        for cause, qids in self._adapter.warnings.items():
            self.warnings.append(Problem(f"{cause}: {some(qids)}", self.file.name))

    def records(self, *, streamed: bool = False) -> Iterator[Record]:
        """The rows as their tool wrote them."""
        path, _, asked_for = self.file
        broken, notes, empty = Problems(), list[Problem](), True
        with broken.gather():
            try:
                for record in records(path, broken, notes, streamed=streamed):
                    if self._is_table and "guess" in record.fields:
                        raise NoHeaderError(Problem("holds guesses, not questions", path))
                    empty = False
                    yield self.file.renamed(record)
            except NoHeaderError as error:
                if asked_for:
                    raise
                notes.append(error.passed_over())
        if empty and not broken.found and not notes:
            # Tools write an empty file of bonuses for a packet that has none.
            found = notes if self.file.kind == "bonus" else broken.found
            found.append(Problem("holds no questions", path))
        self.problems.found += map(self.file.renamed, broken.found)
        self.warnings += map(self.file.renamed, notes)

    def row(self, record: Record) -> QuestionRow | None:
        """The question in a record, or None with the reasons added to the problems."""
        try:
            _refuse_other_rows(record)
            own = not (self._is_table or record.under) and is_own(record.fields)
            if (fields := self._adapter.adapt(record.fields, record.under, own=own)) is None:
                return None
            fields, folder = with_saved_pictures(fields, self.file.path.parent)
            record = Record(record.file, record.line, fields)
            row = record.parse(row_type(fields), self.problems)
            return QuestionRow(row.to_question(folder), record, folder, not own) if row else None
        except PacketError as error:
            record.report(str(error), self.problems)
            return None


def _refuse_other_rows(record: Record) -> None:
    keys = record.fields.keys()
    if keys & {"run_outputs", "part_outputs"}:
        raise PacketError("this row is a system's output, not a question")
    if "choices" in keys and keys & {"audio_path", "audio_id"}:
        raise PacketError("this row is an item of an audio benchmark, not a quiz bowl question")


def _streamed(paths: Iterable[str | Path], notes: list[Problem]) -> Iterator[Tossup | Bonus]:
    seen: set[int] = set()
    with Problems() as problems:
        for reader in file_readers(paths, problems, notes):
            for question, *_ in reader.rows(streamed=True):
                if problems.found or (key := hash((type(question), question.qid))) in seen:
                    raise InputError
                seen.add(key)
                yield question


def _warnings(tossups: dict[str, Tossup], bonuses: dict[str, Bonus]) -> Iterator[str]:
    answers = [(tossup.qid, tossup.answer) for tossup in tossups.values()] + [
        (f"{bonus.qid} part {part.number}", part.answer)
        for bonus in bonuses.values()
        for part in bonus.parts
    ]
    if blank := [name for name, answer in answers if answer.blank]:
        yield f"a blank answer can be won only by adjudication: {some(blank, 10)}"
