"""Large string-keyed tables as sorted hashes: a few bytes an entry, and nothing to parse on load."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

_BUCKET_SHIFT = 16


def key_hash(key: str) -> int:
    return crc32(key.encode())


class HashedTable:
    """Rows of small integers under 32-bit key hashes. A key may have several rows."""

    def __init__(self, hashes: NDArray[np.uint32], rows: NDArray[Any]) -> None:
        self._arrays = hashes, rows
        self._width = rows.shape[1]
        # Indexing a memoryview is several times quicker than indexing an array.
        self._hashes = hashes.data
        self._cells = np.ascontiguousarray(rows).reshape(-1).data
        # Hashes are spread evenly, so their leading bits say nearly where to look.
        firsts = np.searchsorted(hashes, np.arange(1 << 32 - _BUCKET_SHIFT, dtype=np.uint32) << _BUCKET_SHIFT)
        self._buckets = np.append(firsts, len(hashes)).astype(np.uint32).data

    @classmethod
    def build(cls, entries: Iterable[tuple[str, Sequence[int]]], width: int, dtype: type) -> Self:
        ordered = sorted((key_hash(key), tuple(row)) for key, row in entries)
        rows: NDArray[Any] = np.array([row for _, row in ordered], dtype).reshape(-1, width)
        return cls(np.array([hashed for hashed, _ in ordered], np.uint32), rows)

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        gaps = np.ascontiguousarray(arrays[f"{name}_gaps"].T).view("<u4").reshape(-1)
        return cls(np.cumsum(gaps, dtype=np.uint32), arrays[f"{name}_columns"].T.copy())

    def to_arrays(self, name: str) -> Arrays:
        """Gaps between hashes, byte by byte, and column by column: that compresses best."""
        hashes, rows = self._arrays
        gaps = np.diff(hashes, prepend=np.uint32(0)).astype("<u4").view(np.uint8).reshape(-1, 4)
        return {f"{name}_gaps": gaps.T.copy(), f"{name}_columns": rows.T.copy()}

    def get(self, key: str) -> list[int]:
        """The key's rows, one after the other; empty if it has none."""
        hashes, hashed = self._hashes, crc32(key.encode())
        bucket = hashed >> _BUCKET_SHIFT
        end = self._buckets[bucket + 1]
        first = last = bisect_left(hashes, hashed, self._buckets[bucket], end)
        while last < end and hashes[last] == hashed:
            last += 1
        if first == last:
            return []
        return self._cells[first * self._width : last * self._width].tolist()


def pack_words(words: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().splitlines()
