"""A learned map over sentence vectors, which draws "a satay recipe" towards "allergic to peanuts"."""

from functools import cache
from pathlib import Path

import numpy as np

from zhongshu.perception.local.weights import Floats, Weights, load

WEIGHTS = Path(__file__).with_name("bearing.safetensors")


@cache
def shipped() -> Weights:
    return load(WEIGHTS)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled


def scores(requests: Floats, statements: Floats, weights: Weights) -> Floats:
    """A row for each request, and a column for each statement, from -1 to 1."""
    asked, said = (
        # Not `@`: at this size BLAS starts a thread, whose spinning afterwards doubles the CPU of a turn.
        unit(np.einsum("ij,jk->ik", unit(unit(vectors) - weights[name]), weights["map"]))
        for name, vectors in (("request", requests), ("statement", statements))
    )
    return asked @ said.T
