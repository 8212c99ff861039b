"""The judge's replies, kept in the database: the checkpoints of an audio evaluation.

All workers share them, so a chain is paid for once and sending it again cannot change its score.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache

from podium import audio
from podium.audio.judging import Replies
from podium.audio.scoring import cases_of
from podium.files import quote, some
from podium.judge import JudgeSettings, cache_key, open_judge
from podium.judge.cache import reply_from_json, reply_to_json
from podium.server.audio.models import JudgeReply
from podium.server.competitions.models import Edition


@dataclass(frozen=True)
class Replay:
    """A judge that repeats what the real one said."""

    info: audio.JudgeInfo
    replies: Replies

    def assess(self, case: audio.Case) -> Sequence[float]:
        return self.replies[case]


def judge_settings(edition: Edition, settings: JudgeSettings) -> JudgeSettings:
    """A board whose judge read only chains keeps that judge, until its phase is rescored."""
    if edition.scorer is None or audio.JudgeInfo(**edition.scorer).reads_answer:
        return settings
    return settings.model_copy(update={"reads_answer": False})


@lru_cache(maxsize=1)
def loaded_judge(settings: JudgeSettings) -> audio.Judge | None:
    """Kept between submissions, since a local one is slow to load."""
    return open_judge(settings)


def pin_judge(edition: Edition, judge: audio.JudgeInfo) -> None:
    """Make this the edition's judge, unless it has another."""
    Edition.objects.filter(pk=edition.pk, scorer__isnull=True).update(scorer=asdict(judge))
    edition.refresh_from_db(fields=["scorer"])
    if audio.JudgeInfo(**edition.scorer or {}) != judge:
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
            JudgeReply(cache_key(judge.info, case), reply_to_json(reply))
            for case, reply in replies.items()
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


def judged_part(
    edition: Edition, benchmark: audio.Benchmark, entry: audio.Submission, rules: audio.Rules
) -> audio.Submission:
    """A scored entry, less the answers that are correct only by a later choice matcher.

    They were wrong when it was scored, so the judge never read their chains.
    """
    if (judge := replay(edition, benchmark, [entry], rules)) is None:
        return entry
    cases = cases_of(benchmark, [entry], judge.info, rules)
    if not (unjudged := {case.item.id for case in cases if case not in judge.replies}):
        return entry
    note = "wrong by the choice matcher that scored this submission, and shown as missing"
    return replace(
        entry,
        predictions={id: said for id, said in entry.predictions.items() if id not in unjudged},
        warnings=(*entry.warnings, f"{note}: {some(map(quote, sorted(unjudged)))}"),
    )


def _stored(judge: audio.JudgeInfo, cases: Sequence[audio.Case]) -> Replies:
    by_key = {cache_key(judge, case): case for case in cases}
    rows = JudgeReply.objects.in_bulk(by_key)
    return {by_key[key]: reply_from_json(row.value, by_key[key]) for key, row in rows.items()}
