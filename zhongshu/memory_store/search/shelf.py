"""One tenant's documents of one kind, in memory. Each has a slot, in the order indexed."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.search.entries import HeldEntries
from zhongshu.memory_store.search.postings import Postings
from zhongshu.memory_store.search.rows import LOADED, Vector
from zhongshu.memory_store.search.vectors import Vectors
from zhongshu.policy.search import relevance
from zhongshu.policy.search.documents import PRIVATE
from zhongshu.policy.search.relevance import Evidence, Mask, Scores, Slots
from zhongshu.policy.search.terms import number

Readers = list[list[int]] | None
"""The facets of each one who is looking. None is the whole tenant."""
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
        self.lengths = self._relative_lengths = np.empty(0, np.float32)
        self._slots: dict[str, int] = {}
        self._vectors = Vectors(len(like.data))
        self._postings = Postings()
        self._entries: HeldEntries | None = None
        self._seen_by: tuple[Readers, Mask] | None = None

    @property
    def nbytes(self) -> int:
        held = self._vectors.nbytes + self._postings.nbytes + (self._entries.nbytes if self._entries else 0)
        return held + _BYTES_A_SLOT * (len(self.ids) + 20)

    @property
    def is_littered(self) -> bool:
        """Whether so many slots were replaced that loading it afresh pays."""
        return len(self.ids) > 1.25 * len(self._slots) + 16

    def extend(self, rows: Sequence[tuple[Any, ...]]) -> None:
        first, blank = len(self.ids), bytes(self._vectors.width)
        column = dict(zip(LOADED, zip(*rows, strict=True), strict=True))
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
        self._vectors.add(b"".join(data if model == self.model else blank for model, data in made))
        self._postings.add(first, column["terms"])
        self.times = np.append(self.times, column["at"])
        self.threads = np.append(self.threads, np.array(column["thread"], np.uint32))
        self.lengths = np.append(self.lengths, np.array(column["length"], np.float32))
        self._relative_lengths = self.lengths / max(float(self.lengths.mean()), 1)
        self.ids += column["id"]
        self.last, self._seen_by = column["seq"][-1], None

    def cosines(self, vector: Vector) -> Scores:
        """Against every slot: the search is exact."""
        return self._vectors.cosines(vector.data)

    def evidence(self, weights: Mapping[str, float]) -> Evidence:
        hits = self._postings.find([*map(number, weights)])
        return relevance.weigh(weights.values(), hits, self._relative_lengths)

    def having(self, *facets: int) -> Mask:
        """The slots with any of them."""
        found = np.zeros(len(self.ids), np.bool_)
        found[self.slots_with(*facets)] = True
        return found

    def slots_with(self, *facets: int) -> Slots:
        return self._postings.find(facets).slots

    def seen_by(self, readers: Readers) -> Mask:
        """The current slots that are public, or have a facet of each reader. The last answer is kept."""
        if not self._seen_by or self._seen_by[0] != readers:
            hidden = self.having(PRIVATE)
            if readers is not None:
                hidden &= ~np.all([self.having(*facets) for facets in readers], axis=0)
            self._seen_by = readers, self.current & ~hidden
        return self._seen_by[1].copy()

    def entries(self, tx: Tx) -> HeldEntries:
        """For the shelf of entries."""
        self._entries = self._entries or HeldEntries(tx, self.ids, self.last)
        self._entries.follow(self.ids, self.last)
        return self._entries
