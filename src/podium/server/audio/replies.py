"""The judge's replies, kept in the database: the checkpoints of an audio evaluation.

All workers share them, so a chain is paid for once and sending it again cannot change its score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache

from podium import audio
from podium.audio.scoring import cases_of
from podium.judge import JudgeSettings, cache_key, open_judge
from podium.server.audio.models import JudgeReply
from podium.server.competitions.models import Edition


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


def pin_judge(edition: Edition, judge: audio.JudgeInfo) -> None:
    """Make this the edition's judge, unless it has another."""
    Edition.objects.filter(pk=edition.pk, scorer__isnull=True).update(scorer=asdict(judge))
    edition.refresh_from_db(fields=["scorer"])
    if edition.scorer != asdict(judge):
        raise audio.JudgeError(
            f"this worker's judge is {asdict(judge)}, and the board's is {edition.scorer}. "
            "Give every worker the same judge, and rescore the phase to change over"
        )


def judge_batch(
    batch: audio.Benchmark, entry: audio.Submission, judge: audio.Judge, rules: audio.Rules
) -> None:
    cases = cases_of(batch, [entry], judge.info, rules)
    known = _stored(judge.info, cases)
    if new := {case.item.id for case in cases if case not in known}:
        replies = audio.assess(batch.subset(new), [entry], judge, rules=rules)
        rows = [
            JudgeReply(cache_key(judge.info, case), list(reply)) for case, reply in replies.items()
        ]
        JudgeReply.objects.bulk_create(sorted(rows, key=lambda row: row.key), ignore_conflicts=True)


def replay(
    edition: Edition,
    benchmark: audio.Benchmark,
    entries: Sequence[audio.Submission],
    rules: audio.Rules,
) -> Replay | None:
    if edition.scorer is None:
        return None
    info = audio.JudgeInfo(**edition.scorer)
    return Replay(info, _stored(info, cases_of(benchmark, entries, info, rules)))


def _stored(judge: audio.JudgeInfo, cases: Sequence[audio.Case]) -> dict[audio.Case, list[float]]:
    by_key = {cache_key(judge, case): case for case in cases}
    return {by_key[key]: row.value for key, row in JudgeReply.objects.in_bulk(by_key).items()}
