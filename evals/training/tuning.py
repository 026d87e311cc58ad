"""Tunes the encoder's branch, one conversation a step."""

import logging
import random
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from evals.training import losses
from evals.training.augment import Material
from evals.training.branch import Branch
from evals.training.examples import Example
from zhongshu.perception.local import heads

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    layers: range = range(4, 9)
    rank: int = 16
    dropout: float = 0.1
    rate: float = 3e-3
    binding: float = 0.7
    fold_epochs: int = 3
    final_epochs: int = 2


def new_branch(recipe: Recipe) -> Branch:
    # Always the same start, so that branches tuned on different folds can be averaged.
    torch.manual_seed(0)
    return Branch(recipe.layers, recipe.rank, recipe.dropout)


def tune(
    branch: Branch, material: Material, states: Mapping[str, Tensor], epochs: int, recipe: Recipe
) -> None:
    conversations, singles = list(material.conversations), list(material.singles)
    steps = epochs * len(conversations)
    optimiser = torch.optim.AdamW(branch.parameters(), recipe.rate, (0.9, 0.98), weight_decay=0.0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.06 * steps), (steps - step) / (0.7 * steps), 1)
    )
    shuffler = random.Random(0)
    branch.train()
    for epoch in range(epochs):
        shuffler.shuffle(conversations)
        shuffler.shuffle(singles)
        total = 0.0
        for index, conversation in enumerate(conversations):
            batch = conversation + singles[index :: len(conversations)]
            batch = [shuffler.choice([example, *example.variants]) for example in batch]
            loss = _loss(branch, batch, len(conversation), states, recipe) / 40
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(branch.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        log.info("encoder epoch %d of %d: loss %.3f", epoch + 1, epochs, total / len(conversations))
    branch.eval()


def _loss(
    branch: Branch, batch: list[Example], turns: int, states: Mapping[str, Tensor], recipe: Recipe
) -> Tensor:
    outputs, mask = branch([states[example.text] for example in batch])
    sentence = losses.pooled(outputs, mask)
    return (
        losses.act_loss(sentence[:, heads.ACT_LOGITS], *losses.act_masks(batch))
        + 0.6 * losses.flag_loss(sentence[:, heads.ASKS], [example.asks for example in batch])
        + 0.2 * losses.flag_loss(sentence[:, heads.SOCIAL], [example.social for example in batch])
        + 0.7 * losses.flag_loss(sentence[:, heads.TWOFOLD], [example.twofold for example in batch])
        + losses.tag_loss(outputs, batch)
        + recipe.binding * losses.binding_loss(outputs[:turns], mask[:turns], batch[:turns], branch.binding)
    )
