"""Options that take several values, as in `--runs a b c`, which a shell's `*` produces."""

from collections.abc import Iterator, Sequence

_TAKE_MANY = {"--data", "--gallery", "--questions", "--runs", "--size"}


def spread(arguments: Sequence[str]) -> Iterator[str]:
    """Repeat such an option before each of its values, which is the form that Typer reads."""
    # Elsewhere `--data` takes one folder, and the word after that is an argument.
    many = _TAKE_MANY if arguments and arguments[0] == "quizbowl" else ()
    option, has_value = None, False
    for argument in arguments:
        if argument.startswith("-"):
            name, equals, _ = argument.partition("=")
            option, has_value = name if name in many else None, bool(equals)
        elif option and has_value:
            yield option
        else:
            has_value = True
        yield argument
