"""How well each document answers a query, by meaning and by words together."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Slots = NDArray[np.intp]
Mask = NDArray[np.bool_]

RELEVANT = 0.42
WORDS = 0.7
"""The relevance that holding every word of the query gives, whatever the encoder makes of it."""
NAMED = 2.0
"""For an entry asked for by its title or id, which nothing overtakes."""
_K1, _B = 1.2, 0.5


class Hits(NamedTuple):
    """Where some terms occur, one term after another."""

    slots: Slots
    counts: Scores
    sizes: list[int]
    """How many of them are each term's."""


class Evidence(NamedTuple):
    hits: Hits
    shares: Scores
    """Each term's part in the query; they add up to 1."""
    strengths: Scores
    """For each hit: 1 for one occurrence in a text of the usual length."""

    def within(self, among: Mask) -> "Evidence":
        return self._replace(strengths=self.strengths * among[self.hits.slots])

    def by_term(self) -> Iterator[tuple[float, Slots, Scores]]:
        cuts = np.cumsum(self.hits.sizes)[:-1]
        parts = np.split(self.hits.slots, cuts), np.split(self.strengths, cuts)
        return (term for term in zip(self.shares.tolist(), *parts, strict=False) if len(term[1]))


def rarity(holding: int, total: int) -> float:
    # A word that is nowhere counts as the rarest that is somewhere, or it would drown the rest.
    holding = max(holding, 1)
    return math.log(1 + (max(total, holding) - holding + 0.5) / (holding + 0.5))


def saturated(counts: Scores, relative_lengths: Scores) -> Scores:
    damping = relative_lengths * (_K1 * _B) + _K1 * (1 - _B)
    return (counts * (_K1 + 1) / (counts + damping)).astype(np.float32, copy=False)


def weigh(weights: Iterable[float], hits: Hits, relative_lengths: Scores) -> Evidence:
    """BM25+, scaled to the query. Its floor lets one rare word find a long text."""
    rarities = (rarity(size, len(relative_lengths)) for size in hits.sizes)
    says = np.array([weight * rare for weight, rare in zip(weights, rarities, strict=True)], np.float32)
    strengths = saturated(hits.counts, relative_lengths.take(hits.slots))
    strengths += 1
    strengths /= 2
    return Evidence(hits, says / says.sum(), strengths)


def fuse(cosines: Scores, evidence: Evidence) -> Scores:
    """0 to 1. Either sign is enough when it is strong, and two weak ones add up."""
    gains = evidence.strengths * evidence.shares.repeat(evidence.hits.sizes)
    words = np.bincount(evidence.hits.slots, gains, len(cosines)).astype(np.float32)
    fused: Scores = 1 - (1 - cosines.clip(0, 1)) * (1 - WORDS * words.clip(0, 1.2))
    return fused


def best(scores: Scores, among: Mask, limit: int) -> Slots:
    """The highest first; of equals, the later."""
    slots = np.flatnonzero(among)
    if len(slots) > limit:
        held = scores[slots]
        slots = slots[held >= np.partition(held, -limit)[-limit]]
    return slots[np.lexsort((slots, scores[slots]))[::-1][:limit]]
