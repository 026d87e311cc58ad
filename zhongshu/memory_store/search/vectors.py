"""One-byte vectors, laid out for an exact scan."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from zhongshu.policy.search.relevance import Scores

try:
    import numkong
except ModuleNotFoundError:  # It takes 44 MB, so it is the extra `speed`. numpy gives the same products.
    numkong = None  # type: ignore[assignment]

_BLOCK = 4096
"""A packed block cannot grow, so the last one is packed again at each addition."""


class Vectors:
    def __init__(self, width: int) -> None:
        self.width = width
        self._blocks: list[Any] = []
        self._last = np.empty((0, width), np.int8)
        self._scales = np.empty(0, np.float32)

    @property
    def nbytes(self) -> int:
        return len(self._scales) * self.width + self._last.nbytes

    def add(self, data: bytes) -> None:
        added = np.frombuffer(data, np.int8).reshape(-1, self.width)
        loose = np.concatenate([self._last, added])
        packed = [_packed(loose[at : at + _BLOCK]) for at in range(0, len(loose), _BLOCK)]
        self._blocks[len(self._scales) // _BLOCK :] = packed
        self._last = loose[len(loose) - len(loose) % _BLOCK :].copy()
        self._scales = np.append(self._scales, _scales(added))

    def cosines(self, data: bytes) -> Scores:
        query = np.frombuffer(data, np.int8)[None]
        products = [_products(query, block) for block in self._blocks]
        cosines = np.concatenate(products, dtype=np.float32)
        cosines *= self._scales
        cosines *= _scales(query)
        return cosines


def _packed(block: NDArray[np.int8]) -> Any:
    return numkong.dots_pack(block, "int8") if numkong else block.copy()


def _products(query: NDArray[np.int8], block: Any) -> Any:
    if numkong:
        return np.asarray(numkong.dots_packed(query, block))[0]
    return np.einsum("ij,j->i", block, query[0], dtype=np.float32)


def _scales(vectors: NDArray[np.int8]) -> Scores:
    squares = np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32)
    scales: Scores = np.maximum(squares, 1, dtype=np.float32) ** -0.5
    return scales
