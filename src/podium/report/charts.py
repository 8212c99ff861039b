"""Charts as inline SVG. Positions are percentages, so a chart fits any width at one text size."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from markupsafe import Markup

from podium.report.templating import render
from podium.report.terminal import size_text

# The room that a label needs on a phone, in percent of the plot.
_LABEL_HEIGHT, _LETTER_WIDTH = 6.0, 2.3
_LONGEST_LABEL = 22


class Point(NamedTuple):
    x: float
    y: float
    label: str = ""
    tip: str = ""
    radius: float = 4.5


class Series(NamedTuple):
    """`colour` picks one of the style sheet's six; a `guide` is dashed and grey."""

    points: Sequence[Point]
    style: Literal["line", "dots", "guide"]
    name: str = ""
    colour: int = 0


@dataclass(frozen=True)
class Axis:
    """An axis runs from its first tick to its last."""

    title: str
    ticks: Sequence[float]
    format: Callable[[float], str]
    scale: Callable[[float], float] = float

    def percent(self, value: float) -> float:
        low, high = self.scale(self.ticks[0]), self.scale(self.ticks[-1])
        return round(100 * (self.scale(max(value, self.ticks[0])) - low) / (high - low), 2)


def share_axis(title: str = "", steps: int = 2) -> Axis:
    return Axis(title, [step / steps for step in range(steps + 1)], "{:.0%}".format)


def linear_axis(title: str, values: Sequence[float], format: Callable[[float], str]) -> Axis:
    """About five round steps, which take in 0 and the values. These must not all be 0."""
    low, high = min(0, *values), max(0, *values)
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * each for each in (1, 2, 5, 10) if high - low <= 5 * power * each)
    steps = range(math.floor(low / step), math.ceil(high / step) + 1)
    return Axis(title, [index * step for index in steps], format)


def score_axis(title: str, *scores: float) -> Axis:
    return linear_axis(title, [0.1, *scores], "{:.2f}".format)


def size_axis(sizes: Sequence[int]) -> Axis:
    low = math.floor(math.log10(max(1, min(sizes))))
    high = math.floor(math.log10(max(1, *sizes))) + 1
    stride = math.ceil((high - low) / 4)
    ticks = [10**power for power in range(low, high + stride, stride)]
    return Axis("Size", ticks, lambda size: size_text(int(size)), math.log10)


def chart(description: str, x: Axis, y: Axis, series: Sequence[Series]) -> Markup:
    labels = list(_labels([point for each in series for point in each.points], x, y))
    values = {"description": description, "x": x, "y": y, "series": series, "labels": labels}
    return Markup(render("chart.html", **values))


def _labels(points: Sequence[Point], x: Axis, y: Axis) -> Iterator[tuple[float, float, str, bool]]:
    """Each label and its side, leaving out one that would cover a higher one."""
    taken: list[tuple[float, float, float]] = []
    for point in sorted((p for p in points if p.label), key=lambda point: -point.y):
        across, up = x.percent(point.x), y.percent(point.y)
        text = point.label[: _LONGEST_LABEL - 1] + "…" * (len(point.label) >= _LONGEST_LABEL)
        width, leftward = _LETTER_WIDTH * len(text), across > 55
        start, end = (across - width, across) if leftward else (across, across + width)
        if not any(abs(up - at) < _LABEL_HEIGHT and start < b and a < end for a, b, at in taken):
            taken.append((start, end, up))
            yield across, up, text, leftward
