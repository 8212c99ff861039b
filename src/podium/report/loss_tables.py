"""Where quiz bowl points went, as the terminal and the HTML report both show it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from podium.quizbowl import Results
from podium.quizbowl.items import Cause
from podium.quizbowl.losses import PLAIN_GROUPS, Losses
from podium.report.terminal import print_table

# With more systems than this, the terminal has only their totals.
_SYSTEMS_IN_DETAIL = 3


class CauseText(NamedTuple):
    heading: str
    meaning: str


_CAUSES = {
    Cause.EARLY_AND_WRONG: CauseText("Too early", "it committed too early and was wrong"),
    Cause.RIGHT_BUT_LATE: CauseText("Late", "it was right, but an earlier commit earns more"),
    Cause.NEVER_COMMITTED: CauseText("Held back", "it knew the answer and never committed to it"),
    Cause.NEVER_KNEW: CauseText("Never knew", "none of its guesses was right"),
    Cause.FAILED_CALLS: CauseText("Failed", "a call crashed, timed out or made no sense"),
    Cause.NOT_PLAYED: CauseText("Not played", "the question is missing from the run"),
    Cause.PENALTIES: CauseText("Penalties", "what wrong commits cost on top of that"),
}


def causes_shown(results: Results) -> dict[Cause, CauseText]:
    """The columns. The two that seldom apply are left out when they are empty."""
    totals = [each.total.causes for each in results.losses.values()]
    return {
        cause: text
        for cause, text in _CAUSES.items()
        if cause not in (Cause.NOT_PLAYED, Cause.PENALTIES) or any(own[cause] for own in totals)
    }


def totals(results: Results) -> dict[str, Losses]:
    return {card.name: results.losses[card.name].total for card in results.in_order}


def groups(results: Results, name: str) -> Iterator[tuple[str, Mapping[str, Losses]]]:
    """One system's losses by each grouping that says something about the questions."""
    for grouping, losses in results.losses[name].groups.items():
        if losses.keys() - PLAIN_GROUPS:
            yield grouping, losses


def print_losses(results: Results) -> None:
    causes = causes_shown(results)
    header = ["Earned", "Lost", *(text.heading for text in causes.values())]

    def rows(losses: Mapping[str, Losses]) -> Iterator[list[str]]:
        for label, each in losses.items():
            points = each.earned, each.lost, *(each.causes[cause] for cause in causes)
            yield [label, *(f"{value:,.2f}" for value in points)]

    systems = totals(results)
    print_table("Where the points went", ["System", *header], rows(systems), left=[0])
    in_detail = len(systems) <= _SYSTEMS_IN_DETAIL
    for name in systems if in_detail else ():
        # A blank row parts one grouping from the next, since each adds up to the whole.
        found = [row for _, losses in groups(results, name) for row in ([], *rows(losses))]
        if found:
            print_table(f"{name}, by kind of question", ["Kind", *header], found[1:], left=[0])
    for text in causes.values():
        print(f"{text.heading}: {text.meaning}.")
    if not in_detail:
        print(f"To see this by category, add --html, or score up to {_SYSTEMS_IN_DETAIL} runs.")
    if results.questions.tossups:
        print("`podium quizbowl tune` finds the commit threshold that loses least.")
