"""Audio results in the terminal."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from podium.audio import JudgeInfo, Results, Scorecard, Totals
from podium.files import quote
from podium.report.terminal import (
    CLOSE_LEGEND,
    interval_cell,
    print_table,
    printable,
    rank_cell,
)

_DIFFERENCES_SHOWN = 10


def print_audio(results: Results) -> None:
    """The breakdowns and the disputed answers, and last, where it stays in view, the board."""
    for grouping in results.submissions[0].breakdowns:
        _print_breakdown(results, grouping)
    _print_differences(results.submissions)
    print_audio_board(results)


def print_audio_board(results: Results) -> None:
    """The leaderboard alone, and what a reader must know about its scores."""
    if results.judge is None:
        header = ["Accuracy", "95% interval", "Official accuracy"]
    else:
        reasoning = "Reasoning (estimate)" if results.judge.estimate else "Reasoning"
        header = [reasoning, "95% interval", "Accuracy", "Official accuracy", "Runs"]
    rows = (
        [rank_cell(standing), card.name, *_columns(card.totals, interval_cell(standing))]
        for card, standing in zip(results.submissions, results.standings, strict=True)
    )
    title = f"Audio reasoning, {len(results.benchmark.items):,} items"
    print_table(title, ["Rank", "Submission", *header], rows)
    for note in _notes(results):
        print(printable(note))


def judge_line(judge: JudgeInfo) -> str:
    runs = "draws from its probabilities" if judge.runs == "draws" else "separate calls"
    version = f"revision {judge.revision[:12]}, prompt version {judge.prompt_version}"
    return f"Judge: {judge.name}, {version}. The runs are {runs}."


def _columns(totals: Totals, interval: str) -> list[str]:
    accuracy, official = _share(totals.accuracy), _share(totals.official_accuracy)
    if totals.runs is None:
        return [accuracy, interval, official]
    return [_share(totals.score), interval, accuracy, official, " ".join(map(_share, totals.runs))]


def _notes(results: Results) -> Iterator[str]:
    if any(standing.close_to_next for standing in results.standings):
        yield CLOSE_LEGEND
    if results.rules.protocol == "official":
        yield "Scored as the organisers' scripts do: their answer rule, trimming by item, no floor."
    if (judge := results.judge) is None:
        return
    yield judge_line(judge)
    if judge.estimate:
        yield "It is a small model, so the reasoning score is an estimate, not the official score."


def _print_breakdown(results: Results, grouping: str) -> None:
    cards = results.submissions
    name = grouping.replace("_", "-")
    measures = "Accuracy" if results.judge is None else "Reasoning / accuracy"
    rows = (
        [label, f"{totals.items:,}", *(_cell(card.breakdowns[grouping][label]) for card in cards)]
        for label, totals in cards[0].breakdowns[grouping].items()
    )
    header = [name.capitalize(), "Items", *(card.name for card in cards)]
    print_table(f"{measures} by {name}", header, rows, left=(0,))


def _print_differences(cards: Sequence[Scorecard]) -> None:
    rows = [
        [
            card.name,
            result.item.id,
            quote(result.prediction.answer, 40),
            "theirs only" if result.official_correct else "Podium's only",
        ]
        for card in cards
        for result in card.differences
        if result.prediction is not None
    ]
    if not rows:
        return
    title = "Where the organisers' answer rule differs"
    if len(rows) > _DIFFERENCES_SHOWN:
        title += f" ({_DIFFERENCES_SHOWN} of {len(rows):,}; --json and --items have them all)"
    header = ["Submission", "Item", "Prediction", "Correct by"]
    print_table(title, header, rows[:_DIFFERENCES_SHOWN], left=range(len(header)))


def _cell(totals: Totals) -> str:
    shares = (totals.reasoning, totals.accuracy)
    return " / ".join(_share(share) for share in shares if share is not None)


def _share(value: Fraction) -> str:
    return f"{float(value):.3f}"
