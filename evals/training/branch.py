"""MiniLM in torch: frozen lower layers, and a branch of upper layers with low-rank updates.

Texts are packed end to end, so only attention pays for padding.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from zhongshu.perception.encoder.graph import HEADS, LAYERS, WIDTH
from zhongshu.perception.encoder.source import locate
from zhongshu.perception.encoder.tokens import Tokeniser
from zhongshu.perception.local import heads

_LINEARS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


@cache
def pretrained() -> tuple[dict[str, Tensor], Tokeniser]:
    weights, vocabulary = locate(None)
    return load_file(weights), Tokeniser(vocabulary)


class Packing:
    """Moves between tokens packed end to end and a padded row for each text."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        self.size = sum(lengths)
        self._places = self.mask.flatten().nonzero()[:, 0]

    def pad(self, packed: Tensor) -> Tensor:
        rows = packed.new_zeros(self.mask.numel(), packed.shape[1]).index_copy_(0, self._places, packed)
        return rows.view(*self.mask.shape, -1)

    def attend(self, *qkv: Tensor) -> Tensor:
        q, k, v = (self.pad(part).unflatten(2, (HEADS, -1)).transpose(1, 2) for part in qkv)
        padded = F.scaled_dot_product_attention(q, k, v, self.mask[:, None, None]).transpose(1, 2)
        return padded.reshape(self.mask.numel(), -1).index_select(0, self._places)


class _Merged(torch.autograd.Function):
    """x (W + up down)ᵀ + bias, with neither a gradient for W nor a second pass over the outputs."""

    @staticmethod
    def forward(ctx, x, weight, up, down, bias):
        merged = torch.addmm(weight, up, down)
        ctx.save_for_backward(x, merged, up, down)
        return torch.addmm(bias, x, merged.T)

    @staticmethod
    def backward(ctx, grad):
        x, merged, up, down = ctx.saved_tensors
        through = grad @ merged if ctx.needs_input_grad[0] else None
        return through, None, grad.T @ (x @ down.T), (grad @ up).T @ x, grad.sum(0)


class _Linear(nn.Module):
    def __init__(self, name: str, rank: int) -> None:
        super().__init__()
        tensors, _ = pretrained()
        self.name, self.weight = name, tensors[f"{name}.weight"]
        self.bias = nn.Parameter(tensors[f"{name}.bias"].clone())
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, x: Tensor) -> Tensor:
        return _Merged.apply(x, self.weight, self.up, self.down, self.bias)


class Layer(nn.Module):
    def __init__(self, index: int, rank: int = 0, dropout: float = 0.0) -> None:
        super().__init__()
        tensors, _ = pretrained()
        self.name, self.dropout = f"encoder.layer.{index}", dropout
        self.linears = nn.ModuleDict({k: _Linear(f"{self.name}.{v}", rank) for k, v in _LINEARS.items()})
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH, eps=1e-12) for _ in _NORMS)
        for norm, name in zip(self.norms, _NORMS, strict=True):
            norm.load_state_dict({part: tensors[f"{self.name}.{name}.{part}"] for part in ("weight", "bias")})

    def forward(self, x: Tensor, groups: Sequence[Packing]) -> Tensor:
        linear = self.linears
        sizes = [group.size for group in groups]
        qkv = [linear[part](x).split(sizes) for part in ("query", "key", "value")]
        mixed = torch.cat([group.attend(*parts) for group, *parts in zip(groups, *qkv, strict=True)])
        x = self.norms[0](x + self.drop(linear["mix"](mixed)))
        return self.norms[1](x + self.drop(linear["narrow"](F.gelu(linear["widen"](x)))))

    def drop(self, x: Tensor) -> Tensor:
        if not self.training or not self.dropout:
            return x
        # Several times faster on a CPU than torch's own dropout.
        return x * (torch.rand_like(x) >= self.dropout).div(1 - self.dropout)

    def updates(self) -> dict[str, Tensor]:
        found = {}
        for linear in self.linears.values():
            found |= {f"{linear.name}.weight.up": linear.up, f"{linear.name}.weight.down": linear.down}
            found[f"{linear.name}.bias"] = linear.bias
        for norm, name in zip(self.norms, _NORMS, strict=True):
            found |= {f"{self.name}.{name}.{part}": value for part, value in norm.named_parameters()}
        return found


