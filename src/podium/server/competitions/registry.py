"""The installed kinds of competition.

Each is a package that an entry point in `podium.competitions` names. Django's settings read this
module, and so does a command that runs without the `server` extra, so it imports no models.
"""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path


@cache
def packages() -> dict[str, str]:
    """Each kind's package, by the name that `kind =` gives in a competition file."""
    found = entry_points(group="podium.competitions")
    return {name: found[name].module for name in sorted(found.names)}


def folder(kind: str) -> Path:
    return Path(import_module(packages()[kind]).__path__[0])


def modules(name: str) -> dict[str, str]:
    """The path of each kind's module of this name, for the kinds that have one."""
    paths = {kind: f"{package}.{name}" for kind, package in packages().items()}
    return {kind: path for kind, path in paths.items() if find_spec(path)}
