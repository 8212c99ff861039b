"""Reading recorded runs, and checking them against the questions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from podium.files import InputError, Problem, Problems, Record, read_records, some
from podium.files.records import parse_records
from podium.files.text import read_text
from podium.quizbowl.fingerprints import Fingerprint, fingerprint
from podium.quizbowl.questions import Bonus, Question, Questions, Tossup, find
from podium.quizbowl.run_rows import (
    FINGERPRINTS,
    MANIFEST,
    BonusRunRow,
    FingerprintRow,
    ManifestRow,
    OutputRow,
    TossupRunRow,
    usable_confidence,
)
from podium.quizbowl.run_sources import RunSource, run_sources
from podium.quizbowl.runs import Output, Run, Sample

_FILE_AND_PLACE = re.compile(r"(.+)(-[tb]-\d+)")
_RECORDED: dict[str, bool] = {"1": True, "1.0": True, "true": True}
_RECORDED |= {"0": False, "0.0": False, "false": False}


def read_runs(questions: Questions, *paths: str | Path) -> list[Run]:
    """Read run folders, folders of runs, and the organisers' result files."""
    runs: dict[str, Run] = {}

    # Pictures are read once for all the runs, and only if some run has their hashes.
    @cache
    def current(kind: str, qid: str) -> Fingerprint:
        return fingerprint(questions.tossups[qid] if kind == "tossup" else questions.bonuses[qid])

    with Problems() as problems:
        for source in run_sources(map(Path, paths), problems):
            with problems.gather():
                run = _RunReader(questions, current).read(source)
                if runs.setdefault(run.name, run) is not run:
                    problems.add(f"another run is also named {run.name}; rename one", source.path)
    return list(runs.values())


def _by_file(
    questions: Iterable[tuple[str, Fingerprint | FingerprintRow]],
) -> dict[str, set[tuple[str, ...]]]:
    """What each file shows at each place, where the ids name both."""
    files = defaultdict(set)
    for qid, shown in questions:
        if named := _FILE_AND_PLACE.fullmatch(qid):
            files[named[1]].add((named[2], shown.text, *shown.pictures))
    return files


