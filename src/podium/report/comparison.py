"""Two entries compared, in the terminal. `noun` is what their competition calls a question."""

from podium.ranking.comparison import Comparison, QuestionScore
from podium.report.terminal import print_table, printable

_SHOWN = 10


def print_changes(comparison: Comparison, noun: str) -> None:
    """The questions on which the two differ most."""
    first, second = comparison.first.name, comparison.second.name
    for verb, pairs in (("Won", comparison.won), ("Lost", comparison.lost)):
        if pairs:
            shown = sorted(pairs, key=lambda pair: -abs(pair[1].score - pair[0].score))[:_SHOWN]
            more = len(pairs) > _SHOWN
            cut = f" ({_SHOWN} of {len(pairs):,}; --json has them all)" if more else ""
            rows = ([old.id, _cell(old), _cell(new)] for old, new in shown)
            header = [noun.title(), first, second]
            print_table(f"{verb} by {second}{cut}", header, rows, left=range(3))


def print_verdict(comparison: Comparison, noun: str) -> None:
    first, second = comparison.first.name, comparison.second.name
    (low, high), nouns = comparison.interval, f"{noun.title()}s"
    print(
        printable(
            f"{second} less {first}: {float(comparison.difference):+.3f} in {comparison.measure} "
            f"(95% interval {low:+.3f} to {high:+.3f}). "
            f"{nouns} won: {len(comparison.won):,}. {nouns} lost: {len(comparison.lost):,}."
        )
    )
    if comparison.told_apart:
        print(printable(f"{second if comparison.difference > 0 else first} is better."))
    else:
        print(f"The interval includes 0, so these {noun}s cannot tell the two apart.")


def _cell(question: QuestionScore) -> str:
    return f"{float(question.score):.2f} {question.said}"
