"""The `podium` command."""

from podium.cli.app import main

__all__ = ["main"]
