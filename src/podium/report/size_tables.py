"""What takes an artifact's space, and what that costs it in each class."""

from collections.abc import Iterator

from podium.arena import Artifact
from podium.quizbowl.rules import Rules, deflations
from podium.report.terminal import print_table

_LARGEST_SHOWN = 10


def size_json(artifact: Artifact, rules: Rules) -> dict[str, object]:
    fitted = deflations(artifact.size_bytes, rules)
    kept = {each.name: fitted.get(each.name) for each in rules.size_classes}
    runtime = artifact.settings.runtime
    return {
        "name": artifact.settings.name,
        "size_bytes": artifact.size_bytes,
        "classes": list(fitted),
        "deflation": {name: share and float(share) for name, share in kept.items()},
        "contents": dict(artifact.contents),
        "runtime": {runtime: artifact.runtime_bytes} if runtime else {},
        "base_models": {model.name: model.size_bytes for model in artifact.base_models},
        "served_models": {name: model.size for name, model in artifact.served_models.items()},
        "revision": artifact.origin and artifact.origin.commit,
    }


def print_size(artifact: Artifact, rules: Rules) -> None:
    size = artifact.size_bytes
    parts = sorted(_parts(artifact), key=lambda part: -part[1])
    print_table(
        f"{artifact.settings.name}: {size:,} bytes",
        ["Part", "Bytes", "Share"],
        [(name, f"{taken:,}", f"{taken / size:.1%}") for name, taken in parts],
        left=[0],
    )
    rows, fitted = [], deflations(size, rules)
    for size_class in rules.size_classes:
        cap, kept = size_class.cap, fitted.get(size_class.name)
        effect = "too large" if kept is None else f"× {float(kept):.6f}"
        rows.append((size_class.title, f"{cap:,}" if cap else "none", effect))
    print_table("Size classes", ["Class", "Cap", "Score"], rows, left=[0])


def _parts(artifact: Artifact) -> Iterator[tuple[str, int]]:
    contents = list(artifact.contents.items())
    yield from contents[:_LARGEST_SHOWN]
    if rest := contents[_LARGEST_SHOWN:]:
        yield f"{len(rest):,} more", sum(taken for _, taken in rest)
    if artifact.settings.runtime:
        yield f"runtime {artifact.settings.runtime}", artifact.runtime_bytes
    for model in artifact.base_models:
        yield f"base model {model.name}", model.size_bytes
    for name, served in artifact.served_models.items():
        yield f"served model {name}", served.size
