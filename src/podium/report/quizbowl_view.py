"""Quiz bowl results, arranged for the report."""

import base64
import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from podium.files import InputError
from podium.files.pictures import load_picture
from podium.quizbowl import Results
from podium.quizbowl.analysis import STEPS, Profile, human_curves, profile
from podium.quizbowl.losses import Losses
from podium.quizbowl.questions import Bonus, HumanBuzz, Part, Token, Tossup
from podium.quizbowl.referee import Call
from podium.quizbowl.review import ReviewRow, asked
from podium.report import loss_tables
from podium.report.charts import Point, Series, chart, score_axis, share_axis, size_axis
from podium.report.quizbowl_tables import boards, review_summary, scope
from podium.report.terminal import size_text

_THUMBNAIL = 320
_REVIEW_ROWS = 10


class GuessRow(NamedTuple):
    """One system's line under a question. With no `commit`, a tossup's call is its last guess."""

    system: str
    call: Call | None
    points: Fraction | int = 0
    commit: bool = False


class CommitFlag(NamedTuple):
    position: int
    right: bool
    systems: list[str]


class Clue(NamedTuple):
    token: Token
    marks: list[CommitFlag]
    humans: tuple[int, int]
    """How many people buzzed here and were right, and wrong."""


class QuizBowlView:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.boards = list(boards(results))
        self.cards = results.in_order
        self.scope = scope(results)
        self.causes = loss_tables.causes_shown(results)
        self.total_losses = loss_tables.totals(results)
        self.review_summary = review_summary(results)
        self._undecided = {row.case: row for row in results.review.rows}

    def first_review_rows(self) -> Iterator[tuple[ReviewRow, str]]:
        """The rows to decide first, each with its answer line."""
        for row in self.results.review.rows[:_REVIEW_ROWS]:
            found = asked(self.results.questions, row.case.qid, row.case.part)
            yield row, found[1].parsed.text if found else ""

    def loss_groups(self, name: str) -> list[tuple[str, Mapping[str, Losses]]]:
        return list(loss_tables.groups(self.results, name))

    def review_row(self, call: Call) -> ReviewRow | None:
        return self._undecided.get(call.case)

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        return {card.name: profile(card, self.results) for card in self.cards}

    def size_chart(self) -> Markup | None:
        sized = [(c, c.size_bytes) for c in self.results.ranked if c.size_bytes is not None]
        if not sized:
            return None
        points = [
            Point(size, float(card.overall_human), card.name, f"{card.name}: {size_text(size)}")
            for card, size in sized
        ]
        y = score_axis("Overall points (human), before deflation", *(p.y for p in points))
        x = size_axis([size for _, size in sized])
        return chart("Score against size", x, y, [Series(points, "dots")])

    def accuracy_charts(self) -> Iterator[tuple[str, Markup]]:
        for card in self.cards:
            if any(result.outputs for result in card.tossups.values()):
                curves = self.profiles[card.name]
                yield card.name, _accuracy_chart(card.name, curves.accuracy, curves.committed)

    def human_chart(self) -> Markup | None:
        if (curves := human_curves(self.results.questions)) is None:
            return None
        made, right = curves
        series = [Series(_along(made), "line", colour=1), Series(_along(right), "line", colour=2)]
        return chart("When people buzz", share_axis(), share_axis(), series)

    def reliability_charts(self) -> Iterator[tuple[str, float, Markup]]:
        diagonal = Series([Point(0, 0), Point(1, 1)], "guide")
        for name, each in self.profiles.items():
            if (error := each.calibration_error) is None:
                continue
            most = max(guesses for *_, guesses in each.reliability)
            points = [
                Point(x, y, tip=f"{guesses:,} guesses", radius=2 + 5 * (guesses / most) ** 0.5)
                for x, y, guesses in each.reliability
            ]
            series = [diagonal, Series(points, "dots")]
            yield name, error, chart(f"Reliability of {name}", share_axis(), share_axis(), series)

    def tossup(self, tossup: Tossup) -> tuple[list[Clue], list[GuessRow]]:
        """The clues with their marks, and the systems in the order in which they committed."""
        played = [(c.name, r) for c in self.cards if (r := c.tossups.get(tossup.qid)) and r.outputs]
        commits = [(name, result, result.commit) for name, result in played if result.commit]
        commits.sort(key=lambda commit: commit[2].position or 0)
        entries = []
        systems_at: defaultdict[tuple[int | None, bool], list[str]] = defaultdict(list)
        for name, result, call in commits:
            systems_at[call.position, call.correct_human].append(name)
            entries.append(GuessRow(name, call, result.points_human, commit=True))
        entries += [GuessRow(name, result.last) for name, result in played if not result.commit]
        humans = Counter(tossup.human_buzzes)
        clues = [
            Clue(
                token,
                [
                    CommitFlag(position, right, systems_at[position, right])
                    for right in (True, False)
                    if (position, right) in systems_at
                ],
                (humans[HumanBuzz(position, True)], humans[HumanBuzz(position, False)]),
            )
            for position, token in enumerate(tossup.tokens, 1)
        ]
        return clues, entries

    def parts(self, bonus: Bonus) -> Iterator[tuple[Part, list[GuessRow]]]:
        worth = Fraction(self.results.rules.bonus_part)
        for index, part in enumerate(bonus.parts):
            cards = (card for card in self.cards if bonus.qid in card.bonuses)
            calls = ((card.name, card.bonuses[bonus.qid][index]) for card in cards)
            yield part, [GuessRow(name, c, worth * c.correct_human) for name, c in calls if c]

    @staticmethod
    def thumbnail(path: Path | None) -> str | None:
        """A picture as a data URI. Only its pixels go in, whatever else the file holds."""
        if path is None:
            return None
        try:
            picture = load_picture(path, _THUMBNAIL)
        except InputError:
            return None
        encoded = io.BytesIO()
        picture.save(encoded, "JPEG", quality=80)
        return f"data:image/jpeg;base64,{base64.b64encode(encoded.getvalue()).decode()}"


def _along(shares: Sequence[float]) -> list[Point]:
    return [Point(step / STEPS, share) for step, share in enumerate(shares)]


def _accuracy_chart(name: str, accuracy: Sequence[float], committed: Sequence[float]) -> Markup:
    series = [Series(_along(committed), "line", colour=1), Series(_along(accuracy), "line")]
    return chart(f"Accuracy and commits of {name}", share_axis(), share_axis(), series)
