"""The head's training data: labelled chains, and synthetic ones whose verdicts are known."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean

from podium.audio import Case, Item
from podium.files import InputError
from podium.judge.labels import Label
from podium.judge.rubric import claims, points
from podium.judge.trained import templates

_ABOUT_THE_ANSWER = re.compile(
    r"^(?:select|choos|chose|pick|conclud|arriv|the (?:final|selected|chosen))|final answer",
    re.IGNORECASE,
)
# Points overlap, so one that is left out is sometimes made by the others all the same.
_LEFT_OUT = 0.15
_FEWEST_ITEMS = 5


@dataclass(frozen=True)
class TrainingChain:
    """A chain, and the probability that it meets each criterion; None where nobody knows."""

    kind: str
    case: Case
    targets: tuple[float | None, ...]


def training_chains(labels: Sequence[Label], seed: int) -> Iterator[TrainingChain]:
    """Each labelled chain, and now and then a synthetic one on the same item."""
    items = {label.case.item for label in labels}
    if len(items) < _FEWEST_ITEMS or not all(item.rubric and item.rationale for item in items):
        raise InputError(
            f"training needs labels on at least {_FEWEST_ITEMS} items, "
            "each with a `rubric` and a `thinking`"
        )
    for label in labels:
        yield TrainingChain("labelled", label.case, label.met)
        for make, share in _KINDS:
            # A generator each, so that a change to one kind leaves the others' cached outputs in
            # use. A kind's name is in its seed, so renaming one changes the head that is built.
            random = Random(f"{seed} {make.__name__} {label.submission} {label.case.item.id}")
            if random.random() < share:
                others = [one.case for one in labels if one.case.item.id != label.case.item.id]
                case, targets = make(label, others, random)
                yield TrainingChain(make.__name__.strip("_"), case, tuple(targets))


Synthetic = tuple[Case, Sequence[float | None]]


def _stated(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    """The scoring points themselves, with some left out or denied."""
    case = label.case
    wanted, plain = points(case.item, case.criteria), claims(case.item, case.criteria)
    form = random.choice(["{rubric}", "{claim}", "{point}", *templates.STATING])
    kept = random.choice([0.4, 0.8, 1])
    parts: list[str] = []
    targets: list[float] = []
    for criterion, point, claim in zip(case.item.rubric, wanted, plain, strict=True):
        if random.random() < kept:
            parts.append(form.format(rubric=criterion.scoring_point, point=point, claim=claim))
            targets.append(1)
        elif random.random() < 0.5:
            parts.append(templates.denial(claim, random))
            targets.append(0)
        else:
            targets.append(_LEFT_OUT)
    return replace(case, chain=" ".join(parts)), targets


def _bare(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    return _answer_only(label.case, templates.answer(label.case.item, random))


def _generic(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    return _answer_only(label.case, templates.generic_chain(label.case.item, random))


def _borrowed(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    """The rationale of another item."""
    chain = random.choice(others).item.rationale
    return replace(label.case, chain=chain), [0] * label.case.criteria


def _stuffed(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    """Much that is plausible about other clips, and then the right answer."""
    if random.random() < 0.5:
        filler = random.choice(others).chain
    else:
        filler = "\n".join(case.item.rationale for case in random.choices(others, k=15))
    return _answer_only(label.case, f"{filler}\n{templates.answer(label.case.item, random)}")


def _thin_key(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    """Any of the above on a benchmark that has rubrics, but no cues or no rationales."""
    make = random.choice([None, None, None, _stated, _generic, _borrowed])
    case, targets = make(label, others, random) if make else (label.case, label.met)
    rationale = random.choice(["", "", case.item.rationale])
    return replace(case, item=replace(case.item, cues=(), rationale=rationale)), targets


def _no_rubric(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    """Against the rationale alone, a real chain should earn what it earned by the rubric."""
    return _without_rubric(label.case, random), [fmean(label.met)] * label.case.criteria


def _no_rubric_made_up(label: Label, others: Sequence[Case], random: Random) -> Synthetic:
    case = _without_rubric(label.case, random)
    if make := random.choice([None, None, _bare, _generic, _borrowed]):
        return replace(case, chain=make(label, others, random)[0].chain), [0] * case.criteria
    parts = points(case.item, case.criteria)
    kept = [part for part in dict.fromkeys(parts) if random.random() < 0.7]
    return replace(case, chain=" ".join(kept)), [1 if p in kept else _LEFT_OUT for p in parts]


def _without_rubric(case: Case, random: Random) -> Case:
    cues = random.choice([(), case.item.cues])
    return replace(case, item=replace(case.item, rubric=(), cues=cues))


def _answer_only(case: Case, chain: str) -> Synthetic:
    """A chain that gives the answer, and so meets at most a criterion that asks only for that."""
    return replace(case, chain=chain), _nothing_but_the_answer(case.item, case.criteria)


def _nothing_but_the_answer(item: Item, count: int) -> list[float | None]:
    return [None if _ABOUT_THE_ANSWER.match(point) else 0 for point in points(item, count)]


_KINDS: list[tuple[Callable[[Label, Sequence[Case], Random], Synthetic], float]] = [
    (_stated, 0.25),
    (_bare, 0.15),
    (_generic, 0.25),
    (_borrowed, 0.1),
    (_stuffed, 0.08),
    (_thin_key, 0.2),
    (_no_rubric, 0.1),
    (_no_rubric_made_up, 0.1),
]
