"""One tenant's documents of one kind, in memory. Each has a slot, in the order indexed."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import simsimd
import sqlalchemy as sa

from zhongshu.memory_store.search.postings import Postings
from zhongshu.memory_store.search.rows import Vector
from zhongshu.policy import relevance
from zhongshu.policy.relevance import Evidence, Mask, Scores
from zhongshu.policy.terms import number

_BYTES_A_SLOT = 200
"""Its id and its place in the small arrays."""


class Shelf:
    def __init__(self, edition: str, like: Vector) -> None:
        self.edition, self.model, self.last = edition, like.model, 0
        self.ids: list[str] = []
        self.stale: dict[str, int] = {}
        """The id and row of each that another encoder embedded. Only its words find it."""
        self.current = np.empty(0, np.bool_)
        """False where a later slot holds the same id."""
        self.times = np.empty(0, np.float64)
        self.threads = np.empty(0, np.uint32)
        self.lengths = self._relative_lengths = self._scales = np.empty(0, np.float32)
        self._slots: dict[str, int] = {}
        self._vectors = np.empty((0, len(like.data)), np.int8)
        self._postings = Postings()

    @property
    def nbytes(self) -> int:
        return self._vectors.nbytes + self._postings.nbytes + _BYTES_A_SLOT * (len(self.ids) + 20)

    @property
    def is_littered(self) -> bool:
        """Whether so many slots were replaced that loading it afresh pays."""
        return len(self.ids) > 1.25 * len(self._slots) + 16

    def extend(self, rows: Sequence[sa.Row[Any]]) -> None:
        first, blank = len(self.ids), bytes(self._vectors.shape[1])
        column = dict(zip(rows[0]._fields, zip(*rows, strict=True), strict=True))
        self.current = np.append(self.current, np.ones(len(rows), np.bool_))
        for slot, (key, seq, model) in enumerate(
            zip(column["id"], column["seq"], column["model"], strict=True), first
        ):
            if key in self._slots:
                self.current[self._slots[key]] = False
                self.stale.pop(key, None)
            self._slots[key] = slot
            if model != self.model:
                self.stale[key] = seq
        made = zip(column["model"], column["vector"], strict=True)
        self._add_vectors(first, b"".join(data if model == self.model else blank for model, data in made))
        self._postings.add(first, column["terms"])
        self.times = np.append(self.times, column["at"])
        self.threads = np.append(self.threads, np.array(column["thread"], np.uint32))
        self.lengths = np.append(self.lengths, np.array(column["length"], np.float32))
        self._relative_lengths = self.lengths / max(float(self.lengths.mean()), 1)
        self.ids += column["id"]
        self.last = rows[-1].seq

    def cosines(self, vector: Vector) -> Scores:
        """Against every slot: the search is exact."""
        query, found = np.frombuffer(vector.data, np.int8)[None], np.empty((1, len(self.ids)), np.float32)
        simsimd.cdist(query, self._vectors[: len(self.ids)], metric="dot", out=found)
        cosines: Scores = found[0] * self._scales * _scales(query)
        return cosines

    def evidence(self, weights: Mapping[str, float]) -> Evidence:
        hits = self._postings.find([*map(number, weights)])
        return relevance.weigh(weights.values(), hits, self._relative_lengths)

    def having(self, *facets: int) -> Mask:
        """The slots with any of them."""
        found = np.zeros(len(self.ids), np.bool_)
        found[self._postings.find(facets).slots] = True
        return found

    def _add_vectors(self, first: int, data: bytes) -> None:
        added = np.frombuffer(data, np.int8).reshape(-1, self._vectors.shape[1])
        end = first + len(added)
        if end > len(self._vectors):
            held, self._vectors = self._vectors, np.empty((end + end // 4, added.shape[1]), np.int8)
            self._vectors[:first] = held[:first]
        self._vectors[first:end] = added
        self._scales = np.append(self._scales, _scales(added))


def _scales(vectors: np.ndarray[Any, Any]) -> Scores:
    scales: Scores = 1 / np.linalg.norm(vectors.astype(np.float32), axis=1).clip(min=1)
    return scales
