"""Fitting heads: ridge regression on the encoder's states, calibrated on held-out clips."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.special import log_softmax

from podium.files import InputError, Problem, quote, some
from podium.listeners.clips import load_clip
from podium.listeners.heads.encoder import Encoder, Floats, Segment, pooled
from podium.listeners.heads.examples import Example, read_examples
from podium.listeners.heads.negatives import negatives
from podium.listeners.heads.store import SOUNDS, SPEECH, Card, Head, HeadInfo, Heads

Encoded = tuple[dict[str, str], Sequence[Segment]]
"""A clip's label for each head, and what the encoder made of it."""

FOLDS = 5
_MOST_NEGATIVES = 72
_PENALTIES = (0.03, 0.1, 0.3, 1.0, 3.0)
_SCALES = np.geomspace(1, 40, 40)
_WINDOW_STEPS = 3
_WINDOWS = 3
_WINDOW_RANGE_DB = 15
_MOST_ROWS = 12_000


def train(
    data: Path,
    source: str,
    *,
    progress: Callable[[int, int], None],
    warn: Callable[[Problem], None],
) -> Heads:
    examples = read_examples(data)
    _check([example.labels for example in examples], data)
    # The heads name their encoder, and are opened from other folders than this one.
    encoder = Encoder(str(Path(source).resolve()) if Path(source).is_dir() else source)
    negative_count = min(_MOST_NEGATIVES, max(6, len(examples) // 4))
    encoded: list[Encoded] = []
    for done, example in enumerate(examples, 1):
        encoded += _encode(encoder, example, warn)
        progress(done, len(examples) + negative_count)
    _check([labels for labels, _ in encoded], data)
    for done, clip in enumerate(negatives(negative_count), len(examples) + 1):
        encoded.append(({}, encoder.segments(clip)))
        progress(done, len(examples) + negative_count)
    sources = {example.source for example in examples if example.source}
    names = sorted({name for labels, _ in encoded for name in labels})
    heads, entries = zip(*(_fit(name, encoded) for name in names), strict=True)
    return Heads(Card(encoder=encoder.source, sources=tuple(sorted(sources)), heads=entries), heads)


def _encode(
    encoder: Encoder, example: Example, warn: Callable[[Problem], None]
) -> Iterator[Encoded]:
    try:
        clip = load_clip(example.path, warn=warn)
    except InputError as error:
        for problem in error.problems:
            warn(Problem(f"{problem.cause}; it is left out", problem.file))
        return
    if segments := encoder.segments(clip):
        yield example.labels, segments
    else:
        warn(Problem("is silent; it is left out", example.path))


def _check(labelled: Sequence[dict[str, str]], data: Path) -> None:
    counts = Counter(pair for labels in labelled for pair in labels.items())
    if not counts:
        raise InputError(Problem("none of its clips can be heard", data))
    if rare := sorted(quote(label) for (_, label), count in counts.items() if count < 2):
        raise InputError(Problem(f"a label needs two clips or more, unlike {some(rare)}", data))


def _fit(name: str, encoded: Sequence[Encoded]) -> tuple[Head, HeadInfo]:
    labels = tuple(sorted({own[name] for own, _ in encoded if name in own}))
    states, classes, clips = map(np.array, zip(*_rows(name, labels, encoded), strict=True))
    flat = states.reshape(len(states), -1)
    centre, spread = flat.mean(axis=0), (flat.std(axis=0) + 1e-3) * flat.shape[1] ** 0.5
    flat = (flat - centre) / spread
    # Adding one gives the regression an intercept.
    gram = (flat @ flat.T).astype(float) + 1
    targets = np.eye(len(labels) + 1)[classes]
    # Without this, a class with many clips would win every close call.
    weights = 1 / np.sqrt(np.bincount(classes)[classes])
    weights /= weights.mean()

    def duals(rows: NDArray[np.bool_], penalty: float) -> NDArray[np.float64]:
        system = gram[np.ix_(rows, rows)] + np.diag(penalty / weights[rows])
        return solve(system, targets[rows], assume_a="pos")

    trials = []
    for penalty in _PENALTIES:
        held_out = np.zeros_like(targets)
        for fold in range(FOLDS):
            rest = clips % FOLDS != fold
            held_out[~rest] = gram[np.ix_(~rest, rest)] @ duals(rest, penalty)
        losses = [-weights @ (log_softmax(s * held_out, axis=1) * targets).sum(1) for s in _SCALES]
        trials.append((min(losses), penalty, _SCALES[np.argmin(losses)], held_out))
    _, penalty, scale, held_out = min(trials, key=lambda trial: trial[0])

    dual = scale * duals(np.ones(len(flat), bool), penalty)
    # Rounded as it will be stored, so that the bias is that of the stored weights.
    slopes = (flat.T @ dual.astype(np.float32) / spread[:, None]).astype(np.float16)
    bias = (dual.sum(axis=0) - centre @ slopes.astype(float)).astype(np.float32)
    head = Head(name, labels, slopes.astype(np.float32).reshape(*states.shape[1:], -1), bias)
    whole = np.unique(clips, return_index=True)[1]
    whole = whole[classes[whole] < len(labels)]
    if name == SOUNDS and SPEECH in labels and len(labels) > 1:
        # Speech is easy to tell from the rest, and would flatter the figure.
        whole = whole[classes[whole] != labels.index(SPEECH)]
    accuracy = float(np.mean(held_out[whole].argmax(axis=1) == classes[whole]))
    return head, HeadInfo(
        name=name, labels=labels, clips=len(whole), held_out_accuracy=round(accuracy, 3)
    )


def _rows(
    name: str, labels: Sequence[str], encoded: Sequence[Encoded]
) -> Iterator[tuple[Floats, int, int]]:
    """Rows of states, class and clip: each clip as a whole, and then its windows."""
    # Speech that has no label for a trait says nothing about it.
    labelled = [(own, p) for own, p in encoded if name in own or own.get(SOUNDS) != SPEECH]
    labelled.sort(key=lambda each: each[0].get(name, ""))
    windows = min(_WINDOWS, _MOST_ROWS // len(labelled) - 1) if name == SOUNDS else 0
    for clip, (own, segments) in enumerate(labelled):
        kind = labels.index(own[name]) if name in own else len(labels)
        most = min(windows, 1) if own.get(name) == SPEECH else windows
        for states in (pooled(segments), *_windows(segments, most)):
            yield states, kind, clip


def _windows(segments: Sequence[Segment], most: int) -> list[Floats]:
    """The loudest short stretches, since a sound must also be known from a moment of it."""
    parts = [
        segment.part(start, start + _WINDOW_STEPS)
        for segment in segments
        for start in range(0, len(segment.levels), _WINDOW_STEPS)
    ]
    parts.sort(key=lambda part: -part.levels.max())
    floor = parts[0].levels.max() - _WINDOW_RANGE_DB
    loud = [part for part in parts[: max(most, 0)] if part.levels.max() > floor]
    return [pooled([part]) for part in loud] if len(parts) > 1 else []
