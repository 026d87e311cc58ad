"""Several networks as one ONNX file."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn


class Ensemble(nn.Module):
    def __init__(self, members: Sequence[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.stack([member(*inputs) for member in self.members]).mean(0)


def export(network: nn.Module, inputs: Mapping[str, Tensor], path: Path) -> None:
    """Each input's second axis is its tokens."""
    axes = {name: {1: f"{name}_tokens"} for name in inputs}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(), (*inputs.values(),), path, input_names=[*inputs], dynamic_axes=axes, dynamo=False
        )


def quantise(path: Path) -> None:
    """To seven bits, as the encoder is. The turn reader then takes a third of the time."""
    quantize_dynamic(path, path, ["MatMul", "LSTM", "Gather"], per_channel=True, reduce_range=True)


def halve(path: Path) -> None:
    """Store the weights at half precision."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            name, half = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
            model.graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
    onnx.save(model, path)
