"""A judge's replies on disk, so that an interrupted run resumes and no chain is paid for twice."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from podium.audio import Case, Judge, JudgeInfo
from podium.caches import cache_folder


class CachedJudge:
    """Any judge, asked only about the cases that it has not decided before.

    Each reply is a file of its own, renamed into place. So a kill loses at most the reply in hand,
    and processes share a folder without a lock. The files hold no question, answer or chain.
    """

    def __init__(self, judge: Judge, *, folder: str | Path | None = None) -> None:
        self.judge = judge
        self.concurrency: int = getattr(judge, "concurrency", 1)
        self.folder = default_folder() if folder is None else Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)

    @property
    def info(self) -> JudgeInfo:
        return self.judge.info

    def __contains__(self, case: Case) -> bool:
        return self._path(case).exists()

    def assess(self, case: Case) -> Sequence[float]:
        path = self._path(case)
        try:
            return case.checked(json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            pass  # Never judged, or cut short by a power failure.
        reply = case.checked(self.judge.assess(case))
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid.uuid4().hex}.part")
        draft.write_text(json.dumps(reply), encoding="utf-8")
        draft.replace(path)
        return reply

    def _path(self, case: Case) -> Path:
        # The whole item is in the key, so a corrected rubric or answer is judged afresh.
        key = [self.info.name, self.info.revision, self.info.prompt_version, asdict(case)]
        digest = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
        return self.folder / digest[:2] / f"{digest[2:]}.json"


def default_folder() -> Path:
    return cache_folder("judge")
