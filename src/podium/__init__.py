"""Podium scores, ranks and hosts reasoning competitions."""

from typing import TYPE_CHECKING

__all__ = ["InputError"]

if TYPE_CHECKING:
    from podium.files import InputError
else:

    def __getattr__(name: str) -> object:
        """Import on use, so that the command line can prepare for pydantic before it loads."""
        if name not in __all__:
            raise AttributeError(f"module 'podium' has no attribute {name!r}")
        from podium.files import InputError

        return InputError
