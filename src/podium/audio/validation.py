"""What a valid submission is sure to lose, whatever the right answers are.

Nothing here reads an item's answer, so it works on a team's copy of the questions and gives none
away.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from podium.audio.benchmark import Benchmark
from podium.audio.choices import pick_choice
from podium.audio.official import officially_correct
from podium.audio.submission import Submission
from podium.files import quote, some


@dataclass
class Findings:
    """The ids of the predictions that have each fault."""

    empty_answers: list[str] = field(default_factory=list)
    no_choice: list[str] = field(default_factory=list)
    """Such as `ERROR`, a refusal, or several choices."""
    wrong_by_official_rule: list[str] = field(default_factory=list)
    """These pick a choice, but the organisers' rule would not count them if it were the answer."""
    empty_chains: list[str] = field(default_factory=list)
    official_at_most: int = 0
    """How many answers the organisers' rule could count."""

    def warnings(self, submission: Submission) -> Iterator[str]:
        def counted(ids: list[str], what: str) -> str:
            return f"{len(ids):,} of {len(submission.predictions):,} {what}"

        def examples(ids: list[str]) -> str:
            said = submission.predictions
            return some(f"{quote(id)} says {quote(said[id].answer, 30)}" for id in ids)

        if ids := self.empty_answers:
            yield f"{counted(ids, 'answers')} are empty, and score 0: {some(map(quote, ids))}"
        if ids := self.no_choice:
            yield f"{counted(ids, 'answers')} pick no choice, and score 0: {examples(ids)}"
        if ids := self.wrong_by_official_rule:
            yield (
                f"{counted(ids, 'answers')} score 0 by the organisers' official rule even if they "
                "are right. Write the choice's text alone, not its letter and not other choices' "
                f"words: {examples(ids)}"
            )
        if ids := self.empty_chains:
            cause = "are empty, and meet no criterion"
            yield f"{counted(ids, 'chains')} {cause}: {some(map(quote, ids))}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def check_predictions(benchmark: Benchmark, submission: Submission) -> Findings:
    found = Findings()
    for item in benchmark.items:
        if (prediction := submission.predictions.get(item.id)) is None:
            continue
        choice = pick_choice(prediction.answer, item.choices).choice
        counts_for = [
            supposed
            for supposed in filter(None, item.choices)
            if officially_correct(prediction.answer, replace(item, answer=supposed))
        ]
        found.official_at_most += bool(counts_for)
        if not prediction.answer.strip():
            found.empty_answers.append(item.id)
        elif choice is None:
            found.no_choice.append(item.id)
        elif choice not in counts_for:
            found.wrong_by_official_rule.append(item.id)
        if not prediction.chain.strip():
            found.empty_chains.append(item.id)
    return found
