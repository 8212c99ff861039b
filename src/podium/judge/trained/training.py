"""Fit the head, and measure it on the items that each of its markers never saw."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from podium.judge.agreement import calibration
from podium.judge.trained.evidence import Evidence, gather
from podium.judge.trained.head import Batch, Head
from podium.judge.trained.lessons import Lesson
from podium.judge.trained.reading import Reader

FOLDS = 5
_MARKERS_A_FOLD = 3
_EPOCHS = 10
_BATCH = 256
_LEARNING_RATE = 6e-3
_DECAY = 0.1
# Made-up chains are easy and alike. At full weight they would crowd out the real ones.
_MADE_UP_WEIGHT = 0.3


class Example(NamedTuple):
    """One criterion of one lesson."""

    kind: str
    fold: int
    evidence: Evidence
    target: float


def examples(
    lessons: Sequence[Lesson], reader: Reader, progress: Callable[[int, int], None]
) -> list[Example]:
    """The slow part: the language models read every lesson."""
    found: list[Example] = []
    for done, lesson in enumerate(lessons, 1):
        fold = zlib.crc32(lesson.case.item.id.encode()) % FOLDS
        if evidence := gather(reader, lesson.case):
            pairs = zip(evidence, lesson.targets, strict=True)
            found += (Example(lesson.kind, fold, seen, p) for seen, p in pairs if p is not None)
        progress(done, len(lessons))
    return found


def train(taught: Sequence[Example], seed: int) -> tuple[Head, list[float]]:
    """The head, and each example's probability from the markers that did not see its item."""
    torch.manual_seed(seed)
    head = Head.untrained([one.evidence for one in taught], FOLDS * _MARKERS_A_FOLD)
    inputs = [head.inputs(one.evidence) for one in taught]
    targets = torch.tensor([float(one.target) for one in taught])
    real = torch.tensor([one.kind == "labelled" for one in taught])
    weights = torch.where(real, 1, _MADE_UP_WEIGHT)
    folds = torch.tensor([one.fold for one in taught])
    everything = Batch.of(inputs)
    unseen = torch.zeros(len(taught))
    for index, marker in enumerate(head.markers):
        held = folds == index % FOLDS
        _fit(marker, inputs, targets, weights, rows=(~held).nonzero()[:, 0])
        with torch.no_grad():
            unseen += held * marker.eval()(everything) / _MARKERS_A_FOLD
    slope, shift = calibration(unseen[real].numpy(), targets[real].numpy())
    head.calibration = torch.tensor([slope, shift])
    return head.eval(), (slope * unseen + shift).sigmoid().tolist()


def _fit(
    marker: nn.Module,
    inputs: Sequence[tuple[Tensor, Tensor]],
    targets: Tensor,
    weights: Tensor,
    rows: Tensor,
) -> None:
    epochs = (rows[torch.randperm(len(rows))] for _ in range(_EPOCHS))
    steps = [step for epoch in epochs for step in torch.split(epoch, _BATCH)]
    optimiser = torch.optim.AdamW(marker.parameters(), weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(steps))
    for step in steps:
        logits = marker(Batch.of([inputs[row] for row in step.tolist()]))
        loss = nn.functional.binary_cross_entropy_with_logits(logits, targets[step], weights[step])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
