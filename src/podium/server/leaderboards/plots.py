"""The plots under a leaderboard, of the teams on its page."""

from collections.abc import Sequence
from datetime import UTC, datetime

from markupsafe import Markup

from podium.report.charts import Axis, Point, Series, chart, score_axis, size_axis
from podium.server.leaderboards.boards import Leaderboard, Row

_LINES = 6
_HOUR = 3_600


def size_plot(board: Leaderboard, rows: Sequence[Row]) -> Markup | None:
    points = [
        Point(size, row.figures.score, row.team.name, f"{row.team.name}: {row.submission.name}")
        for row in rows
        for column, size in row.figures.columns
        if column.format == "size" and size is not None
    ]
    if not points:
        return None
    x = size_axis([int(point.x) for point in points])
    y = score_axis(board.board.score_title, *(point.y for point in points))
    return chart("Score against size", x, y, [Series(points, "dots")])


def time_plot(board: Leaderboard, rows: Sequence[Row]) -> Markup | None:
    """The leaders' best score so far, with a dot for each submission."""
    teams = [row.team for row in rows[:_LINES]]
    if not (history := board.history(teams)):
        return None
    x = _time_axis(history[0][1], history[-1][1])
    series = []
    for colour, team in enumerate(teams):
        dots = [
            Point(at.timestamp(), y, tip=team.name, radius=3)
            for pk, at, y in history
            if pk == team.pk
        ]
        steps: list[Point] = []
        for dot in dots:
            if not steps or dot.y > steps[-1].y:
                steps += [Point(dot.x, step.y) for step in steps[-1:]] + [dot]
        steps += [Point(x.ticks[-1], step.y) for step in steps[-1:]]
        series += [Series(steps, "line", team.name, colour), Series(dots, "dots", colour=colour)]
    y = score_axis(board.board.score_title, *(value for *_, value in history))
    return chart("Score over time", x, y, series)


def _time_axis(first: datetime, last: datetime) -> Axis:
    unit = 24 * _HOUR if (last - first).days >= 1 else _HOUR
    start = first.timestamp() // unit * unit
    step = ((last.timestamp() - start) // (3 * unit) + 1) * unit
    pattern = "%H:%M" if unit == _HOUR else "%d %b"
    ticks = [start + index * step for index in range(4)]
    return Axis("Received (UTC)", ticks, lambda at: f"{datetime.fromtimestamp(at, UTC):{pattern}}")
