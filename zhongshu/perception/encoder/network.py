"""Runs the built graphs on one text."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zhongshu.language.markup import prose
from zhongshu.perception.encoder.tokens import Token, Tokeniser
from zhongshu.state.errors import EncoderError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

GRAPHS = ("trunk.onnx", "branch.onnx")
PIECES = "pieces.model"
TABLE = "words.npy"
SCALES = "word-scales.npy"
POSITIONS = "positions.npy"
KEPT_VECTORS, KEPT_PASSAGES = 2048, 64
_ENOUGH_PROSE = 12
"""Bytes. A text with fewer is mostly code, links or quotes, and its vector is made of those."""


@dataclass(frozen=True, eq=False)
class Encoding:
    """What the encoder makes of a text."""

    vector: NDArray[np.float32]
    """The pretrained model's vector for the first passage, of unit length."""
    tuned: NDArray[np.float16]
    """The tuned branch's outputs, a row for each token of every passage."""
    spans: NDArray[np.int32]
    """Where each token starts and ends in the text."""


class Passage(NamedTuple):
    """The pretrained model's view of up to 128 tokens, with the start and end marks."""

    tokens: list[Token]
    states: NDArray[np.float16]
    """Each token's middle state and its last."""


class Network:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        """It differs for other weights."""
        self._trunk, self._branch = (session_of(folder / name) for name in GRAPHS)
        try:
            self._tokenise = Tokeniser(folder / PIECES)
            # Mapped, because a team uses a small part of 250,000 words in fifty languages.
            self._table = np.load(folder / TABLE, mmap_mode="r")
            self._scales = np.load(folder / SCALES)
            self._positions = np.load(folder / POSITIONS)
        except (OSError, ValueError, EOFError, RuntimeError) as error:
            raise _damaged(folder) from error

    def encode(self, text: str) -> Encoding:
        passages = self._cut(text)
        outputs = [self._run(tokens) for tokens in passages]
        tuned = (self._branch.run(None, {"plain": o.plain[None], "fork": o.fork[None]})[0] for o in outputs)
        rows = np.concatenate([each[0, 1:-1] for each in tuned], dtype=np.float16)
        spans = [token[1:] for passage in passages for token in passage[1:-1]]
        return Encoding(_vector(outputs[0]), rows, np.array(spans, np.int32).reshape(-1, 2))

    @lru_cache(maxsize=KEPT_VECTORS)  # noqa: B019 - a network lasts as long as its process
    def vector(self, text: str) -> NDArray[np.float32]:
        """It shares the readers' pass over the first passage, wherever that has words to go by."""
        has_words = len("".join(prose(text).split()).encode(errors="replace")) >= _ENOUGH_PROSE
        return _vector(self._run(self._cut(text)[0] if has_words else self._tokenise.opening(text)))

    def passages(self, text: str) -> Iterator[Passage]:
        for tokens in self._cut(text):
            outputs = self._run(tokens)
            yield Passage(tokens, np.stack([outputs.middle, outputs.plain], axis=1, dtype=np.float16))

    @lru_cache(maxsize=KEPT_PASSAGES)  # noqa: B019
    def _cut(self, text: str) -> list[list[Token]]:
        return self._tokenise.passages(text)

    def _run(self, tokens: list[Token]) -> "_Outputs":
        return self._run_ids(tuple(token.id for token in tokens))

    @lru_cache(maxsize=KEPT_PASSAGES)  # noqa: B019
    def _run_ids(self, ids: tuple[int, ...]) -> "_Outputs":
        """Cached, because several readers look at the same message."""
        # One passage a run: activations are quantised over the whole input, so a batch would change results.
        embedded = self._table[[*ids]] * self._scales[[*ids]] + self._positions[: len(ids)]
        found = self._trunk.run(_Outputs._fields, {"embedded": embedded[None]})
        return _Outputs(*(each[0] for each in found))


class _Outputs(NamedTuple):
    plain: NDArray[np.float32]
    middle: NDArray[np.float32]
    fork: NDArray[np.float32]
    """The states from which the tuned branch starts."""


def _vector(outputs: _Outputs) -> NDArray[np.float32]:
    vector: NDArray[np.float32] = outputs.plain.mean(axis=0)
    return vector / np.linalg.norm(vector)


def session_of(graph: Path) -> "InferenceSession":
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from onnxruntime.capi import onnxruntime_pybind11_state as failures

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    try:
        # The fused kernel is slower than the two that it replaces.
        return onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
    except (failures.InvalidProtobuf, failures.NoSuchFile, failures.Fail, failures.InvalidArgument) as error:
        raise _damaged(graph.parent) from error


def _damaged(folder: Path) -> EncoderError:
    return EncoderError(
        f"The sentence encoder in {folder} is damaged. Delete that folder, and it will be rebuilt."
    )
