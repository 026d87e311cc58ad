"""The few messages of onnx.proto that our graph needs, as bytes.

The onnx package would add 19 MB to each installation for one build. A test has it check what this writes.
"""

import struct
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

_FLOAT, _INT8 = 1, 3
_FLOAT_ATTRIBUTE, _INT_ATTRIBUTE = 1, 2
_IR_VERSION = 8


def tensor(name: str, value: NDArray[np.generic]) -> bytes:
    kind = {"float32": _FLOAT, "int8": _INT8}[value.dtype.name]
    data = value.astype(value.dtype.newbyteorder("<")).tobytes()
    return _each(1, value.shape) + _field(2, kind) + _field(8, name) + _field(9, data)


def node(op: str, inputs: Sequence[str], output: str, domain: str = "", **attributes: float) -> bytes:
    given = _each(5, (_attribute(name, value) for name, value in attributes.items()))
    return _each(1, inputs) + _field(2, output) + _field(4, op) + given + _field(7, domain)


def floats(name: str, shape: Sequence[int | str | None]) -> bytes:
    """An input or an output. A dimension is a size, a name, or unknown."""
    sizes = (b"" if size is None else _field(1 if isinstance(size, int) else 2, size) for size in shape)
    return _field(1, name) + _field(2, _field(1, _field(1, _FLOAT) + _field(2, _each(1, sizes))))


def model(
    nodes: list[bytes],
    constants: list[bytes],
    given: list[bytes],
    outputs: list[bytes],
    opsets: Mapping[str, int],
) -> bytes:
    graph = _each(1, nodes) + _field(2, "minilm") + _each(5, constants)
    graph += _each(11, given) + _each(12, outputs)
    versions = (_field(1, domain) + _field(2, version) for domain, version in opsets.items())
    return _field(1, _IR_VERSION) + _field(7, graph) + _each(8, versions)


def _attribute(name: str, value: float) -> bytes:
    kind = _INT_ATTRIBUTE if isinstance(value, int) else _FLOAT_ATTRIBUTE
    return _field(1, name) + _field(3 if kind == _INT_ATTRIBUTE else 2, value) + _field(20, kind)


def _each(number: int, values: Iterable[int | str | bytes]) -> bytes:
    return b"".join(_field(number, value) for value in values)


def _field(number: int, value: float | str | bytes) -> bytes:
    """One field in Protocol Buffers' wire format."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
