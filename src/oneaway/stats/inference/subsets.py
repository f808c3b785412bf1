"""Random halves of the items, which drive every resampling.

Flipping the signs of a half, or swapping two models' answers on it, is a permutation. Counting it twice and
the rest not at all is a bootstrap sample (Owen and Eckles's 2012 "double or nothing"). Both need only sums
over the half, so one matrix product serves all the pairs of models.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from oneaway.stats.data import Floats, Ints

RESAMPLES = 9_999
_MOST_LISTED = 13  # items, whose 8,192 subsets are all taken
_BLOCK = 256  # items unpacked at once, so that they stay in the cache


@dataclass(frozen=True)
class Subsets:
    bits: NDArray[np.uint8]  # a row for each item, and a packed bit for each subset
    count: int
    is_complete: bool

    @classmethod
    def draw(cls, order: Ints, seed: int) -> Self:
        """The items get their random bits in this `order`."""
        items, places = len(order), np.argsort(order)
        if items <= _MOST_LISTED:
            members = np.arange(2**items) >> np.arange(items)[:, None] & 1
            return cls(np.packbits(members.astype(np.uint8), axis=1), 2**items, True)
        words = np.random.default_rng(seed).bit_generator.random_raw((items, -(-RESAMPLES // 64)))
        return cls(words.view(np.uint8)[places], RESAMPLES, False)

    def split(self, size: int) -> list[Self]:
        """In parts of about `size` subsets, to bound the memory that their sums take."""
        step = max(size // 8, 1)
        return [
            replace(
                self, bits=self.bits[:, start : start + step], count=min(8 * step, self.count - 8 * start)
            )
            for start in range(0, -(-self.count // 8), step)
        ]

    def members(self, items: Ints | slice) -> NDArray[np.uint8]:
        """Items × subsets, 1 for a member."""
        return np.unpackbits(self.bits[items], axis=1, count=self.count)

    def sums(self, rows: Any, items: Ints | None = None) -> NDArray[np.float32]:
        """Each row's sum over each subset. `rows` may be sparse; its columns are `items`, or else all."""
        rows = rows.astype(np.float32)
        total = np.zeros((rows.shape[0], self.count), np.float32)
        members = np.empty((min(_BLOCK, rows.shape[1]), self.count), np.float32)
        for start in range(0, rows.shape[1], _BLOCK):
            block = slice(start, min(start + _BLOCK, rows.shape[1]))
            used = members[: block.stop - start]
            used[:] = self.members(block if items is None else items[block])
            total += rows[:, block] @ used
        return total

    def p_values(self, hits: Any) -> Floats:
        """Random subsets count the observed result too (Phipson and Smyth 2010), so p is never 0."""
        extra = 0.0 if self.is_complete else 1.0
        p_values: Floats = (hits + extra) / (self.count + extra)
        return p_values


def order_by_content(values: Floats) -> Ints:
    """An order of the columns that depends on neither their order, nor that of the rows, nor the unit."""
    scaled = np.nan_to_num(values / (np.nanmax(np.abs(values)) or 1), nan=-1.37)
    moments = (
        997 * scaled.sum(axis=1)
        + 1237 * np.einsum("ij,ij->i", scaled, scaled)
        + 1543 * scaled @ scaled.mean(axis=0)
    )
    return np.argsort((np.sin(moments / scaled.shape[1]) + 2) @ scaled)
