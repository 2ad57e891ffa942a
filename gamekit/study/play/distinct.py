"""Counting different games, in bounded memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamekit.core.seeding import GOLDEN, MIX_1, MIX_2

EXACT_UP_TO = 2**17
"""More distinct games than this are estimated, to about 0.3%."""


def fingerprints(*tables: NDArray[Any]) -> NDArray[np.uint64]:
    """A 64-bit hash of each row of these arrays, taken side by side."""
    rows = len(tables[0])
    columns: list[NDArray[np.uint64]] = []
    for table in tables:
        data = np.ascontiguousarray(table).reshape(rows, -1).view(np.uint8)
        columns.extend(np.pad(data, ((0, 0), (0, -data.shape[1] % 8))).view(np.uint64).T)
    total = np.zeros(rows, np.uint64)
    for place, words in enumerate(columns, start=1):
        # A zero adds nothing, so the hash does not depend on how far the last array was filled up.
        total += _scrambled(_scrambled(words) * np.uint64((GOLDEN * place) % 2**64 | 1))
    return total


def _scrambled(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    words = (words ^ (words >> np.uint64(30))) * np.uint64(MIX_1)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(MIX_2)
    return words ^ (words >> np.uint64(31))


class Distinct:
    """Counts different fingerprints: exactly up to `limit` of them, and beyond that from the `limit` smallest.

    The estimate's standard error is 1 / sqrt(limit), which is 0.3% by default.
    """

    def __init__(self, limit: int = EXACT_UP_TO) -> None:
        self._limit = limit
        self._smallest = np.empty(0, np.uint64)
        self._unsorted: list[NDArray[np.uint64]] = []
        self._waiting = self._seen = 0

    def add(self, prints: NDArray[np.uint64]) -> None:
        self._seen += len(prints)
        if len(self._smallest) > self._limit:
            prints = prints[prints < self._smallest[-1]]
        self._unsorted.append(prints)
        self._waiting += len(prints)
        if self._waiting > len(self._smallest):
            self._merge()

    def _merge(self) -> None:
        if self._unsorted:
            self._smallest = different(np.concatenate([self._smallest, *self._unsorted]))[: self._limit + 1].copy()
            self._unsorted, self._waiting = [], 0

    @property
    def exact(self) -> bool:
        self._merge()
        return len(self._smallest) <= self._limit

    @property
    def count(self) -> int:
        if self.exact:
            return len(self._smallest)
        estimate = self._limit * 2**64 // int(self._smallest[-1])
        return min(max(estimate, self._limit + 1), self._seen)


def different(prints: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Each value once, in order. For hashes, sorting is many times faster than `np.unique`."""
    ordered = np.sort(prints)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
