"""Sorting a short phrase into one of a few kinds, by a model fitted to model-labelled examples.

It is kernel ridge regression over the sentence vector and the phrase's letters. The letters carry what
the encoder is deaf to, such as a negation. After a change to the examples, run
`python -m evals.training.phrases`.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from zhongshu.language.text import folded
from zhongshu.perception.local.weights import Weights, load
from zhongshu.state.ports import Encoder

_BUCKETS = 4096
WEIGHTS = Path(__file__).with_suffix(".safetensors")
Matrix = NDArray[np.float32]


class Examples:
    """A file's lines, each `kind: phrase | phrase | …`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.key = f"{path.parent.name}/{path.stem}"

    @cached_property
    def kinds(self) -> list[str]:
        return sorted(set(self.labelled().values()))

    def labelled(self) -> dict[str, str]:
        """Each phrase with its kind."""
        return _read(self._path)

    def kind_of_known(self, text: str) -> str | None:
        """For a phrase that is an example itself. It needs no encoder."""
        return next((kind for said, kind in _read(self._path).items() if folded(said) == folded(text)), None)

    def kind_of(self, text: str, encoder: Encoder, *, lead: float) -> str | None:
        """None unless the best kind scores `lead` more than the next. A sure one scores about 1."""
        *_, (second, _), (best, kind) = sorted(
            (score, kind) for kind, score in self.scores(text, encoder).items()
        )
        return kind if best - second >= lead else None

    def lead_of(self, kind: str, text: str, encoder: Encoder) -> float:
        """How much more that kind scores than any other."""
        scores = self.scores(text, encoder)
        return scores.pop(kind) - max(scores.values())

    def scores(self, text: str, encoder: Encoder) -> dict[str, float]:
        scores = (features([text], encoder) @ _shipped()[self.key])[0]
        return dict(zip(self.kinds, scores.tolist(), strict=True))


@cache
def _shipped() -> Weights:
    return load(WEIGHTS)


@cache
def _read(path: Path) -> dict[str, str]:
    lines = (line.partition(":") for line in path.read_text("utf-8").splitlines() if line[:1].isalpha())
    return {phrase.strip(): kind for kind, _, phrases in lines for phrase in phrases.split("|")}


def features(texts: Sequence[str], encoder: Encoder) -> Matrix:
    letters = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(letters, texts, strict=True):
        padded = f" {text.casefold().replace('’', chr(39))} "
        sizes = (3, 4) if padded.isascii() else (1, 2)
        grams = (padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1))
        row[[crc32(gram.encode()) % _BUCKETS for gram in grams if gram.strip()]] = 1
    letters /= np.maximum(np.linalg.norm(letters, axis=1, keepdims=True), 1)
    return np.hstack([np.asarray(encoder.embed(list(texts)), np.float32), letters])
