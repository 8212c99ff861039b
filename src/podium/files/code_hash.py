"""A hash of a package's code, which serves as the version of a matcher."""

import hashlib
from collections.abc import Mapping
from pathlib import Path


def code_hash(folder: Path, libraries: Mapping[str, str]) -> str:
    """Of a folder's code and tables, and its libraries' versions, whatever its line endings."""
    digest = hashlib.sha256(repr(sorted(libraries.items())).encode())
    for name in sorted(path.name for path in folder.iterdir() if path.suffix in (".py", ".tsv")):
        lines = (folder / name).read_bytes().splitlines()
        digest.update(b"\0".join((name.encode(), b"\n".join(lines), b"")))
    return digest.hexdigest()[:16]
