"""Making an entry of a trained player."""

from podium.players.packing.entries import Format, pack

__all__ = ["Format", "pack"]
