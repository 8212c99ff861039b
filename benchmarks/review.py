"""How near the first rows of the review bring the 2026 scores to the labelled ones, and its speed.

The labels of `equivalence/qanta2026.jsonl` play the reviewer: in one pass over the rows, and as at
the site's desk, which reviews a question again after each decision on it. The matcher has seen
these packets, so weaker ones stand in for it on packets that it has not.

    python benchmarks/review.py [PACKET_NUMBER...]
"""

import json
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import mean
from typing import NamedTuple

from measure import DATA, check

from podium import quizbowl
from podium.quizbowl.adjudications import Case, folded
from podium.quizbowl.review import (
    Entry,
    Review,
    ScoredGuess,
    answer_lines,
    review_question,
    track_records,
)
from podium.quizbowl.rules import DEFAULT_RULES, deflations

REAL = DATA / "qanta2026"
ROWS_A_PACKET = 60
POINTS_OFF, RANKS_OFF = 0.005, 2
SEEDS = range(10)

Lines = dict[tuple[str, int], str]
Matcher = Callable[[ScoredGuess], ScoredGuess]


class Outcome(NamedTuple):
    points_off: float
    ranks_off: int


def case_of(guess: ScoredGuess) -> Case:
    return Case.of(guess.qid, guess.part, guess.guess)


def ruled(guess: ScoredGuess, right: bool) -> ScoredGuess:
    return guess._replace(verdict="accept" if right else "reject", doubtful=False)


def rejudged(entries: list[Entry], matcher: Matcher) -> list[Entry]:
    return [entry._replace(guesses=list(map(matcher, entry.guesses))) for entry in entries]


class Contest:
    """Some of the packets, with every system's guesses and the right verdict on each."""

    def __init__(self, numbers: list[str]) -> None:
        folders = [REAL / "packets" / f"packet{number}" for number in numbers]
        self.packets = [answer_lines(quizbowl.read_questions(folder)) for folder in folders]
        self.lines = {key: line for packet in self.packets for key, line in packet.items()}
        everything = quizbowl.read_questions(REAL / "packets")
        runs = quizbowl.read_runs(everything, REAL / "runs")
        asked = quizbowl.read_questions(*folders)
        self.entries, self.recorded = (
            [
                Entry(card.name, deflations(None, DEFAULT_RULES), card.guesses())
                for card in quizbowl.score(asked, runs, verdicts=verdicts).systems.values()
            ]
            for verdicts in ("matcher", "recorded")
        )
        # The labels leave out most guesses that equal the answer, and the two blank answers.
        self.right = {
            case_of(guess): guess.verdict == "accept"
            for entry in self.entries
            for guess in entry.guesses
        }
        for row in map(json.loads, (DATA / "equivalence/qanta2026.jsonl").open(encoding="utf-8")):
            self.right[Case.of(row["qid"], row["part"], row["guess"])] = row["verdict"] == "accept"

    def totals(self, entries: list[Entry], decided: set[Case]) -> list[float]:
        def right(guess: ScoredGuess) -> bool:
            case = case_of(guess)
            return self.right[case] if case in decided else guess.verdict == "accept"

        return [round(sum(g.points for g in entry.guesses if right(g)), 2) for entry in entries]

    def outcome(self, entries: list[Entry], decided: list[Case]) -> Outcome:
        found, labelled = self.totals(entries, set(decided)), self.totals(entries, set(self.right))
        pairs = list(zip(found, labelled, strict=True))
        return Outcome(
            sum(abs(one - other) for one, other in pairs) / sum(labelled),
            sum(sum(x > a for x in found) != sum(x > b for x in labelled) for a, b in pairs),
        )

    def reviews(self, entries: list[Entry]) -> tuple[int, list[Outcome]]:
        """The rows, and the outcome of none, the first together, by packet, at the desk, all."""
        together = rows(entries, self.lines)
        apart = [case for lines in self.packets for case in rows(entries, lines)[:ROWS_A_PACKET]]
        first = together[: ROWS_A_PACKET * len(self.packets)]
        choices = [], first, apart, self.at_the_desk(entries, len(first)), together
        return len(together), [self.outcome(entries, decided) for decided in choices]

    def at_the_desk(self, entries: list[Entry], count: int) -> list[Case]:
        """The cases of so many decisions, each on whichever is then at the top."""
        whole, given, decided = Review(entries, self.lines), defaultdict(list), []
        for entry in entries:
            for guess, record in zip(entry.guesses, track_records(entry.guesses), strict=True):
                given[guess[:2]].append((entry.team, guess, record))

        def now(guess: ScoredGuess) -> ScoredGuess:
            if (case := case_of(guess)) not in decided:
                return guess
            return ruled(guess, self.right[case])._replace(adjudicated=True)

        waiting, effects = list(whole.rows), {row.case: row.effect for row in whole.rows}
        while waiting and len(decided) < count:
            decided.append(max(waiting, key=whole.ordering.priority).case)
            asked = decided[-1][:2]
            guesses = [(team, now(guess), record) for team, guess, record in given[asked]]
            waiting = [row for row in waiting if row.case[:2] != asked] + review_question(
                guesses, self.lines[asked], effects, whole.ordering, DEFAULT_RULES
            )
        return decided

    def matchers(self) -> Iterator[tuple[str, list[list[Entry]]]]:
        """Each matcher's verdicts: once, or once for each seed."""
        yield "Podium's matcher", [self.entries]
        yield "... with no close calls", [rejudged(self.entries, unflagged)]
        yield "The organisers' strict judge", [self.recorded]
        yield "Exact match", [rejudged(self.entries, self.exact)]
        yield "A fifth of right guesses lost", [self.forgetful(seed) for seed in SEEDS]

    def exact(self, guess: ScoredGuess) -> ScoredGuess:
        line = re.sub(r"<[^>]*>|[_*{}]", "", self.lines[guess.qid, guess.part])
        listed = re.split(r"[\[\]();]|\b(?:or|accept) ", line)
        return ruled(guess, bool(guess.guess) and folded(guess.guess) in map(folded, listed))

    def forgetful(self, seed: int) -> list[Entry]:
        def matcher(guess: ScoredGuess) -> ScoredGuess:
            case = case_of(guess)
            lost = self.right[case] and random.Random(f"{seed}{case}").random() < 1 / 5
            return ruled(guess, False) if lost else guess

        return rejudged(self.entries, matcher)

    def with_synonyms(self, seed: int) -> list[Entry]:
        """A tenth of the right guesses are rejected and look nothing like their answers."""

        def matcher(guess: ScoredGuess) -> ScoredGuess:
            case = case_of(guess)
            if not self.right[case] or random.Random(f"{seed}{case}").random() >= 1 / 10:
                return guess
            disguise = "".join(random.Random(f"{case}").choices("αβγδεζηθικλμνξ", k=9))
            self.right[case._replace(guess=disguise)] = True
            return ruled(guess._replace(guess=disguise), False)

        return rejudged(self.entries, matcher)


