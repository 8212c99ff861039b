"""LightGBM, set to repeat itself exactly, and its trees in the player's form."""

from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from podium.players.lightweight.trees import Tree
from podium.players.training.examples import RerankerExamples

Floats = NDArray[np.floating]

_FEWEST_WINNABLE = 400
_MOST_TREES = 400
_SHORTLISTS_A_TREE = 20


def boost(
    rows: Floats, target: Floats, start: Floats | None, trees: int, seed: int, **settings: Any
) -> lightgbm.Booster:
    fixed = {"deterministic": True, "force_row_wise": True, "num_threads": 1, "verbosity": -1}
    settings = {**fixed, "use_missing": False, "max_bin": 63, "seed": seed, **settings}
    return lightgbm.train(settings, lightgbm.Dataset(rows, target, init_score=start), trees)


def export(booster: lightgbm.Booster) -> list[Tree]:
    return [_tree(each["tree_structure"]) for each in booster.dump_model()["tree_info"]]


def _tree(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 4)
    threshold = float(f"{node['threshold']:.6g}")
    return node["split_feature"], threshold, _tree(node["left_child"]), _tree(node["right_child"])


def fit_reranker(examples: RerankerExamples, seed: int) -> list[Tree]:
    """Corrections to the first pass, or none if there are too few examples to learn them from.

    The loss is that of a softmax over a shortlist and "none of these", whose score is 0. Any
    candidate that the moderator accepts is right, so it is their sum that counts.
    """
    sizes, right = np.array(examples.sizes, int), np.array(examples.right)
    starts = np.cumsum(sizes) - sizes
    if not len(sizes) or np.logical_or.reduceat(right, starts).sum() < _FEWEST_WINNABLE:
        return []
    rows = np.frombuffer(examples.rows, np.float32).reshape(sizes.sum(), -1)

    def softmax_loss(scores: Floats, _: lightgbm.Dataset) -> tuple[Floats, Floats]:
        odds = np.exp(np.clip(scores, -30, 30))
        chance = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
        wanted = odds * right
        wanted /= np.repeat(np.add.reduceat(wanted, starts) + 1e-30, sizes)
        return chance - wanted, chance * (1 - chance)

    return export(
        boost(
            rows,
            right.astype(np.float32),
            rows[:, 0],
            min(_MOST_TREES, len(sizes) // _SHORTLISTS_A_TREE),
            seed,
            objective=softmax_loss,
            learning_rate=0.1,
            num_leaves=40,
            max_depth=8,
            min_sum_hessian_in_leaf=8,
            lambda_l2=30,
            feature_fraction=0.4,
        )
    )
