"""Small entries, as the review takes them."""

from collections import defaultdict
from fractions import Fraction

from podium.quizbowl.review import Entry, Review, ScoredGuess


def guess(qid, text, verdict="reject", points=10, **more):
    plain = ScoredGuess(qid, 0, text, 7, points, verdict, "", False, False, None, True)
    return plain._replace(**more)


def right(count, points=10):
    """Guesses that nobody would question, which give an entry its score and its track record."""
    return [guess(f"easy {number}", "Lima", "accept", points) for number in range(count)]


def wrong(count, **more):
    return [guess(f"easy {number}", "Oxbow", **more) for number in range(count)]


def entry(team, *guesses, **boards):
    return Entry(team, boards or {"all": Fraction(1)}, guesses)


def review(*entries, **lines):
    """Each answer is Lima, unless `lines` gives another by qid."""
    known = defaultdict(lambda: "Lima", {(qid, 0): line for qid, line in lines.items()})
    return Review(entries, known)
