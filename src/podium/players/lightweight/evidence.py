"""What a question's words say for one candidate answer, summed as the words arrive."""

from bisect import bisect_left
from collections.abc import Sequence
from math import log, sqrt

from .query import PAIR_WEIGHT, Query

PROFILE = (
    *("words", "pairs", "focused", "capitals", "late", "likelihood", "pair_likelihood"),
    *("votes", "pair_votes", "best_vote", "coverage", "repeated", "latest_words"),
    *("context", "context_votes"),
)
CLUES = (
    *("clue_sum", "clue_norm", "best_clue", "second_clue", "latest_clue", "previous_clue"),
    *("best_share", "latest_share", "share_norm", "support", "clue_length", "clue_source"),
)

_COMMON = 25_000
K1, B = 1.2, 0.3


class Evidence:
    """Two views of a candidate's clues: all as one profile, and the one most like each sentence."""

    def __init__(self, query: Query, clues: Sequence[int]) -> None:
        self._index = index = query.index
        self.clues = clues
        self._norm = K1 * (1 - B + B * len(clues) * len(index) / len(index.owners))
        self._taken = 0
        self._sums = [0.0] * 13
        self._sentence = 0
        self._clue_scores: dict[int, float] = {}
        self._matches: list[tuple[float, float, int, int]] = []
        """For each finished sentence: the best clue's score, the next best, the clue, and it."""
        self._context = self._context_votes = 0.0
        for term in query.context:
            if count := len(self.among(term.clues)):
                self._context += term.idf * count * (K1 + 1) / (count + self._norm)
                self._context_votes += count / (len(term.clues) + 2)

    def among(self, clues: Sequence[int]) -> Sequence[int]:
        """Those of these clues that are the candidate's. An answer's are numbered in one run."""
        if not self.clues:
            return ()
        low = bisect_left(clues, self.clues[0])
        return clues[low : bisect_left(clues, self.clues[-1] + 1, low)]

    def measure(self, query: Query) -> list[float]:
        """The values of `PROFILE` and then of `CLUES`."""
        self._catch_up(query)
        profile = [*self._sums, self._context, self._context_votes]
        profile[PROFILE.index("late")] /= len(query.keywords) or 1
        matches = [*self._matches, *self._match()]
        if not matches:
            return profile + [0.0] * len(CLUES)
        scores = {sentence: score for score, _, _, sentence in matches}
        shares = {at: score / query.sentence_mass[at] for at, score in scores.items()}
        ranked = sorted(scores.values(), reverse=True)
        clue = max(matches)[2]
        return [
            *profile,
            sum(ranked),
            sqrt(sum([score * score for score in ranked])),
            ranked[0],
            ranked[1] if len(ranked) > 1 else 0.0,
            scores.get(self._sentence, 0.0),
            scores.get(self._sentence - 1, 0.0),
            max(shares.values()),
            shares.get(self._sentence, 0.0),
            sqrt(sum([share * share for share in shares.values()])),
            sqrt(sum([match[1] * match[1] for match in matches])),
            self._index.clue_lengths[clue],
            self._index.clue_sources[clue],
        ]

    def _match(self) -> list[tuple[float, float, int, int]]:
        scores = self._clue_scores
        if not scores:
            return []
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        runner_up = scores[ranked[1]] if len(ranked) > 1 else 0.0
        return [(scores[ranked[0]], runner_up, ranked[0], self._sentence)]

    def _catch_up(self, query: Query) -> None:
        # The player spends most of its time here, so the sums are held in local names.
        (words, pairs, focused, capitals, late, likelihood, pair_likelihood) = self._sums[:7]
        (votes, pair_votes, best_vote, coverage, repeated, latest) = self._sums[7:]
        among, norm = self.among, self._norm
        scale = len(self._index.owners) / (len(self.clues) + 30)
        scores = self._clue_scores
        keywords = query.keywords[self._taken :]
        for at, (term, _, sentence, pair, capital, first) in enumerate(keywords, self._taken):
            if sentence != self._sentence:
                self._matches += self._match()
                self._sentence, latest = sentence, 0.0
                scores.clear()
            if not (shared := among(term.clues)):
                continue
            count, total = len(shared), len(term.clues)
            if total < _COMMON:
                rarity = term.rarity * PAIR_WEIGHT if pair else term.rarity
                for clue in shared:
                    scores[clue] = scores.get(clue, 0.0) + rarity
            weight = term.idf * count * (K1 + 1) / (count + norm)
            latest += weight
            if not first:
                continue
            vote = count / (total + 2)
            best_vote = vote if vote > best_vote else best_vote
            focused += weight * term.focus
            capitals += weight * capital
            late += weight * at
            if pair:
                pairs += weight
                pair_votes += vote
                pair_likelihood += log(1 + 0.1 * vote * scale)
            else:
                words += weight
                votes += vote
                likelihood += log(1 + 0.1 * vote * scale)
                coverage += term.idf
                repeated += term.idf * (count > 1)
        self._taken = len(query.keywords)
        self._sums[:7] = words, pairs, focused, capitals, late, likelihood, pair_likelihood
        self._sums[7:] = votes, pair_votes, best_vote, coverage, repeated, latest
