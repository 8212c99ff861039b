"""For each stem, the clues that hold it: delta-coded, deflated in blocks, and memory-mapped.

A posting is a clue's number and a tag, which is a three-bit hash of the next stem. The tags find
word pairs without an index of pairs, which would be several times the size of this one.

A block holds whole stems. It is a deflated byte a posting (the head of the gap from the previous
clue), a deflated byte a posting (the tag), and then the low bytes of the longer gaps, left raw
because they are as good as random.
"""

import zlib
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from mmap import mmap
from typing import NamedTuple

TAGS = 8
ONE_MORE_BYTE, TWO_MORE_BYTES = 64, 192
"""The heads from which a gap goes on for one low byte, and for two."""
MAX_CLUES = (256 - TWO_MORE_BYTES) << 16

_SCANS_A_SEARCH = 8
"""How many postings can be walked past in the time of one binary search."""
_LOW_BYTES = bytes((head >= ONE_MORE_BYTE) + (head >= TWO_MORE_BYTES) for head in range(256))
_IS_TAG = [bytes(value == tag for value in range(256)) for tag in range(TAGS)]


class Postings(NamedTuple):
    clues: Sequence[int]
    tags: bytes


def tag_of(stem: str) -> int:
    return zlib.crc32(stem.encode()) % TAGS


class PostingFile:
    """`counts` are the postings of each stem; `block_stems` and `block_bytes` size each block."""

    def __init__(
        self,
        data: mmap,
        counts: Sequence[int],
        block_stems: Sequence[int],
        block_bytes: Sequence[int],
    ) -> None:
        self._data = data
        self._starts = array("I", accumulate(counts, initial=0))
        self._first_stems = array("I", accumulate(block_stems, initial=0))
        self._offsets = array("I", accumulate(block_bytes, initial=0))

    def read(self, stem: int) -> Postings:
        block = bisect_right(self._first_stems, stem) - 1
        base = self._starts[self._first_stems[block]]
        start, end = self._starts[stem] - base, self._starts[stem + 1] - base
        heads, rest = _inflate(self._data[self._offsets[block] : self._offsets[block + 1]])
        tags, rest = _inflate(rest)
        skipped = heads[:start].translate(_LOW_BYTES)
        low = iter(rest[skipped.count(1) + 2 * skipped.count(2) :])
        gaps = [
            head
            if head < ONE_MORE_BYTE
            else (head - ONE_MORE_BYTE) << 8 | next(low)
            if head < TWO_MORE_BYTES
            else (head - TWO_MORE_BYTES) << 16 | next(low) << 8 | next(low)
            for head in heads[start:end]
        ]
        return Postings(array("I", accumulate(gaps)), tags[start:end])


def followed_by(first: Postings, second: Postings, tag: int) -> Sequence[int]:
    """The clues that hold both stems, and in which the first has the second's tag."""
    clues, others = first.clues, second.clues
    if len(others) * _SCANS_A_SEARCH < len(clues):
        places = map(bisect_left, repeat(clues), others, repeat(0), repeat(len(clues) - 1))
        found = zip(others, places, strict=True)
        return array("I", [c for c, at in found if first.tags[at] == tag and clues[at] == c])
    tagged = list(compress(clues, first.tags.translate(_IS_TAG[tag])))
    if len(tagged) * _SCANS_A_SEARCH < len(others):
        places = map(bisect_left, repeat(others), tagged, repeat(0), repeat(len(others) - 1))
        return array("I", [c for c, at in zip(tagged, places, strict=True) if others[at] == c])
    return array("I", sorted(set(tagged).intersection(others)))


def _inflate(data: bytes) -> tuple[bytes, bytes]:
    stream = zlib.decompressobj(-zlib.MAX_WBITS)
    return stream.decompress(data), stream.unused_data
