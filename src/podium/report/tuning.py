"""A tuned commit threshold, in the terminal and as a page."""

from pathlib import Path

import numpy as np

from podium.files.atomic import replace_file
from podium.quizbowl.tuning import Step, Tuning
from podium.report.terminal import print_table, printable

_ROWS, _BAR = 16, 40
_RULE = "To use it, commit when the confidence is at or above it, and at no other time:"


def print_tuning(tuning: Tuning) -> None:
    """A plot of points against the threshold, what the best one gains, and how to use it."""
    curve, best = tuning.curve, tuning.best
    # Spread over the steps and not from 0 to 1, since many systems say little but 0.9 to 1.
    spread = {curve[row * (len(curve) - 1) // (_ROWS - 1)] for row in range(_ROWS)}
    floor = min(0, tuning.recorded_points, *(step.points for step in curve))
    span = max(best.points, tuning.recorded_points) - floor or 1

    def row(label: str, points: int, mark: str = "") -> list[str]:
        return [label, f"{points:,}", "█" * round(_BAR * (points - floor) / span) + mark]

    rows = [row(_number(s), s.points, " best" * (s == best)) for s in sorted(spread | {best})]
    rows += [[], row("as played", tuning.recorded_points)]
    title = f"{tuning.name}: tossup points against the commit threshold{_scope(tuning)}"
    print_table(title, ["Threshold", "Points", ""], rows, left=[0, 2])
    for line in _findings(tuning):
        print(printable(line))
    if changes := _changes(tuning):
        print(f"\n{_RULE}")
        for where, change in changes.items():
            print(f"  {where}: {change}")


def write_tuning_html(path: Path, tuning: Tuning) -> None:
    from podium.report.charts import Point, Series, chart, linear_axis
    from podium.report.templating import render

    best, recorded = tuning.best, tuning.recorded_points
    corners = [Point(x, step.points) for step in tuning.curve for x in (step.low, step.high)]
    label = f"The best: {best.points:,} at {_number(best)}"
    series = [
        Series([Point(0, recorded), Point(1, recorded)], "guide", "As played", colour=5),
        Series(corners, "line", "With this threshold"),
        Series([Point(best.threshold, best.points, tip=label)], "dots", label, colour=1),
    ]
    x = linear_axis("Commit threshold", [1], "{:.1f}".format)
    y = linear_axis("Tossup points", [5, recorded, *(p.y for p in corners)], "{:,.0f}".format)
    page = render(
        "tuning.html",
        title=f"The commit threshold of {tuning.name}{_scope(tuning)}",
        plot=chart("Tossup points against the commit threshold", x, y, series),
        findings=_findings(tuning),
        rule=_RULE,
        changes=_changes(tuning),
        warnings=tuning.warnings,
    )
    replace_file(path, page.encode(errors="replace"))


def _scope(tuning: Tuning) -> str:
    return f", on a sample of {tuning.tossups:,}" if tuning.sampled else ""


def _findings(tuning: Tuning) -> list[str]:
    best, recorded = tuning.best, tuning.recorded_points
    lines = [
        f"The best threshold is {_number(best)}. It earns {best.points:,} tossup points, "
        f"against {recorded:,} as played."
    ]
    if tuning.held_out is None:
        lines.append("With one tossup, the gain cannot be tested on others.")
    else:
        gain, (low, high) = tuning.held_out
        lines.append(
            f"On tossups that it was not tuned on, tuning gains {gain:+,} points "
            f"(95% interval {low:+,.0f} to {high:+,.0f})."
        )
        if best.points > recorded and low <= 0:
            doubt = "may be" if gain > 0 else "is probably"
            lines.append(f"So the gain {doubt} chance. More tossups would tell.")
    if best.points < 0:
        lines.append("Every threshold loses points. Never committing would earn 0.")
    elif best.points <= recorded:
        lines.append("No threshold beats the way that it commits now, so keep that.")
    return lines


def _changes(tuning: Tuning) -> dict[str, str]:
    if tuning.best.points <= tuning.recorded_points or tuning.best.points < 0:
        return {}
    number = _number(tuning.best)
    return {
        "The starter's player.py": f"COMMIT_AT = {number}",
        "A prompted starter's prompt.toml": f"commit_at = {number}, and no last_clue",
        "A workflow's buzzer": f"confidence_threshold: {number}, and no prob_threshold",
    }


def _number(step: Step) -> str:
    """With no exponent, which YAML would read as text."""
    return np.format_float_positional(step.threshold, trim="0")
