"""How well each document answers a query, by meaning and by words together."""

import math
from collections.abc import Sequence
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
    """Where one term of a query occurs."""

    weight: float
    slots: Slots
    counts: Scores


class Evidence(NamedTuple):
    share: float
    """The term's part in the query; the shares add up to 1."""
    slots: Slots
    strength: Scores
    """1 for one occurrence in a text of the usual length."""


def rarity(holding: int, total: int) -> float:
    # A word that is nowhere counts as the rarest that is somewhere, or it would drown the rest.
    holding = max(holding, 1)
    return math.log(1 + (max(total, holding) - holding + 0.5) / (holding + 0.5))


def saturated(counts: Scores, relative_lengths: Scores) -> Scores:
    return (counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * relative_lengths))).astype(np.float32)


def weigh(hits: Sequence[Hits], relative_lengths: Scores) -> list[Evidence]:
    """BM25+, scaled to the query. Its floor lets one rare word find a long text."""
    says = [hit.weight * rarity(len(hit.slots), len(relative_lengths)) for hit in hits]
    total = sum(says)
    return [
        Evidence(say / total, hit.slots, (1 + saturated(hit.counts, relative_lengths[hit.slots])) / 2)
        for say, hit in zip(says, hits, strict=True)
        if len(hit.slots)
    ]


def fuse(cosines: Scores, evidence: Sequence[Evidence]) -> Scores:
    """0 to 1. Either sign is enough when it is strong, and two weak ones add up."""
    words = np.zeros_like(cosines)
    for term in evidence:
        words[term.slots] += term.share * term.strength
    return (1 - (1 - cosines.clip(0, 1)) * (1 - WORDS * words.clip(0, 1.2))).astype(np.float32)


def best(scores: Scores, among: Mask, limit: int) -> Slots:
    """The highest first; of equals, the later."""
    slots = np.flatnonzero(among)
    if len(slots) > limit:
        held = scores[slots]
        slots = slots[held >= np.partition(held, -limit)[-limit]]
    return slots[np.lexsort((slots, scores[slots]))[::-1][:limit]]
