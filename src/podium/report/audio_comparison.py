"""Two audio submissions compared, in the terminal."""

from podium.audio import Comparison, ItemResult, Results
from podium.files import quote
from podium.report.audio_tables import print_audio_board
from podium.report.terminal import print_table, printable

_SHOWN = 10


def print_audio_comparison(results: Results, comparison: Comparison) -> None:
    """The items that changed most, the board, and last, where it stays in view, the verdict."""
    first, second = comparison.first.name, comparison.second.name
    changes = sorted(comparison.changes, key=lambda pair: -abs(pair[1].score - pair[0].score))
    for verb, ids in (("Won", set(comparison.won)), ("Lost", set(comparison.lost))):
        if ids:
            shown = [pair for pair in changes if pair[0].item.id in ids][:_SHOWN]
            cut = f" ({_SHOWN} of {len(ids):,}; --json has them all)" if len(ids) > _SHOWN else ""
            rows = ([old.item.id, _cell(old), _cell(new)] for old, new in shown)
            print_table(f"{verb} by {second}{cut}", ["Item", first, second], rows, left=range(3))
    print_audio_board(results)
    low, high = comparison.interval
    print(
        printable(
            f"{second} less {first}: {float(comparison.difference):+.3f} in {comparison.measure} "
            f"(95% interval {low:+.3f} to {high:+.3f}). "
            f"Items won: {len(comparison.won):,}. Items lost: {len(comparison.lost):,}."
        )
    )
    if comparison.told_apart:
        print(printable(f"{second if comparison.difference > 0 else first} is better."))
    else:
        print("The interval includes 0, so these items cannot tell the two apart.")


def _cell(result: ItemResult) -> str:
    said = quote(result.prediction.answer, 30) if result.prediction else "missing"
    return f"{float(result.score):.2f} {said}"
