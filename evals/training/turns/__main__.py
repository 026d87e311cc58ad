"""Retrains the turn reader from the corpus, and replaces the shipped weights."""

import argparse
import logging
import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn import functional as F

from evals.labelled import corpus, turns
from evals.training.ensembles import Ensemble, export, quantise
from evals.training.tuning import optimise
from evals.training.turns.network import Example, Tagger, Wording, example, loss, rows_of
from evals.training.turns.variety import Variety
from zhongshu.perception.encoder import MiniLM
from zhongshu.perception.encoder.network import Passage
from zhongshu.perception.local.weights import Weights
from zhongshu.perception.turns.columns import INTENTS, SLOTS
from zhongshu.perception.turns.reader import NETWORK, WORDING, intent_scores

log = logging.getLogger(__name__)
RATE, GROUP, GROUPS = 4e-3, 24, 3
SET_ASIDE = 0.03
"""Of the turns, those that only say how far each model is to be trusted."""
Batch = list[list[Example]]


def _length(each: Example) -> int:
    return len(each.tags)


def _batches(examples: Sequence[Example], chance: random.Random) -> list[Batch]:
    """Each has a few groups, and a group's turns have one length, so nothing is padded."""
    runs = [
        list(run) for _, run in groupby(sorted(chance.sample(examples, len(examples)), key=_length), _length)
    ]
    groups = [run[n : n + GROUP] for run in runs for n in range(0, len(run), GROUP)]
    chance.shuffle(groups)
    return [groups[n : n + GROUPS] for n in range(0, len(groups), GROUPS)]


def fit_tagger(versions: Sequence[list[Example]], epochs: int, seed: int) -> Tagger:
    torch.manual_seed(seed)
    tagger, chance = Tagger(), random.Random(seed)
    batches = [
        batch for n in range(epochs) for batch in _batches(versions[(n + seed) % len(versions)], chance)
    ]

    def batch_loss(batch: Batch) -> torch.Tensor:
        rows = torch.cat([rows_of(tagger, group) for group in batch])
        return loss(rows, [each for group in batch for each in group])

    optimise(tagger, batches, batch_loss, RATE)
    return tagger


def fit_wording(variety: Variety, chance: random.Random) -> dict[str, np.ndarray]:
    model = Wording()
    optimisers = (
        torch.optim.SparseAdam(model.grams.parameters(), 0.02),
        torch.optim.Adam([model.intents], 0.003),
    )
    for _ in range(6):
        chance.shuffle(epoch := variety.epoch())
        for first in range(0, len(epoch), 128):
            model.zero_grad()
            model.loss(epoch[first : first + 128]).backward()
            for optimiser in optimisers:
                optimiser.step()
    return model.weights()


@torch.no_grad()
def shares_of(network: torch.nn.Module, wording: Weights, aside: Sequence[Example]) -> np.ndarray:
    single = [each for each in aside if len(each.turn) == 1]
    scores = [intent_scores(each.turn[0].text, rows_of(network, [each]).numpy(), wording) for each in single]
    both = torch.from_numpy(np.stack(scores)).float()
    wanted = torch.tensor([INTENTS.index(each.turn[0].intents[0]) for each in single])
    grid = torch.cartesian_prod(torch.arange(0.3, 1.3, 0.05), torch.arange(0, 1, 0.05))
    best = min(grid, key=lambda shares: F.cross_entropy(shares @ both, wanted))
    right = [((shares @ both).argmax(1) == wanted).float().mean() for shares in (*torch.eye(2), best)]
    log.info("set aside: network %.3f, n-grams %.3f, both %.3f; shares %s", *right, best)
    return best.numpy()


def slots_of(labelled: Sequence[turns.Turn]) -> np.ndarray:
    """For each intent and slot: 1 if the intent commonly has that slot, and near 0 if it never does."""
    stretches = [stretch for turn in labelled for stretch in turn]
    intents = np.array([[intent in each.intents for each in stretches] for intent in INTENTS], np.float32)
    slots = np.array(
        [[slot in {piece.slot for piece in each.pieces} for slot in SLOTS] for each in stretches]
    )
    return np.clip(8 * (intents @ slots) / intents.sum(1, keepdims=True), 0.002, 1)


def train(passage_of: Callable[[str], Passage], versions: int, epochs: int, members: int) -> None:
    def examples(some: Sequence[turns.Turn]) -> list[Example]:
        return [example(turn, passage_of(turns.text_of(turn))) for turn in some]

    torch.manual_seed(0)
    chance = random.Random(0)
    labelled = list(dict.fromkeys(turn for line in turns.lines(turns.files()) for turn in line))
    chance.shuffle(labelled)
    aside = examples(labelled[: int(SET_ASIDE * len(labelled))])
    variety = Variety(labelled[len(aside) :], corpus.load(None), chance)
    varied = [examples(labelled[len(aside) :]), *(examples(variety.epoch()) for _ in range(versions))]
    network = Ensemble([fit_tagger(varied, epochs, seed) for seed in range(members)])
    wording = fit_wording(variety, chance)
    wording |= {"shares": shares_of(network, wording, aside), "slots": slots_of(labelled)}
    export(network, {name: torch.from_numpy(x) for name, x in aside[0].units.inputs().items()}, NETWORK)
    quantise(NETWORK)
    save_file({name: value.astype(np.float16) for name, value in wording.items()}, WORDING)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.training.turns", description=__doc__)
    parser.add_argument("--versions", type=int, default=4, help="varied copies of the corpus to encode")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--members", type=int, default=3)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    encoder = MiniLM()
    train(cache(lambda text: next(encoder.passages(text))), **vars(parser.parse_args()))


if __name__ == "__main__":
    main()
