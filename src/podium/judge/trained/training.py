"""Fit the head, and measure it on the items that each of its classifiers never saw."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from podium.judge.agreement import calibration
from podium.judge.trained.base_models import BaseModels
from podium.judge.trained.features import Features, extract_features
from podium.judge.trained.head import Batch, Head
from podium.judge.trained.training_chains import TrainingChain

FOLDS = 5
_CLASSIFIERS_A_FOLD = 3
_EPOCHS = 10
_BATCH = 256
_LEARNING_RATE = 6e-3
_DECAY = 0.1
# Synthetic chains are easy and alike. At full weight they would crowd out the real ones.
_SYNTHETIC_WEIGHT = 0.3


class Example(NamedTuple):
    """One criterion of one training chain."""

    kind: str
    fold: int
    features: Features
    target: float


def extract_examples(
    chains: Sequence[TrainingChain], base: BaseModels, progress: Callable[[int, int], None]
) -> list[Example]:
    """The slow part: the language models read every chain."""
    found: list[Example] = []
    for done, chain in enumerate(chains, 1):
        fold = zlib.crc32(chain.case.item.id.encode()) % FOLDS
        if features := extract_features(base, chain.case):
            pairs = zip(features, chain.targets, strict=True)
            found += (Example(chain.kind, fold, seen, p) for seen, p in pairs if p is not None)
        progress(done, len(chains))
    return found


def train(examples: Sequence[Example], seed: int) -> tuple[Head, list[float]]:
    """The head, and each example's probability from the classifiers that did not see its item."""
    torch.manual_seed(seed)
    head = Head.untrained([one.features for one in examples], FOLDS * _CLASSIFIERS_A_FOLD)
    inputs = [head.inputs(one.features) for one in examples]
    targets = torch.tensor([float(one.target) for one in examples])
    real = torch.tensor([one.kind == "labelled" for one in examples])
    weights = torch.where(real, 1, _SYNTHETIC_WEIGHT)
    folds = torch.tensor([one.fold for one in examples])
    everything = Batch.of(inputs)
    held_out = torch.zeros(len(examples))
    for index, classifier in enumerate(head.markers):
        held = folds == index % FOLDS
        _fit(classifier, inputs, targets, weights, rows=(~held).nonzero()[:, 0])
        with torch.no_grad():
            held_out += held * classifier.eval()(everything) / _CLASSIFIERS_A_FOLD
    slope, shift = calibration(held_out[real].numpy(), targets[real].numpy())
    head.calibration = torch.tensor([slope, shift])
    return head.eval(), (slope * held_out + shift).sigmoid().tolist()


def _fit(
    classifier: nn.Module,
    inputs: Sequence[tuple[Tensor, Tensor]],
    targets: Tensor,
    weights: Tensor,
    rows: Tensor,
) -> None:
    epochs = (rows[torch.randperm(len(rows))] for _ in range(_EPOCHS))
    steps = [step for epoch in epochs for step in torch.split(epoch, _BATCH)]
    optimiser = torch.optim.AdamW(classifier.parameters(), weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(steps))
    for step in steps:
        logits = classifier(Batch.of([inputs[row] for row in step.tolist()]))
        loss = nn.functional.binary_cross_entropy_with_logits(logits, targets[step], weights[step])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
