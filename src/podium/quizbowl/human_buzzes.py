"""Human buzzes that come in a table of their own, as those of the 2026 packets do."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from podium.files import InputError, Problem, Problems, Row, quote, read_table, some
from podium.quizbowl.questions import HumanBuzz, Questions, find

# A spreadsheet may write 1 as 1.0, and 0.5 as 0,5. Up to 1, a comma cannot mark thousands.
_Number = BeforeValidator(lambda cell: cell.replace(",", ".").removesuffix(".0"))


class _BuzzRow(Row):
    nano: str
    reveal_fraction: Annotated[float, Field(ge=0, le=1), _Number]
    correct: Annotated[bool, _Number]
    censored: Annotated[bool, _Number] = False


def with_human_buzzes(questions: Questions, path: Path) -> Questions:
    """Add a CSV's buzzes to the tossups. `nano` is a qid, or the part after its last hyphen."""
    by_name = {qid.rpartition("-")[2]: tossup for qid, tossup in questions.tossups.items()}
    by_name |= questions.tossups
    endings = Counter(qid.rpartition("-")[2] for qid in questions.tossups)
    buzzes: defaultdict[str, list[HumanBuzz]] = defaultdict(list)
    unknown: dict[str, int] = {}
    with Problems() as problems:
        for record in read_table(path, ("nano", "reveal_fraction", "correct"), problems):
            row = record.parse(_BuzzRow, problems)
            if row is None:
                continue
            if (tossup := find(row.nano, by_name)) is None:
                unknown.setdefault(row.nano, record.line)
            elif endings[row.nano] > 1 and row.nano not in questions.tossups:
                record.report(
                    f"several qids end in {quote(row.nano)}; give the whole one", problems
                )
            elif not row.censored:
                position = max(1, round(row.reveal_fraction * len(tossup.tokens)))
                buzzes[tossup.qid].append(HumanBuzz(position, row.correct))
    if not buzzes:
        raise InputError(Problem("holds no buzz on any of these tossups", path))
    warnings = questions.warnings
    if unknown:  # Not an error, since one table may serve several packets.
        rows = some(f"{name} (line {line})" for name, line in unknown.items())
        warnings += (f"{path}: buzzes on tossups that are not here are ignored: {rows}",)
    tossups = {
        qid: replace(tossup, human_buzzes=(*tossup.human_buzzes, *buzzes[qid]))
        for qid, tossup in questions.tossups.items()
    }
    return replace(questions, tossups=tossups, warnings=warnings)
