"""Ragged arrays of sorted numbers, and the Lightweight index's postings as such."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from mmap import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podium.players.lightweight.postings import ONE_MORE_BYTE, TWO_MORE_BYTES

Array = NDArray[Any]


@dataclass(frozen=True)
class RaggedArray:
    starts: Array
    values: Array

    @classmethod
    def sized(cls, sizes: Array, values: Array) -> "RaggedArray":
        return cls(np.concatenate(([0], np.cumsum(sizes, dtype=np.int64))), values)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.starts[row] : self.starts[row + 1]]

    def sizes(self, rows: Array) -> Array:
        return np.asarray(self.starts[rows + 1] - self.starts[rows])

    def rows(self) -> Array:
        """The list to which each value belongs."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def places(self, rows: Array) -> tuple[Array, Array]:
        """For each value of these lists: which of them it is in, and where it is in `values`."""
        return spans(self.starts[rows], self.sizes(rows))

    def take(self, rows: Array) -> tuple[Array, Array]:
        which, places = self.places(rows)
        return which, self.values[places]

    def inverted(self, size: int) -> "RaggedArray":
        packed = np.sort(self.values.astype(np.int64) << 32 | self.rows())
        return RaggedArray.sized(np.bincount(self.values, minlength=size), packed.astype(np.int32))


def spans(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Ranges end to end: the range that each number comes from, and the number."""
    which = np.repeat(np.arange(len(sizes)), sizes)
    return which, np.arange(len(which)) + (starts - np.cumsum(sizes) + sizes)[which]


def decode_postings(
    data: bytes | mmap, counts: Sequence[int], block_bytes: Sequence[int]
) -> tuple[RaggedArray, Array]:
    """All that `lightweight.postings` reads a stem at a time: the clues, and their tags."""
    gaps, tags, at = [np.zeros(0, np.int32)], [b""], 0
    for size in block_bytes:
        first, second = zlib.decompressobj(-zlib.MAX_WBITS), zlib.decompressobj(-zlib.MAX_WBITS)
        heads = np.frombuffer(first.decompress(data[at : at + size]), np.uint8).astype(np.int32)
        tags.append(second.decompress(first.unused_data))
        lows = np.frombuffer(b"\0" + second.unused_data, np.uint8).astype(np.int32)
        one, two = heads >= ONE_MORE_BYTE, heads >= TWO_MORE_BYTES
        ends = np.cumsum(one.astype(np.int32) + two)
        longer = np.where(
            two, (heads - TWO_MORE_BYTES) << 8 | lows[ends - 1], heads - ONE_MORE_BYTE
        )
        gaps.append(np.where(one, longer << 8 | lows[ends], heads))
        at += size
    sizes = np.asarray(counts, np.int64)
    # The sums wrap around, and their differences are still right.
    sums = np.cumsum(np.concatenate([np.zeros(1, np.int32), *gaps]), dtype=np.int32)
    lists = RaggedArray.sized(sizes, sums[1:])
    lists.values[:] -= np.repeat(sums[lists.starts[:-1]], sizes)
    return lists, np.frombuffer(b"".join(tags), np.uint8)
