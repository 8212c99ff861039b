"""A phase's questions, cut into the packets that rooms play."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from podium import quizbowl
from podium.quizbowl import Questions
from podium.quizbowl.adjudications import TOSSUP
from podium.server.quizbowl.key import PACKETS, read_key
from podium.server.quizbowl.rooms.script import QuestionRef
from podium.server.services import storage

_LONGEST_PACKET, _PACKET = 30, 20

_Pair = tuple[str | None, str | None]


@lru_cache(maxsize=8)
def packets(key: str) -> list[tuple[QuestionRef, ...]]:
    """The packets as they were given, with a long one cut into lengths of a match.

    Bonuses that came with no tossups are dealt out to the tossups that came with no bonuses.
    """
    questions, found = read_key(key), []
    given = list(map(quizbowl.read_questions, sorted((storage.unpacked(key) / PACKETS).iterdir())))
    spare = (qid for own in given if not own.tossups for qid in own.bonuses)
    paired: list[list[_Pair]] = [
        list(zip_longest(own.tossups, own.bonuses))
        if own.bonuses
        else [(qid, next(spare, None)) for qid in own.tossups]
        for own in given
        if own.tossups
    ]
    paired.append([(None, qid) for qid in spare])
    for pairs in paired:
        size = _PACKET if len(pairs) > _LONGEST_PACKET else _LONGEST_PACKET
        found += [
            tuple(_refs(pairs[at : at + size], questions)) for at in range(0, len(pairs), size)
        ]
    return found


def _refs(pairs: Sequence[_Pair], questions: Questions) -> Iterator[QuestionRef]:
    for number, (tossup, bonus) in enumerate(pairs, 1):
        if tossup is not None:
            yield QuestionRef(number, tossup, TOSSUP)
        if bonus is not None:
            yield from (
                QuestionRef(number, bonus, part.number) for part in questions.bonuses[bonus].parts
            )