def _hidden(texts: Sequence[str]) -> Iterator[tuple[list[str], list[int], list[Tensor]]]:
    """Batches of texts, with their lengths and the pretrained model's states at every depth."""
    tensors, tokenise = pretrained()
    layers = [Layer(index).eval().requires_grad_(False) for index in range(LAYERS)]
    words, places, segments = (
        tensors[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
    )
    norm = [tensors[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")]
    ids = sorted(((tokenise(text)[0], text) for text in texts), key=lambda pair: len(pair[0]))
    for start in range(0, len(ids), 48):
        batch = ids[start : start + 48]
        lengths = [len(row) for row, _ in batch]
        x = torch.cat([words[row] + places[: len(row)] for row, _ in batch]) + segments[0]
        states, packing = [F.layer_norm(x, (WIDTH,), *norm, eps=1e-12)], Packing(lengths)
        for layer in layers:
            states.append(layer(states[-1], [packing]))
        yield [text for _, text in batch], lengths, states


def word_projection(texts: Sequence[str]) -> dict[str, Tensor]:
    """The pretrained token vectors' principal components, whitened."""
    tokens = torch.cat([states[-1] for _, _, states in _hidden(texts)])
    variances, directions = torch.linalg.eigh(tokens.T.cov())
    kept = heads.WORDS.stop - heads.WORDS.start
    weight = (directions / variances.abs().sqrt())[:, -kept:].T / kept**0.5
    return {"words.weight": weight.half().contiguous(), "words.bias": (-weight @ tokens.mean(0)).half()}


def frozen_states(texts: Sequence[str], depth: int, projection: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """What training never changes: each token's state below the branch, and then its `WORDS` columns."""
    found = {}
    for batch, lengths, states in _hidden(texts):
        words = F.linear(states[-1], projection["words.weight"].float(), projection["words.bias"].float())
        rows = torch.cat([states[depth], words], dim=1).half().split(lengths)
        found |= {text: row.clone() for text, row in zip(batch, rows, strict=True)}
    return found


class Branch(nn.Module):
    def __init__(self, layers: range, rank: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(index, rank, dropout) for index in layers)
        self.head = nn.Linear(WIDTH, heads.TOPIC.stop)
        with torch.no_grad():
            self.head.weight.mul_(0.1)
            # An orthogonal projection keeps the pretrained similarities to start from.
            self.head.weight[heads.TOPIC] = nn.init.orthogonal_(self.head.weight[heads.TOPIC].clone())
        # The scales of the three similarities and the score of "no item": used only in the loss.
        self.binding = nn.Parameter(torch.tensor([0.3, 1.0, 0.4, 0.6]))

    def forward(self, states: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """The outputs, padded to texts × tokens × columns, and the mask of real tokens."""
        order = sorted(range(len(states)), key=lambda index: len(states[index]))
        lengths = [len(states[index]) for index in order]
        frozen = torch.cat([states[index] for index in order]).float()
        x = self.layers[0].drop(frozen[:, :WIDTH])
        groups = [Packing(lengths[start : start + 12]) for start in range(0, len(lengths), 12)]
        for layer in self.layers:
            x = layer(x, groups)
        packing, back = Packing(lengths), torch.tensor(order).argsort()
        return packing.pad(torch.cat([self.head(x), frozen[:, WIDTH:]], dim=1))[back], packing.mask[back]

    def adapter(self) -> dict[str, Tensor]:
        found = {"head.weight": self.head.weight, "head.bias": self.head.bias}
        for layer in self.layers:
            found |= layer.updates()
        return {name: value.detach().half().contiguous() for name, value in found.items()}