def unflagged(guess: ScoredGuess) -> ScoredGuess:
    return ruled(guess, guess.verdict == "accept" and not guess.doubtful)


def rows(entries: list[Entry], lines: Lines) -> list[Case]:
    own = [e._replace(guesses=[g for g in e.guesses if g[:2] in lines]) for e in entries]
    return [row.case for row in Review(own, lines).rows]


def accuracy(contest: Contest) -> bool:
    print("Points off, and ranks that differ, from the labelled totals:")
    titles = ("no review", "first rows", "packet by packet", "at the desk", "every row")
    print(f"{'':32}{'rows':>5}", *(f"{title:>17}" for title in titles))
    met = True
    synonyms = "A tenth made unlisted synonyms", [contest.with_synonyms(seed) for seed in SEEDS]
    for name, trials in [*contest.matchers(), synonyms]:
        counts, outcomes = zip(*map(contest.reviews, trials), strict=True)
        means = [
            Outcome(*map(mean, zip(*each, strict=True))) for each in zip(*outcomes, strict=True)
        ]
        good = all(points <= POINTS_OFF and ranks <= RANKS_OFF for points, ranks in means[1:4])
        cells = (f"{points:12.2%}{ranks:5.1f}" for points, ranks in means)
        print(f"{name:32}{mean(counts):5.0f}", *cells, "met" if good else "MISSED")
        met &= good
    return met


def enlarged(contest: Contest, systems: int, copies: int) -> tuple[list[Entry], Lines]:
    """Each question `copies` times. A new system takes each answer from some real one."""
    chance = random.Random(0)
    given: dict[tuple[str, int], list[list[ScoredGuess]]] = {key: [] for key in contest.lines}
    for entry in contest.entries:
        own: dict[tuple[str, int], list[ScoredGuess]] = {}
        for guess in entry.guesses:
            own.setdefault(guess[:2], []).append(guess)
        for key, guesses in own.items():
            given[key].append(guesses)
    entries = []
    for number in range(systems):
        guesses = [
            guess._replace(qid=f"{guess.qid}-{copy}")
            for copy in range(copies)
            for choices in given.values()
            for guess in chance.choice(choices)
        ]
        # More systems bring more wrong answers, so a fifth of those are this system's alone.
        guesses = [
            g._replace(guess=f"{g.guess} {number}")
            if g.verdict == "reject" and chance.random() < 1 / 5
            else g
            for g in guesses
        ]
        size = int(10 ** chance.uniform(7.5, 10.5))
        entries.append(Entry(str(number), deflations(size, DEFAULT_RULES), guesses))
    lines = contest.lines.items()
    return entries, {(f"{q}-{copy}", p): line for (q, p), line in lines for copy in range(copies)}


def seconds(entries: list[Entry], lines: Lines) -> tuple[float, float]:
    """The processor time until the rank ranges are known, and until the rows are in order too."""
    start = time.process_time()
    review = Review(entries, lines)
    assert review.rank_ranges
    ranges = time.process_time()
    assert review.rows
    return ranges - start, time.process_time() - start


def speed(contest: Contest) -> bool:
    copies = 15 // len(contest.packets)
    small, large = (enlarged(contest, systems, copies) for systems in (20, 200))
    (_, base), (ranges, whole) = (min(seconds(*each) for _ in range(3)) for each in (small, large))
    questions = 40 * len(contest.packets) * copies
    print(
        f"200 systems, {questions} questions: rank ranges {ranges:.2f} s, with rows {whole:.2f} s"
    )
    return check("Time, tenfold systems", whole, base, "s", at_most=12)


if __name__ == "__main__":
    real = Contest(sys.argv[1:] or ["1", "2", "3"])
    sys.exit(not all([accuracy(real), speed(real)]))
