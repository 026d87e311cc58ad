"""Writes the int8 ONNX graphs straight from the pretrained tensors, with no torch.

The lower layers run once. From there the pretrained layers go on to the search vector, and a copy of
them with our low-rank updates merged in goes on to the reader's outputs.
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from zhongshu.perception.encoder import onnx_format

Floats = NDArray[np.float32]
Tensors = Callable[[str], Floats]

LAYERS = 12
WIDTH = 384
HEADS = 12
_MIDDLE = 6
_CONTRIB = "com.microsoft"


def tuned_layers(adapter: Mapping[str, object]) -> list[int]:
    return sorted({int(name.split(".")[2]) for name in adapter if name.startswith("encoder.layer.")})


def build_graphs(pretrained: Tensors, adapter: Mapping[str, Floats]) -> tuple[bytes, bytes]:
    """The trunk maps a text's token embeddings to hidden states. The branch goes on from two of those."""

    def merged(name: str) -> Floats:
        if f"{name}.up" in adapter:
            return pretrained(name) + adapter[f"{name}.up"] @ adapter[f"{name}.down"]
        return adapter[name] if name in adapter else pretrained(name)

    trunk, branch, layers = _Graph(), _Graph(), tuned_layers(adapter)
    states = [trunk.normalise("embedded", pretrained, "embeddings.LayerNorm")]
    for index in range(LAYERS):
        states.append(trunk.layer(states[-1], pretrained, index))
    tuned = "fork"
    for index in layers:
        tuned = branch.layer(tuned, merged, index)
    heads = branch.head("plain", merged, "words"), branch.head(tuned, merged, "head")
    return (
        trunk.finish(["embedded"], plain=states[-1], middle=states[_MIDDLE], fork=states[layers[0]]),
        branch.finish(["plain", "fork"], tuned=branch.add("Concat", *heads, axis=2)),
    )


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []

    def constant(self, value: NDArray[np.generic]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(onnx_format.tensor(name, value))
        return name

    def add(self, op: str, *inputs: str, domain: str = "", **attributes: float) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(onnx_format.node(op, inputs, name, domain, **attributes))
        return name

    def linear(self, x: str, tensors: Tensors, name: str) -> str:
        weight = tensors(f"{name}.weight").T
        # Seven bits: at eight, the sums of products saturate on processors without VNNI.
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-8) / np.float32(63)
        operands = (
            np.rint(weight / scale).astype(np.int8),
            scale,
            np.zeros(len(scale), np.int8),
            tensors(f"{name}.bias"),
        )
        return self.add("DynamicQuantizeMatMul", x, *map(self.constant, operands), domain=_CONTRIB)

    def head(self, x: str, tensors: Tensors, name: str) -> str:
        product = self.add("MatMul", x, self.constant(tensors(f"{name}.weight").T))
        return self.add("Add", product, self.constant(tensors(f"{name}.bias")))

    def normalise(self, x: str, tensors: Tensors, name: str) -> str:
        gain, shift = (self.constant(tensors(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.add("LayerNormalization", x, gain, shift, epsilon=1e-12)

    def layer(self, x: str, tensors: Tensors, index: int) -> str:
        at = f"encoder.layer.{index}"
        qkv = [self.linear(x, tensors, f"{at}.attention.self.{part}") for part in ("query", "key", "value")]
        mixed = self.add("MultiHeadAttention", *qkv, domain=_CONTRIB, num_heads=HEADS)
        mixed = self.linear(mixed, tensors, f"{at}.attention.output.dense")
        x = self.normalise(self.add("Add", x, mixed), tensors, f"{at}.attention.output.LayerNorm")
        wide = self.add("Gelu", self.linear(x, tensors, f"{at}.intermediate.dense"), domain=_CONTRIB)
        narrow = self.linear(wide, tensors, f"{at}.output.dense")
        return self.normalise(self.add("Add", x, narrow), tensors, f"{at}.output.LayerNorm")

    def finish(self, inputs: list[str], **outputs: str) -> bytes:
        self._nodes += [onnx_format.node("Identity", [value], name) for name, value in outputs.items()]
        given = [onnx_format.floats(name, [1, "tokens", WIDTH]) for name in inputs]
        made = [onnx_format.floats(name, [1, "tokens", None]) for name in outputs]
        return onnx_format.model(self._nodes, self._constants, given, made, {"": 17, _CONTRIB: 1})
