"""Quiz bowl leaderboards, as the terminal and the HTML report both show them."""

from collections.abc import Iterator
from typing import NamedTuple

from podium.quizbowl import Results
from podium.quizbowl.rules import Rules, SizeClass
from podium.ranking import Standing
from podium.report.terminal import CLOSE_LEGEND, interval_cell, print_table, rank_cell, size_text


class Board(NamedTuple):
    title: str
    standings: tuple[Standing, ...]


def class_title(size_class: SizeClass, rules: Rules) -> str:
    cap = rules.cap(size_class)
    return f"{size_class.title()} ({'any size' if cap is None else f'under {size_text(cap)}'})"


def boards(results: Results) -> Iterator[Board]:
    """The classes that have an entry, the widest first."""
    for size_class in reversed(SizeClass):
        if standings := results.board(size_class):
            yield Board(class_title(size_class, results.rules), standings)


def print_quizbowl(results: Results) -> None:
    header = ("Rank", "System", "Score", "95%", "Human", "Auto", "Points")
    header_tail = ("Raw", "Calib.", "Bonus", "Size")
    shown = list(boards(results))
    for board in shown:
        rows = [_row(standing, results) for standing in board.standings]
        print_table(f"Quiz bowl: {board.title}", header + header_tail, rows)
    print("Score: Overall points (human), adjusted for size. Auto: before any adjudication.")
    print("Raw, Calib., Bonus: raw, calibrated and bonus accuracy.")
    if any(standing.close_to_next for board in shown for standing in board.standings):
        print(CLOSE_LEGEND)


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
        f"{float(card.points):.2f}",
        *(f"{float(share):.3f}" for share in accuracies),
        size_text(card.size_bytes),
    ]
