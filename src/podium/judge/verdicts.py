"""Reading a model's reply as one verdict for each criterion."""

import json
import re
from collections.abc import Iterator

from podium.files import quote

_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')
# Not strict, because models put raw line breaks in their justifications.
_DECODER = json.JSONDecoder(strict=False)
_SPELLINGS = {
    **dict.fromkeys(("true", "yes", "met", "1", "1.0"), 1.0),
    **dict.fromkeys(("false", "no", "not met", "0", "0.0"), 0.0),
}
_VERDICT_KEYS = ("met", "verdict", "score", "value")


def criterion_names(count: int) -> list[str]:
    """The keys under which a model is asked to give its verdicts."""
    return [f"criterion_{number}" for number in range(1, count + 1)]


def parse_verdicts(reply: str, count: int) -> list[float]:
    """The verdicts in a reply, be it bare, fenced or among prose; a ValueError if in doubt.

    Two sets that disagree are in doubt, since one may be quoted from the chain. What stands inside
    a JSON string is never read.
    """
    found = set()
    for fields in _objects(_THINKING.sub("", reply)):
        verdicts = [_verdict(fields.get(name)) for name in criterion_names(count)]
        if len(known := tuple(v for v in verdicts if v is not None)) == count:
            found.add(known)
    if len(found) != 1:
        raise ValueError(f"the reply {quote(reply)} is not one set of {count} verdicts")
    return list(found.pop())


def _objects(text: str) -> Iterator[dict[str, object]]:
    """Each JSON object in the text, and each one nested in those."""
    at = 0
    while start := _OBJECT_START.search(text, at):
        try:
            value, at = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            at = start.end()
        else:
            yield from _nested(value)


def _nested(value: object) -> Iterator[dict[str, object]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _nested(inner)


def _verdict(value: object) -> float | None:
    """1 or 0 for a boolean, however it is spelled, alone or beside a justification."""
    if isinstance(value, dict):
        given = {_verdict(value[key]) for key in _VERDICT_KEYS if key in value}
        return given.pop() if len(given) == 1 else None
    return _SPELLINGS.get(str(value).strip().lower())
