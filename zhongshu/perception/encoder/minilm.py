"""The encoder as the rest of the product sees it: lazy, shared and cached."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from zhongshu.perception.encoder.build import built
from zhongshu.perception.encoder.network import Encoding, Network, Passage
from zhongshu.perception.encoder.source import absolute

DIMENSIONS = 384
CACHED_TEXTS = 2048

_networks: dict[str | None, Network] = {}
_loading = threading.Lock()


class MiniLM:
    """`source` is a folder that holds the pretrained model, or None for the hub."""

    name = "paraphrase-multilingual-MiniLM-L12-v2/int8"

    def __init__(self, source: str | None = None) -> None:
        self._source = absolute(source)
        self._recent: OrderedDict[str, Encoding] = OrderedDict()
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The pretrained model's unit vector for each text, from its first 128 tokens."""
        vectors = [self._network().vector(text) for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), DIMENSIONS)

    def encode(self, text: str) -> Encoding:
        with self._lock:
            if text in self._recent:
                self._recent.move_to_end(text)
                return self._recent[text]
        return self._keep(text, self._network().encode(text))

    def passages(self, text: str) -> Iterator[Passage]:
        """Each is encoded only when it is asked for."""
        return self._network().passages(text)

    def clear(self) -> None:
        """Drop all that is remembered of texts, as an erasure requires."""
        with self._lock:
            self._recent.clear()

    def holds(self, text: str) -> bool:
        return text in self._recent

    def key(self, text: str) -> str:
        return blake2b(f"{self._network().name} {text}".encode(errors="replace"), digest_size=16).hexdigest()

    def dump(self, text: str) -> bytes:
        return save(vars(self.encode(text)))

    def load(self, text: str, data: bytes) -> None:
        self._keep(text, Encoding(**load(data)))

    def _keep(self, text: str, encoding: Encoding) -> Encoding:
        with self._lock:
            self._recent[text] = encoding
            if len(self._recent) > CACHED_TEXTS:
                self._recent.popitem(last=False)
        return encoding

    def _network(self) -> Network:
        with _loading:
            if self._source not in _networks:
                _networks[self._source] = Network(built(self._source))
            return _networks[self._source]
