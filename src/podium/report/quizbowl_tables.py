"""Quiz bowl leaderboards, as the terminal and the HTML report both show them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from podium.quizbowl import Results
from podium.quizbowl.review import RankRange
from podium.quizbowl.rules import SizeClass
from podium.quizbowl.scoring import count_text
from podium.ranking import Standing
from podium.report.terminal import CLOSE_LEGEND, interval_cell, print_table, rank_cell, size_text

_HEADER = (
    "Rank",
    "System",
    "Score",
    "95%",
    "Human",
    "Auto",
    "Points",
    "Raw",
    "Calib.",
    "Bonus",
    "Size",
)


class Board(NamedTuple):
    title: str
    standings: tuple[Standing, ...]
    open_ranks: Mapping[str, RankRange]
    """The systems whose rank the undecided verdicts could change."""
    key: str = ""
    """Its size class, if it is one."""
    ranked: bool = True


def class_title(size_class: SizeClass) -> str:
    cap = size_class.cap
    return f"{size_class.title} ({'any size' if cap is None else f'under {size_text(cap)}'})"


def boards(results: Results) -> Iterator[Board]:
    """The classes that have an entry, the widest first, and then the runs that have no class."""
    for size_class in reversed(results.rules.size_classes):
        if standings := results.board(size_class.name):
            ranges = results.review.rank_ranges[size_class.name]
            open_ranks = {name: each for name, each in ranges.items() if not each.settled}
            yield Board(class_title(size_class), standings, open_ranks, size_class.name)
    if results.unsandboxed:
        yield Board("No class (played with --no-sandbox)", results.unsandboxed, {})
    if results.unranked:
        yield Board("No rank (played on a sample)", results.unranked, {}, ranked=False)


def scope(results: Results) -> str:
    """The questions that the ranks are over."""
    return f"{'a sample of ' * results.sampled}{count_text(results.questions)}"


def review_summary(results: Results) -> str:
    """How many verdicts await a person, and whether a rank hangs on them."""
    count = results.review.undecided
    waiting = f"{count:,} verdicts await review" if count > 1 else "1 verdict awaits review"
    # One system alone has no rank to settle: on the site, its rivals are not in its report.
    if len(results.ranked) <= 1:
        return f"{waiting}." if count else "No verdict awaits review."
    if not count:
        return "The ranks are settled: no verdict awaits review."
    if results.review.settled:
        return f"The ranks are settled: {waiting}, but no decision can change a rank."
    return f"The ranks are not settled: {waiting}."


def print_undeflated(results: Results) -> None:
    """One table of all the systems, whatever their size."""
    _print_board(Board("Before size counts", results.standings, {}), results)


def print_quizbowl(results: Results) -> None:
    shown = list(boards(results))
    for board in shown:
        _print_board(board, results)
    print("Score: Overall points (human), adjusted for size. Auto: before any adjudication.")
    print("Raw, Calib., Bonus: raw, calibrated and bonus accuracy.")
    if results.referee.adjudications:
        print("Score, Human and Points count the adjudications, and the other columns do not.")
    if any(standing.close_to_next for board in shown for standing in board.standings):
        print(CLOSE_LEGEND)
    if any(board.open_ranks for board in shown):
        print("Could be: the ranks that the undecided verdicts could lead to.")
    hint = " `podium quizbowl score --review FILE` lists them." if results.review.undecided else ""
    print(review_summary(results) + hint)


def _print_board(board: Board, results: Results) -> None:
    rows = [_row(standing, results) for standing in board.standings]
    for row, standing in zip(rows, board.standings, strict=True):
        row[0] = row[0] if board.ranked else "– "
        if board.open_ranks:
            row.append(str(board.open_ranks.get(standing.name, "settled")))
    sample = f", on {scope(results)}" if results.sampled and board.ranked else ""
    could_be = ("Could be",) if board.open_ranks else ()
    print_table(f"Quiz bowl: {board.title}{sample}", _HEADER + could_be, rows)


def _row(standing: Standing, results: Results) -> list[str]:
    card = results.systems[standing.name]
    accuracies = (card.raw_accuracy, card.calibrated_accuracy, card.bonus_accuracy)
    return [
        rank_cell(standing),
        card.name,
        f"{float(standing.score):.4f}",
        interval_cell(standing),
        f"{float(card.overall_human):.4f}",
        f"{float(card.overall):.4f}",
        f"{float(card.points_human):.2f}",
        *(f"{float(share):.3f}" for share in accuracies),
        size_text(card.size_bytes),
    ]