class _RunReader:
    def __init__(self, questions: Questions, current: Callable[[str, str], Fingerprint]) -> None:
        self.questions, self.current = questions, current
        self.then: dict[tuple[str, str], FingerprintRow] = {}
        self.renamed: dict[str, str] = {}
        self.changed: list[str] = []
        self.unchecked = False
        self.problems = Problems()
        self.tossups: dict[str, tuple[Output, ...]] = {}
        self.bonuses: dict[str, tuple[Output, ...]] = {}
        self.first_seen: dict[tuple[type, str], tuple[str | Path, int]] = {}
        self.unknown: list[str] = []
        self.notes: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def read(self, source: RunSource) -> Run:
        name, path, files = source
        with self.problems:
            manifest = self._manifest(path / MANIFEST)
            if (file := path / FINGERPRINTS).exists():
                for record in self._records(file, manifest.complete):
                    if row := record.parse(FingerprintRow, self.problems):
                        self.then[row.kind, row.qid] = row
                self.renamed = dict(self._renamed())
            for file in files:
                with self.problems.gather():
                    for record in self._records(file, manifest.complete):
                        self._add(record, file.name.lower().startswith("bonus"))
            if self.changed:
                cause = (
                    f"was played on other questions: {some(self.changed)} had other words or "
                    "pictures then. Give the questions that it played, or play it again"
                )
                self.problems.add(cause, path)
        if not self.tossups and not self.bonuses:
            raise InputError(Problem(self._no_match(), path))
        for kind, other in source.misnamed():
            self.notes[f"it has no {kind}.jsonl, and does not read"][other] = None
        warnings = tuple(f"{name}: {warning}" for warning in self._warnings(manifest))
        size, unsandboxed = manifest.size_bytes, manifest.unsandboxed
        sample = None
        if drawn := manifest.sample:
            sample = Sample(*(tuple(map(self._qid, ids)) for ids in (drawn.tossups, drawn.bonuses)))
        return Run(name, self.tossups, self.bonuses, size, warnings, unsandboxed, sample)

    def _renamed(self) -> Iterator[tuple[str, str]]:
        """The old and new ids of questions that are named after their file.

        That name changes when the file is renamed, or given beside another of the same name. The
        file is now the only one that has all those words and pictures in the same places.
        """
        known = {"tossup": self.questions.tossups, "bonus": self.questions.bonuses}
        lost = (row for row in self.then.values() if row.qid not in known[row.kind])
        if not (old := _by_file((row.qid, row) for row in lost)):
            return
        unplayed = ((k, qid) for k in known for qid in known[k] if (k, qid) not in self.then)
        new = _by_file((qid, self.current(kind, qid)) for kind, qid in unplayed)
        for name, shown in old.items():
            if len(fits := [other for other in new if shown <= new[other]]) == 1:
                del new[fits[0]]
                yield from ((name + place, fits[0] + place) for place, *_ in shown)

    def _qid(self, recorded: str) -> str:
        return self.renamed.get(recorded, recorded)

    def _records(self, file: Path, complete: bool) -> Iterator[Record]:
        text = read_text(file)
        if not complete and not text.endswith("\n"):
            # The arena ends every row with a line feed, so this one was torn by a kill.
            text = text[: text.rfind("\n") + 1]
        return parse_records(text, file, self.problems)

    def _add(self, record: Record, in_bonus_file: bool) -> None:
        fields = record.fields
        if "part_outputs" in fields or (in_bonus_file and "run_outputs" not in fields):
            row = record.parse(BonusRunRow, self.problems)
            if row and (bonus := self._claim(row.qid, self.questions.bonuses, record)):
                self.bonuses[bonus.qid] = self._parts(row, bonus, record)
        else:
            steps = record.parse(TossupRunRow, self.problems)
            if steps and (tossup := self._claim(steps.qid, self.questions.tossups, record)):
                self.tossups[tossup.qid] = self._steps(steps, tossup, record)

    def _claim(self, qid: str, known: Mapping[str, Question], record: Record) -> Question | None:
        if (question := find(self._qid(qid), known)) is None:
            self.unknown.append(qid)
            return None
        key = type(question), question.qid
        if key in self.first_seen:
            file, line = self.first_seen[key]
            first = Path(file).name if file == record.file else file
            record.report(f"{qid} is given twice, first in {first}, line {line}", self.problems)
            return None
        self.first_seen[key] = record.file, record.line
        if self._has_changed(qid, question):
            self.changed.append(qid)
            return None
        return question

    def _has_changed(self, qid: str, question: Tossup | Bonus) -> bool:
        """Scoring needs no pictures, so one that is missing here is taken to be the same."""
        kind = "tossup" if isinstance(question, Tossup) else "bonus"
        if (then := self.then.get((kind, qid))) is None:
            self.unchecked = True
            return False
        now = self.current(kind, question.qid)
        pictures = list(zip(then.pictures, now.pictures, strict=False))
        if any(here and not there for there, here in pictures):
            self.notes["it was played without a picture that is here now"][qid] = None
        return then.text != now.text or any(a and b and a != b for a, b in pictures)

    def _steps(self, row: TossupRunRow, tossup: Tossup, record: Record) -> tuple[Output, ...]:
        outputs = []
        for step in row.run_outputs:
            at = step.token_position
            if at > len(tossup.tokens):
                cause = f"position {at} is past the end of {row.qid} ({len(tossup.tokens)} tokens)"
                record.report(cause, self.problems)
            if step.buzz is None and step.commit is None:
                self.notes["an output with no `buzz` or `commit` is no commit"][row.qid] = None
            elif step.buzz is not None and step.commit is not None and step.buzz != step.commit:
                record.report(f"`buzz` and `commit` disagree at position {at}", self.problems)
            outputs.append(self._output(step, row.qid, at, bool(step.buzz or step.commit), ""))
        return self._ordered(outputs, "position", record)

    def _parts(self, row: BonusRunRow, bonus: Bonus, record: Record) -> tuple[Output, ...]:
        numbers = [part.number for part in bonus.parts]
        said = [part.number for part in row.part_outputs]
        # Order can stand for the numbers only when no part is left out.
        if said == [None] * len(numbers):
            said = list(numbers)
        outputs = []
        for number, part in zip(said, row.part_outputs, strict=True):
            if number is None:
                record.report(f"an output of {row.qid} has no `number`", self.problems)
                continue
            if number not in numbers:
                record.report(f"{row.qid} has no part {number}", self.problems)
            explanation = part.explanation if isinstance(part.explanation, str) else ""
            outputs.append(self._output(part, row.qid, number, False, explanation))
        return self._ordered(outputs, "part", record)

    def _output(self, row: OutputRow, qid: str, at: int, commit: bool, explanation: str) -> Output:
        if row.failure:
            self.notes["a failed call is an empty answer"][qid] = None
            return Output(at, "", failed=True, recorded=False)
        confidence = usable_confidence(row.confidence)
        if confidence is None and "confidence" in row.model_fields_set:
            self.notes["a confidence not from 0 to 1 is left out of the analysis"][qid] = None
        recorded = _RECORDED.get(str(row.correct).lower())
        return Output(at, row.guess or "", commit, confidence, explanation, False, recorded)

    def _ordered(self, outputs: list[Output], unit: str, record: Record) -> tuple[Output, ...]:
        if len({output.at for output in outputs}) < len(outputs):
            [(at, _)] = Counter(output.at for output in outputs).most_common(1)
            record.report(f"{unit} {at} is given twice", self.problems)
        return tuple(sorted(outputs, key=lambda output: output.at))

    def _manifest(self, manifest: Path) -> ManifestRow:
        records = read_records(manifest, self.problems) if manifest.exists() else iter(())
        # Another tool's manifest.json says nothing about size as the rules measure it.
        ours = (record for record in records if "size_bytes" in record.fields)
        record = next(ours, None)
        return (record and record.parse(ManifestRow, self.problems)) or ManifestRow()

    def _no_match(self) -> str:
        if not self.unknown:
            return "holds no outputs"
        expected = [*self.questions.tossups, *self.questions.bonuses]
        return (
            f"no qid matches a question: the run has {some(self.unknown, 2)}, "
            f"and the questions are {some(expected, 2)}"
        )

    def _warnings(self, manifest: ManifestRow) -> Iterator[str]:
        if self.unchecked and manifest.system:
            yield (
                "it does not record the questions that it played, as runs of Podium 0.1.0 do not, "
                "so they cannot be checked against these"
            )
        if self.unknown:
            yield f"rows that match no question are ignored: {some(self.unknown)}"
        for note, qids in self.notes.items():
            yield f"{note}: {some(qids)}"
