"""The encoder as the rest of the product sees it: lazy, shared and cached."""

import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from zhongshu.perception.encoder.build import built
from zhongshu.perception.encoder.network import Encoding, Network

DIMENSIONS = 384
CACHED_TEXTS = 2048

_networks: dict[str | None, Network] = {}
_loading = threading.Lock()


class MiniLM:
    """`source` is a folder that holds the pretrained model, or None for the hub."""

    name = "paraphrase-multilingual-MiniLM-L12-v2/int8"

    def __init__(self, source: str | None = None) -> None:
        folder = str(Path(source).expanduser().absolute()) if source else None
        self._recent = lru_cache(CACHED_TEXTS)(partial(_encode, folder))

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The pretrained model's unit vector for each text, from its first 128 tokens."""
        vectors = [self.encode(text).vector for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), DIMENSIONS)

    def encode(self, text: str) -> Encoding:
        return self._recent(text)

    def clear(self) -> None:
        """Drop all that is remembered of texts, as an erasure requires."""
        self._recent.cache_clear()


def _encode(source: str | None, text: str) -> Encoding:
    with _loading:
        if source not in _networks:
            _networks[source] = Network(built(source))
    return _networks[source].encode(text)
