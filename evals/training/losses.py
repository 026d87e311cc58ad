"""The objectives that tune the encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from evals.training.branch import pretrained
from evals.training.examples import Example
from zhongshu.perception.local import heads
from zhongshu.state.reading import ACTS, LABEL_OF

NEVER = -1e4
_NEWS = {*ACTS["advance"], *ACTS["close"]}
_SMOOTHING = 0.03


def among(log_probabilities: Tensor, mask: Tensor) -> Tensor:
    """The log of the probability that falls on any of the marked choices."""
    return log_probabilities.masked_fill(~mask, NEVER).logsumexp(-1)


def pooled(outputs: Tensor, mask: Tensor) -> Tensor:
    weights = outputs[..., heads.POOLING].masked_fill(~mask, NEVER).softmax(1)
    return (weights[..., None] * outputs[..., heads.SENTENCE]).sum(1)


def act_masks(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    exact = torch.tensor([[act in example.acts for act in heads.ALL_ACTS] for example in examples])
    allowed = torch.tensor([[act in example.allowed for act in heads.ALL_ACTS] for example in examples])
    return exact, allowed


def act_loss(logits: Tensor, exact: Tensor, allowed: Tensor) -> Tensor:
    scores = logits.log_softmax(1)
    each = 0.5 * among(scores, exact) + 0.5 * among(scores, allowed) + _SMOOTHING * scores.mean(1)
    return -each[exact.any(1)].sum()


def flag_loss(logits: Tensor, targets: Sequence[bool | None]) -> Tensor:
    known = torch.tensor([target is not None for target in targets])
    wanted = torch.tensor([float(bool(target)) for target in targets])
    return F.binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum")


def tag_loss(outputs: Tensor, examples: Sequence[Example]) -> Tensor:
    _, tokenise = pretrained()
    wanted, weights = torch.zeros(2, *outputs.shape[:2], 3)
    for row, example in enumerate(examples):
        starts, ends = torch.tensor(tokenise(example.text)[1]).T
        later = None if example.cut is None else [(example.cut, len(example.text) + 1)]
        for column, (spans, weight) in enumerate(((example.owes, 0.4), (example.names, 0.1), (later, 0.15))):
            if spans is not None:
                weights[row, 1 : len(starts) - 1, column] = weight
                for start, end, *_ in spans:
                    wanted[row, : len(starts), column] += (ends > start) & (starts < end)
    logits = outputs[..., [heads.OWES, heads.NAME, heads.LATER]]
    return F.binary_cross_entropy_with_logits(logits, wanted.clamp(max=1), weights, reduction="sum")


def binding_scores(outputs: Tensor, mask: Tensor, columns: Sequence[int], scales: Tensor) -> Tensor:
    """Each text against those in `columns`, and last against no item at all."""
    salience = outputs[..., heads.SALIENCE].masked_fill(~mask, NEVER).softmax(1)
    words = outputs[..., heads.WORDS].detach()
    topics = F.normalize((salience[..., None] * outputs[..., heads.TOPIC]).sum(1), dim=1)
    subjects = F.normalize((salience[..., None] * words).sum(1), dim=1)
    tokens = F.normalize(words, dim=2)
    pairs = (tokens[mask] @ tokens[columns].flatten(0, 1).T).unflatten(1, (len(columns), -1))
    best = pairs.masked_fill(~mask[columns], -1).max(2).values * salience[mask][:, None]
    aligned = best.new_zeros(len(mask), len(columns)).index_add(0, mask.nonzero()[:, 0], best)
    scores = scales[0] * topics @ topics[columns].T + scales[1] * aligned
    scores = scores + scales[2] * subjects @ subjects[columns].T
    return 10 * torch.cat([scores, scales[3].expand(len(mask), 1)], dim=1)


def binding_loss(outputs: Tensor, mask: Tensor, examples: Sequence[Example], scales: Tensor) -> Tensor:
    """News should match the words that opened its item; anything else should match no earlier item."""
    openings = [i for i, e in enumerate(examples) if e.item and e.acts & set(ACTS["open"])]
    if not openings:
        return outputs.new_zeros(())
    shown, right, weights = [], [], []
    for row, example in enumerate(examples):
        same = [examples[i].item == example.item and i != row for i in openings]
        if any(same) and example.acts & _NEWS:
            shown.append([True] * (len(openings) + 1))
            right.append([*same, False])
            # Context binds an acceptance; its words seldom do.
            weights.append(0.2 if "accept" in example.acts else 1.0)
        else:
            shown.append([*(i < row for i in openings), True])
            right.append([*same, True])
            opens = any(LABEL_OF[act] == "open" for act in example.acts)
            weights.append(0.0 if example.twofold else 0.5 if opens else 0.25)
    scores = binding_scores(outputs, mask, openings, scales).masked_fill(~torch.tensor(shown), NEVER)
    return -(torch.tensor(weights) * among(scores.log_softmax(1), torch.tensor(right))).sum()
