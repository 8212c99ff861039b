"""Arithmetic on the site."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from podium.server.competitions.definition import KindSettings, PhaseTable
from podium.server.competitions.kinds import (
    Board,
    Kind,
    Outcome,
    QuestionHashes,
    Submitted,
    fingerprint,
)
from podium.server.competitions.models import Edition, Phase
from podium.server.services import storage
from podium_arithmetic import rules

SUMS = "sums.jsonl"


class ArithmeticPhase(PhaseTable):
    sums: Path


class Arithmetic(Kind[KindSettings, ArithmeticPhase]):
    settings_type = KindSettings
    phase_type = ArithmeticPhase
    suffixes = (".jsonl",)

    def prepare(
        self, settings: KindSettings, phase: ArithmeticPhase, base: Path, key: Path, handouts: Path
    ) -> QuestionHashes:
        sums = rules.read(base / phase.sums, rules.Sum).values()
        shutil.copyfile(base / phase.sums, key / SUMS)
        asked = "".join(each.model_dump_json(include={"id", "question"}) + "\n" for each in sums)
        (handouts / "questions.jsonl").write_text(asked, encoding="utf-8")
        return QuestionHashes(
            fingerprints=[fingerprint(each.id, each.question) for each in sums],
            subjects=[fingerprint(each.question) for each in sums],
        )

    def instructions(self, edition: Edition) -> str:
        return 'Submit JSONL, with a line for each sum: {"id": …, "answer": …}.'

    def boards(self, edition: Edition) -> Sequence[Board]:
        return [Board("overall", "Overall", "Share right")]

    def validate(self, edition: Edition, entry: Path) -> Sequence[str]:
        missing = read_key(edition).keys() - rules.read(entry, rules.Answer).keys()
        return [f"Sums with no answer: {len(missing):,}."] if missing else []

    def score(self, phase: Phase, submission: Submitted) -> Outcome:
        with storage.fetched(submission.entry) as entry:
            place = rules.score(submission.name, read_key(phase.edition), entry)
        return Outcome({"overall": place}, columns={})

    def export(self, phase: Phase, entries: Mapping[str, Submitted], folder: Path) -> str:
        for name, submission in entries.items():
            storage.copy(submission.entry, folder / "entries" / f"{name}.jsonl")
        return f"python -m podium_arithmetic {SUMS} entries/*"


def read_key(edition: Edition) -> dict[str, rules.Sum]:
    return rules.read(storage.unpacked(edition.key) / SUMS, rules.Sum)


KIND = Arithmetic()
