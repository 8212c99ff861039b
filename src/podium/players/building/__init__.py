"""Building the Middleweight player. It needs the `vision` extra."""

from podium.players.building.recipe import build

__all__ = ["build"]
