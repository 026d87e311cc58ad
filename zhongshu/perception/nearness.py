"""Cosines between words and short phrases, which recur too often to embed each time."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from zhongshu.state.ports import Encoder

KEPT = 20_000


@lru_cache(maxsize=4)
def _kept(_encoder_name: str) -> dict[int, NDArray[np.float32]]:
    """By each text's hash, so that no erased words linger."""
    return {}


def nearness(encoder: Encoder, these: Sequence[str], those: Sequence[str]) -> list[float]:
    """For each of `these`, its highest cosine with any of `those`."""
    kept = _kept(encoder.name)
    vectors = {text: vector for text in (*these, *those) if (vector := kept.get(hash(text))) is not None}
    if new := [text for text in dict.fromkeys((*these, *those)) if text not in vectors]:
        vectors.update(zip(new, encoder.embed(new), strict=True))
        if len(kept) > KEPT:
            kept.clear()
        kept.update((hash(text), vector) for text, vector in vectors.items())
    cosines = np.array([vectors[text] for text in these]) @ np.array([vectors[text] for text in those]).T
    return [float(best) for best in cosines.max(axis=1)]
