"""Naming things after the files that hold them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path


def stem(path: Path) -> str:
    """A file's name without its suffixes: `run.jsonl` and `run.jsonl.gz` are both `run`."""
    inner = Path(path.stem)
    text = inner.suffix.lower() in (".json", ".jsonl", ".csv", ".tsv")
    return inner.stem if text and path.suffix.lower() in (".gz", ".zip") else path.stem


def distinct_names(paths: Sequence[Path]) -> list[str]:
    """Each file's stem, with as many of its folders as tell it from the others: `owls/result`."""
    spellings = [_spellings(path.parent.resolve() / path.name) for path in paths]
    uses = Counter(name for own in set(spellings) for name in set(own))
    return [next((name for name in own if uses[name] == 1), own[-1]) for own in spellings]


def _spellings(path: Path) -> tuple[str, ...]:
    """A file's possible names, best first. In one folder, only suffixes tell two files apart."""
    folders = path.parent.parts[1:]
    prefixes = [folders[start:] for start in range(len(folders), -1, -1)]
    return tuple(
        "/".join([*prefix, name]) for name in (stem(path), path.name) for prefix in prefixes
    )
