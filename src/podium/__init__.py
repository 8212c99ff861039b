"""Podium scores, ranks and hosts reasoning competitions."""

from podium.files import InputError

__all__ = ["InputError"]
