"""The shipped weights, and the arithmetic that applies them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]

WEIGHTS = Path(__file__).with_name("reader.safetensors")


@cache
def shipped() -> Weights:
    return load(WEIGHTS)


def load(path: Path) -> Weights:
    return {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}


def dense(weights: Weights, name: str, x: Floats) -> Floats:
    """One layer of every member of an ensemble: members × rows × outputs."""
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def relu(x: Floats) -> Floats:
    return np.maximum(x, 0)


def softmax(x: Floats) -> Floats:
    powers: Floats = np.exp(x - x.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def sigmoid(x: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2), np.float32)
