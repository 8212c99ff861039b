"""What the rules ask of a judge."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, Protocol, Self

from podium.audio.benchmark import Item
from podium.files import quote

_LONGEST_ANSWER = 1_000

Probabilities = tuple[float, ...]
Progress = Callable[[int, int], None]


class Declined(tuple[float, ...]):
    """The reply for a chain that the judge's service would not read: it meets no criterion."""


class JudgeError(RuntimeError):
    """The judge kept failing, so there is no score. The evaluation can be run again."""

    public_cause = "its judge was down, or gave no usable reply"
    """What a site tells the team. The message itself may hold an address or an item."""


@dataclass(frozen=True, kw_only=True)
class JudgeInfo:
    """Which judge made a score. Scores are comparable only where this is equal."""

    name: str
    revision: str
    prompt_version: str
    runs: Literal["draws", "calls"] = "draws"
    """Whether the runs are drawn from one call's probabilities, or are each a call."""
    estimate: bool = True
    """Whether the judge is too weak for its scores to be called anything more."""
    reads_answer: bool = False
    """Whether its cases hold the entrant's answer as well as the chain."""

    def reading_answer(self) -> Self:
        """The same model when it reads the answer too, which makes it another judge."""
        version = f"{self.prompt_version} with the answer"
        return replace(self, prompt_version=version, reads_answer=True)


@dataclass(frozen=True, kw_only=True)
class Case:
    """One chain put before a judge, who owes `criteria` probabilities for it."""

    item: Item
    chain: str
    answer: str = ""
    """The entrant's answer, which is correct. It is empty unless the judge `reads_answer`."""
    criteria: int = 5
    run: int = 0
    """Which call this is, from 0. It is always 0 for a judge whose runs are draws."""

    @property
    def text(self) -> str:
        """The chain, followed by the answer as its last sentence. A competitor wrote both."""
        if not (self.answer and self.chain.strip()):
            return self.chain
        return f"{self.chain.rstrip()}\nThe answer is {self.answer}"

    def declined(self) -> Declined:
        return Declined([0.0] * self.criteria)

    def checked(self, reply: Sequence[float]) -> Probabilities:
        """A judge's reply, or a ValueError unless it is one probability for each criterion."""
        if isinstance(reply, Declined):
            return self.declined()
        probabilities = tuple(map(float, reply))
        if len(probabilities) != self.criteria or not all(0 <= p <= 1 for p in probabilities):
            raise ValueError(f"the reply {quote(reply)} is not {self.criteria} probabilities")
        return probabilities


class Judge(Protocol):
    """Decides how far a chain of reasoning meets an item's rubric.

    A judge with an attribute `concurrency` is asked about that many cases at once, from threads.
    """

    @property
    def info(self) -> JudgeInfo: ...

    def assess(self, case: Case) -> Sequence[float]:
        """The probability that each criterion is met, in the rubric's order; 0 or 1 if sure.

        An item with no rubric is graded against its rationale, in as many equal parts.
        A chain that its service declines to read gets `case.declined()`.
        Any exception is retried, but for a JudgeError, which says that it would be no use.
        """
        ...


Replies = Mapping[Case, Probabilities]


def answer_to_judge(answer: str, item: Item) -> str:
    """A correct answer as a judge is shown it, with the choice's text if that is not in it."""
    answer = answer.strip()
    # An answer has no limit of its own, so a long one would be a way round the chain's.
    if len(answer) > _LONGEST_ANSWER:
        return item.answer
    return answer if item.answer.casefold() in answer.casefold() else f"{answer} ({item.answer})"


def calls(judge: JudgeInfo, case: Case, runs: int) -> list[Case]:
    """What a judge is asked about one chain: once, or once for each run."""
    answer = case.answer if judge.reads_answer else ""
    count = runs if judge.runs == "calls" else 1
    return [replace(case, answer=answer, run=run) for run in range(count)]


def ask_all(
    judge: Judge, cases: Iterable[Case], attempts: int, progress: Progress | None = None
) -> Replies:
    """The judge's reply to each distinct case. The first JudgeError ends it."""
    distinct = list(dict.fromkeys(cases))
    report = progress or (lambda done, total: None)
    replies: dict[Case, Probabilities] = {}
    report(0, len(distinct))
    with closing(_as_answered(judge, distinct, attempts)) as answers:
        for case, reply in answers:
            replies[case] = reply
            report(len(replies), len(distinct))
    return replies


def _as_answered(
    judge: Judge, cases: Sequence[Case], attempts: int
) -> Generator[tuple[Case, Probabilities], None, None]:
    concurrency = getattr(judge, "concurrency", 1)
    if concurrency == 1:
        yield from ((case, ask(judge, case, attempts)) for case in cases)
        return
    from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

    # A call starts only when another has succeeded, so a failure leaves nothing queued to pay for.
    waiting = iter(cases)
    with ThreadPoolExecutor(concurrency) as pool:
        running = {pool.submit(ask, judge, c, attempts): c for c in islice(waiting, concurrency)}
        while running:
            for call in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(call), call.result()
                running |= {pool.submit(ask, judge, c, attempts): c for c in islice(waiting, 1)}


def ask(judge: Judge, case: Case, attempts: int) -> Probabilities:
    """The judge's reply. A failure is never a score: it is retried, and then raised."""
    for _ in range(attempts):
        try:
            return case.checked(judge.assess(case))
        except Exception as error:
            failure = error
        if isinstance(failure, JudgeError):
            break
    cause = " ".join(str(failure).split()) or type(failure).__name__
    tries = " once" if attempts == 1 else f" {attempts} times"
    tries = "" if isinstance(failure, JudgeError) else tries
    raise JudgeError(
        f"the judge {judge.info.name} failed{tries} on item {quote(case.item.id)}: {cause}"
    ) from failure
