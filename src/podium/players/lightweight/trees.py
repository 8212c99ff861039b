"""Boosted trees, stored as nested lists and played as compiled Python expressions."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

Tree: TypeAlias = "float | tuple[int, float, Tree, Tree]"
"""A leaf's value, or a feature, a threshold, and the trees for values up to it and above."""

Scorer = Callable[[Sequence[float]], float]


def compile_trees(trees: Sequence[Tree], features: int) -> Scorer:
    """The sum of the trees, several times as fast as a loop that walks them."""
    names = "".join(f"x{feature}, " for feature in range(features))
    lines = [f"{names}= row", "total = 0.0", *(f"total += {_source(tree)}" for tree in trees)]
    scope: dict[str, Any] = {"__builtins__": {}}
    exec("\n    ".join(["def score(row):", *lines, "return total"]), scope)
    scorer: Scorer = scope["score"]
    return scorer


def _source(tree: Tree) -> str:
    # Everything passes through int or float, so a weights file cannot bring code of its own.
    if isinstance(tree, int | float):
        return repr(float(tree))
    feature, threshold, low, high = tree
    return f"({_source(low)} if x{int(feature)} <= {float(threshold)!r} else {_source(high)})"
