"""Tables for the terminal."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from podium.ranking import Standing

CLOSE_MARK = "~"
CLOSE_LEGEND = f"{CLOSE_MARK} a paired test cannot tell this entry from the next."

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text that cannot move the cursor, recolour the terminal or fake a line."""
    return _CONTROL.sub(lambda found: ascii(found.group())[1:-1], text)


def rank_cell(standing: "Standing") -> str:
    return f"{standing.rank}{CLOSE_MARK if standing.close_to_next else ' '}"


def interval_cell(standing: "Standing") -> str:
    low, high = standing.interval
    return f"{low:.3f}{' to ' if low < 0 else '–'}{high:.3f}"


def size_text(size_bytes: int | None) -> str:
    if size_bytes is None:
        return "not measured"
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size_bytes >= scale:
            return f"{size_bytes / scale:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{size_bytes} B"


def print_table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], *, left: Sequence[int] = (1,)
) -> None:
    """Print plain-text cells, right-aligned but for the columns in `left`. None is ever cut."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(header):
        table.add_column(printable(name), justify="left" if index in left else "right")
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(markup=False, emoji=False, highlight=False, width=10_000)
    console.print(printable(title), style="bold")
    console.print(table)
    console.print()
