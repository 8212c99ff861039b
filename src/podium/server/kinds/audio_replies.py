"""The judge's replies, kept in the database: the checkpoints of an audio evaluation.

All workers share them, so a chain is paid for once and sending it again cannot change its score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache

from podium import audio
from podium.audio.scoring import cases_of
from podium.judge import JudgeSettings, open_judge
from podium.server.kinds.interface import fingerprint
from podium.server.models import Edition, Memo


@dataclass(frozen=True)
class Replay:
    """A judge that repeats what the real one said."""

    info: audio.JudgeInfo
    replies: Mapping[audio.Case, Sequence[float]]

    def assess(self, case: audio.Case) -> Sequence[float]:
        return self.replies[case]


@lru_cache(maxsize=1)
def loaded_judge(settings: JudgeSettings) -> audio.Judge | None:
    """Kept between submissions, since a local one is slow to load."""
    return open_judge(settings)


def claim(edition: Edition, judge: audio.JudgeInfo) -> None:
    """Make this the edition's judge, unless it has another."""
    Edition.objects.filter(pk=edition.pk, judge__isnull=True).update(judge=asdict(judge))
    edition.refresh_from_db(fields=["judge"])
    if edition.judge != asdict(judge):
        raise audio.JudgeError(
            f"this worker's judge is {asdict(judge)}, and the board's is {edition.judge}. "
            "Give every worker the same judge, and rescore the phase to change over"
        )


def judge_batch(
    batch: audio.Benchmark, entry: audio.Submission, judge: audio.Judge, rules: audio.Rules
) -> None:
    cases = cases_of(batch, [entry], judge.info, rules)
    known = _recall(judge.info, cases)
    if unheard := {case.item.id for case in cases if case not in known}:
        replies = audio.assess(batch.subset(unheard), [entry], judge, rules=rules)
        memos = [Memo(_key(judge.info, case), list(reply)) for case, reply in replies.items()]
        Memo.objects.bulk_create(sorted(memos, key=lambda memo: memo.key), ignore_conflicts=True)


def replay(
    edition: Edition,
    benchmark: audio.Benchmark,
    entries: Sequence[audio.Submission],
    rules: audio.Rules,
) -> Replay | None:
    if edition.judge is None:
        return None
    info = audio.JudgeInfo(**edition.judge)
    return Replay(info, _recall(info, cases_of(benchmark, entries, info, rules)))


def _recall(judge: audio.JudgeInfo, cases: Sequence[audio.Case]) -> dict[audio.Case, list[float]]:
    by_key = {_key(judge, case): case for case in cases}
    return {by_key[key]: memo.value for key, memo in Memo.objects.in_bulk(by_key).items()}


def _key(judge: audio.JudgeInfo, case: audio.Case) -> str:
    return fingerprint(judge.name, judge.revision, judge.prompt_version, asdict(case))
