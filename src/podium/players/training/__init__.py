"""Training the Lightweight player. It needs the `train` extra."""

from podium.players.training.recipe import train

__all__ = ["train"]
