"""How well probabilities agree with labels, and the correction that would make them agree."""

import numpy as np
from numpy.typing import ArrayLike

_RESAMPLES = 1_000


def auc(probabilities: ArrayLike, met: ArrayLike) -> float | None:
    """The chance that a met criterion is rated above an unmet one; None without one of each."""
    rated, truth = np.ravel(probabilities), np.ravel(met).astype(bool)
    yes, no = rated[truth], np.sort(rated[~truth])
    if not (len(yes) and len(no)):
        return None
    below = np.searchsorted(no, yes, "left") + np.searchsorted(no, yes, "right")
    return float(below.mean() / 2 / len(no))


def auc_interval(probabilities: ArrayLike, met: ArrayLike) -> tuple[float, float]:
    """A 95% bootstrap interval. The rows are chains, whose criteria stand or fall together."""
    rated, truth = np.asarray(probabilities), np.asarray(met)
    picks = np.random.default_rng(0).integers(len(rated), size=(_RESAMPLES, len(rated)))
    found = [value for rows in picks if (value := auc(rated[rows], truth[rows])) is not None]
    low, high = np.quantile(found, [0.025, 0.975])
    return float(low), float(high)


def calibration(log_odds: ArrayLike, met: ArrayLike) -> tuple[float, float]:
    """Platt's slope and shift. A weak pull towards 0 keeps them finite on few labels."""
    design = np.stack([np.ravel(log_odds), np.ones(np.size(log_odds))], axis=1)
    line = np.zeros(2)
    for _ in range(25):
        chances = (1 + np.tanh(design @ line / 2)) / 2
        gradient = design.T @ (chances - np.ravel(met)) + line / 10
        curvature = design.T * (chances * (1 - chances)) @ design + np.eye(2) / 10
        line -= np.linalg.solve(curvature, gradient)
    return float(line[0]), float(line[1])
