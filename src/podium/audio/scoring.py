"""Mark the answers, have the correct ones judged, and rank the submissions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import fmean

from podium.audio.benchmark import Benchmark, Item
from podium.audio.choices import Pick, pick_choice
from podium.audio.judging import (
    Case,
    Declined,
    Judge,
    JudgeInfo,
    Progress,
    Replies,
    answer_to_judge,
    ask_all,
    calls,
)
from podium.audio.official import officially_correct
from podium.audio.results import ItemResult, Results, Scorecard
from podium.audio.rules import PUBLISHED, Rules
from podium.audio.runs import mean, middle_runs, run_scores
from podium.audio.submission import Prediction, Submission
from podium.files import InputError, Problems, quote, some
from podium.ranking import Contender, standings


def score(
    benchmark: Benchmark,
    submissions: Iterable[Submission],
    *,
    judge: Judge | None = None,
    rules: Rules = PUBLISHED,
    progress: Progress | None = None,
) -> Results:
    """Score and rank submissions: by reasoning and then accuracy, or by accuracy with no judge.

    Of equal entries, the one given first is listed first. `progress` gets (done, total) as the
    judge works. A judge that keeps failing raises JudgeError.
    """
    submissions = tuple(submissions)
    if twice := [name for name, n in Counter(s.name for s in submissions).items() if n > 1]:
        raise InputError(f"more than one submission is named {some(map(quote, twice))}; rename one")
    marked = {entry.name: _mark_all(benchmark, entry, rules) for entry in submissions}
    if judge is not None:
        replies = assess(benchmark, submissions, judge, rules=rules, progress=progress)
        marked = {name: _with_runs(items, replies, judge, rules) for name, items in marked.items()}
    cards = {name: Scorecard(name, tuple(items)) for name, items in marked.items()}
    board = standings(
        Contender(card.name, card.totals.score, card.resamples, tie_break=card.totals.accuracy)
        for card in cards.values()
    )
    return Results(
        benchmark=benchmark,
        rules=rules,
        judge=None if judge is None else judge.info,
        submissions=tuple(cards[standing.name] for standing in board),
        standings=board,
        warnings=tuple(warning for entry in submissions for warning in entry.warnings),
    )


def assess(
    benchmark: Benchmark,
    submissions: Iterable[Submission],
    judge: Judge,
    *,
    rules: Rules = PUBLISHED,
    progress: Progress | None = None,
) -> Replies:
    """The slow half of `score` alone: put the chain of each correct answer before the judge.

    Call it on one `benchmark.subset` after another to fill a judge's cache in batches. A chain
    that two submissions share is judged once.
    """
    check_gradable(benchmark, rules)
    cases = cases_of(benchmark, submissions, judge.info, rules)
    return ask_all(judge, cases, rules.attempts, progress)


def cases_of(
    benchmark: Benchmark, submissions: Iterable[Submission], judge: JudgeInfo, rules: Rules
) -> list[Case]:
    """All that a judge must be asked, each case once."""
    submissions = tuple(submissions)
    if bare := [entry.name for entry in submissions if not entry.has_chains]:
        raise InputError(f"a judge needs chains, and {some(map(quote, bare))} has none")
    results = (result for entry in submissions for result in _mark_all(benchmark, entry, rules))
    return list(dict.fromkeys(case for result in results for case in _cases(result, judge, rules)))


def _mark_all(benchmark: Benchmark, submission: Submission, rules: Rules) -> list[ItemResult]:
    return [_mark(item, submission.predictions.get(item.id), rules) for item in benchmark.items]


def _mark(item: Item, prediction: Prediction | None, rules: Rules) -> ItemResult:
    if prediction is None:
        pick, official = Pick(None, "is missing"), False
    else:
        pick = pick_choice(prediction.answer, item.choices)
        official = officially_correct(prediction.answer, item)
    correct = official if rules.protocol == "official" else pick.choice == item.answer
    return ItemResult(
        item=item, prediction=prediction, pick=pick, correct=correct, official_correct=official
    )


def _cases(result: ItemResult, judge: JudgeInfo, rules: Rules) -> list[Case]:
    if result.prediction is None or not result.correct:
        return []
    answer = answer_to_judge(result.prediction.answer, result.item)
    case = Case(
        item=result.item, chain=result.prediction.chain, answer=answer, criteria=rules.criteria
    )
    return calls(judge, case, rules.runs)


def _with_runs(
    results: Sequence[ItemResult], replies: Replies, judge: Judge, rules: Rules
) -> list[ItemResult]:
    by_item = [[replies[case] for case in _cases(result, judge.info, rules)] for result in results]
    scores = [
        run_scores(result.item.id, own, rules) if result.correct else [Fraction(0)] * rules.runs
        for result, own in zip(results, by_item, strict=True)
    ]
    middle = middle_runs([mean(run) for run in zip(*scores, strict=True)], rules)
    return [
        replace(
            result,
            criteria=tuple(map(fmean, zip(*own, strict=True))) or None,
            declined=any(isinstance(reply, Declined) for reply in own),
            scores=tuple(runs),
            kept=middle_runs(runs, rules) if rules.protocol == "official" else middle,
        )
        for result, own, runs in zip(results, by_item, scores, strict=True)
    ]


def check_gradable(benchmark: Benchmark, rules: Rules) -> None:
    """Refuse before the first slow call, and whichever answers happen to be right."""
    bare = [item.id for item in benchmark.items if not item.rubric and not item.rationale]
    odd = [item.id for item in benchmark.items if len(item.rubric) not in (0, rules.criteria)]
    with Problems() as problems:
        if bare:
            cause = "no `rubric` or `thinking` to judge a chain against, so only accuracy can be"
            problems.add(f"{cause} scored: {some(map(quote, bare))}", benchmark.name)
        if odd:
            cause = f"a `rubric` must have {rules.criteria} criteria"
            problems.add(f"{cause}: {some(map(quote, odd))}", benchmark.name)
