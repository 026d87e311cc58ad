"""An inverted index in two sorted arrays: a large one, and a small one that takes the additions."""

from collections.abc import Sequence

import numpy as np

from zhongshu.policy.search.relevance import Hits

# A posting is one number: 32 bits of term, 28 of slot and 4 of count.
_COUNT_BITS, _MOST, _SLOT = 4, 15, 2**28 - 1
_SMALL = 50_000


class Postings:
    def __init__(self) -> None:
        self._large = self._small = np.empty(0, np.uint64)

    @property
    def nbytes(self) -> int:
        return self._large.nbytes + self._small.nbytes

    def add(self, first_slot: int, packed_terms: Sequence[bytes]) -> None:
        terms = np.frombuffer(b"".join(packed_terms), "<u4").astype(np.uint64)
        slots = np.arange(first_slot, first_slot + len(packed_terms), dtype=np.uint64)
        slots = slots.repeat([len(packed) // 4 for packed in packed_terms])
        keys, counts = np.unique(terms << 32 | slots << _COUNT_BITS, return_counts=True)
        added = keys | counts.clip(max=_MOST).astype(np.uint64)
        # The stable sort merges runs that are already in order.
        self._small = np.sort(np.concatenate([self._small, added]), kind="stable")
        if len(self._small) > _SMALL:
            self._large = np.sort(np.concatenate([self._large, self._small]), kind="stable")
            self._small = np.empty(0, np.uint64)

    def find(self, terms: Sequence[int]) -> Hits:
        bounds = np.array([(term << 32, term << 32 | 0xFFFFFFFF) for term in terms], np.uint64).reshape(-1, 2)
        large, small = self._large, self._small
        spans = zip(large.searchsorted(bounds).tolist(), small.searchsorted(bounds).tolist(), strict=True)
        runs, sizes = [large[:0]], []
        for (a, b), (c, d) in spans:
            runs += large[a:b], small[c:d]
            sizes.append(b - a + d - c)
        keys = np.concatenate(runs).view(np.int64)
        return Hits(keys >> _COUNT_BITS & _SLOT, (keys & _MOST).astype(np.float32), sizes)
