"""Options that take several values, as in `--runs a b c`, which a shell's `*` produces."""

from collections.abc import Iterable, Iterator

_TAKE_MANY = {"--data", "--questions", "--runs", "--size"}


def spread(arguments: Iterable[str]) -> Iterator[str]:
    """Repeat such an option before each of its values, which is the form that Typer reads."""
    option, has_value = None, False
    for argument in arguments:
        if argument.startswith("-"):
            name, equals, _ = argument.partition("=")
            option, has_value = name if name in _TAKE_MANY else None, bool(equals)
        elif option and has_value:
            yield option
        else:
            has_value = True
        yield argument
