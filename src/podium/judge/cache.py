"""A judge's replies on disk, so that an interrupted run resumes and no chain is paid for twice."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from podium.audio import Case, Judge, JudgeInfo
from podium.audio.judging import Declined, Probabilities
from podium.caches import cache_folder
from podium.files.atomic import replace_file

_DECLINED = "declined"


def cache_key(judge: JudgeInfo, case: Case) -> str:
    """What a reply is stored under, on disk and in the site's database.

    The whole item is in it, so a corrected rubric or answer is judged afresh. So are the names of
    the fields of `Case`, `Item` and `Criterion`: changing those loses every stored reply.
    """
    fields = asdict(case)
    if not case.answer:
        del fields["answer"]  # The first release's keys have no such field.
    parts = [judge.name, judge.revision, judge.prompt_version, fields]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def reply_to_json(reply: Probabilities) -> list[float] | str:
    """A reply as it is stored, on disk and in the site's database."""
    return _DECLINED if isinstance(reply, Declined) else list(reply)


def reply_from_json(stored: Any, case: Case) -> Probabilities:
    """A stored reply, or a ValueError or TypeError if it is damaged."""
    return case.declined() if stored == _DECLINED else case.checked(stored)


class CachedJudge:
    """Any judge, asked only about the cases that it has not decided before.

    Each reply is a file of its own, renamed into place. So a kill loses at most the reply in hand,
    and processes share a folder without a lock. The files hold no question, answer or chain.
    """

    def __init__(self, judge: Judge, *, folder: str | Path | None = None) -> None:
        self.judge = judge
        self.concurrency: int = getattr(judge, "concurrency", 1)
        self.folder = cache_folder("judge") if folder is None else Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)

    @property
    def info(self) -> JudgeInfo:
        return self.judge.info

    def __contains__(self, case: Case) -> bool:
        return self._path(case).exists()

    def assess(self, case: Case) -> Sequence[float]:
        path = self._path(case)
        try:
            return reply_from_json(json.loads(path.read_bytes()), case)
        except (FileNotFoundError, ValueError, TypeError):
            pass  # Never judged, or cut short by a power failure.
        reply = case.checked(self.judge.assess(case))
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, json.dumps(reply_to_json(reply)), sync=False)
        return reply

    def _path(self, case: Case) -> Path:
        key = cache_key(self.info, case)
        return self.folder / key[:2] / f"{key[2:]}.json"
