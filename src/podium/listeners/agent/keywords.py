"""Keyword matching: the little English that the reasoner reads without a model."""

import re

_WORD = re.compile(r"[^\W_]+#?")
_STOP_WORDS = frozenset(
    "a an the of is are was were it its by in to and sound sounds made heard".split()  # noqa: SIM905
)
_NEGATION = re.compile(
    r"\b(not|never|except|absent|missing|cannot|neither|unlikely|least likely)\b|n['’]t\b", re.I
)
_WHICH = re.compile(r"\b(which|what|who|except|select|choose|pick|identify|name)\b", re.I)
_OPEN = re.compile(r"\b(which|what|who|whose|where|when|why|how)\b", re.I)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_YES_OR_NO = re.compile(r"\W*(yes|no|true|false)\s*([,.;:!(–—-]|$)", re.I)


def words(text: str) -> frozenset[str]:
    """The words that carry its meaning. A text of nothing else, such as the note `A`, has those."""
    every = frozenset(_WORD.findall(text.casefold()))
    return every - _STOP_WORDS or every


def mentions(choice: str, statement: str) -> bool:
    """Whether the statement holds every word of the choice."""
    own = words(choice)
    return bool(own) and own <= words(statement)


def negated(question: str) -> bool:
    """Whether it asks for the choice that does not fit. An aside or a quotation does not count."""
    clauses = re.split(r"[.?!;:,]", _QUOTED.sub("", question))
    return any(_WHICH.search(clause) and _NEGATION.search(clause) for clause in clauses)


def denies(text: str) -> bool:
    return bool(_NEGATION.search(text))


def is_open(question: str) -> bool:
    return bool(_OPEN.search(question))


def is_yes_or_no(choice: str) -> bool:
    return bool(_YES_OR_NO.match(choice))
