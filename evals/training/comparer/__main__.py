"""Retrains the comparer from the corpus, and replaces the shipped network."""

import argparse
import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from zlib import crc32

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from evals.labelled import corpus, pairs
from evals.labelled.pairs import Pair
from evals.training.comparer.network import Member
from evals.training.ensembles import Ensemble, export, halve
from evals.training.tuning import optimise
from zhongshu.language.text import language_of_turn
from zhongshu.perception.encoder import MiniLM
from zhongshu.perception.ledger import objections
from zhongshu.perception.statements.comparer import NETWORK, RELATIONS, Statement, marks, statement
from zhongshu.perception.statements.values import lift
from zhongshu.policy.ledger import dissent

BATCH, RATE = 48, 2e-3
_INPUTS = ("held", "said", "held_marks", "said_marks")
_BOTH_WAYS = ("same", "replaces", "unrelated")
_LONGEST_TALK, _NEAR_TALK = 100, 8
_LEAD_INS = {
    "en": ("We decided to ", "We decided to ", "I've decided: ", "Agreed that ", "From now on ", "OK so "),
    "zh": ("我们决定", "我决定", "定了，", "以后", "商量下来，"),
}
Talk = Mapping[str, Sequence[str]]


def talk_near(groups: Sequence[list[Pair]], encoder: MiniLM) -> Talk:
    """Most of what is compared with a rule is ordinary talk, and the nearest is the likeliest to mislead."""
    said = corpus.ordinary(corpus.load(None), _LONGEST_TALK)
    held = list(dict.fromkeys(group[0].held for group in groups))
    cosines = np.asarray(encoder.embed(held)) @ np.asarray(encoder.embed(said)).T
    # The very nearest may well break or repeat it.
    nearest = np.argsort(-cosines)[:, 2 : 2 + _NEAR_TALK]
    return {text: [said[place] for place in places] for text, places in zip(held, nearest, strict=True)}


def revalued(groups: Sequence[list[Pair]], chance: random.Random) -> list[list[Pair]]:
    """A rule with only its day, time or number changed replaces it. Writers seldom put it so plainly."""
    values = {group[0].held: lift(group[0].held)[1] for group in groups}
    others = defaultdict(list)
    for value in chain.from_iterable(values.values()):
        others[value.kind, value.detail, value.words.isascii()].append(value)

    def changed(held: str) -> Iterator[Pair]:
        for old in (value for value in values[held] if value.words and held.count(value.words) == 1):
            new = chance.choice(others[old.kind, old.detail, old.words.isascii()])
            if old.kind != "period" and not new.agrees(old):
                yield Pair(held, held.replace(old.words, new.words), "replaces")

    replaced = {pair.held for group in groups for pair in group if pair.relation == "replaces"}
    return [[*group, *islice(changed(group[0].held), group[0].held in replaced)] for group in groups]


def safeguards(chance: random.Random) -> Iterator[list[Pair]]:
    """The examples that say which safeguard a deed gives up also show what breaks it."""
    deeds = objections.SAFEGUARDS.labelled()
    harmless = [deed for deed, name in deeds.items() if name == "none"]
    for deed, name in deeds.items():
        for language in (language_of_turn(deed, "en"),) * 2 if name != "none" else ():
            held = dissent.say(language, f"safeguard_{name}")
            yield [Pair(held, deed, "breaks"), Pair(held, chance.choice(harmless), "unrelated")]


def announced(said: str) -> str:
    """With a lead-in, which must change no relation. Each text has one, so that it is encoded once."""
    lead_ins = _LEAD_INS[language_of_turn(said, "en")]
    lead_in = lead_ins[crc32(said.encode()) % len(lead_ins)]
    if lead_in == "We decided to " and not said.lower().startswith("we "):
        lead_in = "We decided "
    return lead_in + (said[3:] if lead_in.endswith("to ") else said)


def drawn(groups: Sequence[list[Pair]], talk: Talk, chance: random.Random) -> Iterator[Pair]:
    """A rewording stands for its statement, and statements of different groups are unrelated."""
    for group in groups:
        wordings = [group[0].held] * 2 + [pair.said for pair in group if pair.relation == "same"]
        for _, written, relation in group:
            said = written
            held = chance.choice([each for each in wordings if each != said] or wordings)
            swap = relation in _BOTH_WAYS and chance.random() < 0.25
            if relation != "answers" and len(said) > 6 and chance.random() < 0.15:
                said = announced(said)
            yield Pair(*((said, held) if swap else (held, said)), relation)
        yield Pair(chance.choice(wordings), chance.choice(talk[group[0].held]), "unrelated")
        if chance.random() < 0.5:
            yield Pair(chance.choice(wordings), chance.choice(chance.choice(groups)).said, "unrelated")


class Inputs:
    def __init__(self, read: Mapping[str, Statement]) -> None:
        self._read = read
        self._marks = cache(lambda one, other: torch.from_numpy(marks(read[one], read[other])))

    def size(self, pair: Pair) -> int:
        return max(len(self._read[pair.held].words), len(self._read[pair.said].words))

    def of(self, batch: Sequence[Pair]) -> tuple[Tensor, ...]:
        columns = (
            [torch.from_numpy(self._read[pair.held].states) for pair in batch],
            [torch.from_numpy(self._read[pair.said].states) for pair in batch],
            [self._marks(pair.held, pair.said) for pair in batch],
            [self._marks(pair.said, pair.held) for pair in batch],
        )
        return tuple(pad_sequence(column, batch_first=True).float() for column in columns)


def trained(groups: Sequence[list[Pair]], talk: Talk, inputs: Inputs, epochs: int, seed: int) -> Member:
    torch.manual_seed(seed)
    member, chance, batches = Member(), random.Random(seed), []
    for _ in range(epochs):
        epoch = sorted(drawn(groups, talk, chance), key=lambda pair: inputs.size(pair) + 6 * chance.random())
        cut = [epoch[n : n + BATCH] for n in range(0, len(epoch), BATCH)]
        batches += chance.sample(cut, len(cut))

    def loss(batch: list[Pair]) -> Tensor:
        wanted = torch.tensor([RELATIONS.index(pair.relation) for pair in batch])
        return F.cross_entropy(member(*inputs.of(batch)), wanted, label_smoothing=0.03)

    optimise(member, batches, loss, RATE)
    return member


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.training.comparer", description=__doc__)
    parser.add_argument("--epochs", type=int, default=16)
    parser.add_argument("--members", type=int, default=3)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    chance, encoder = random.Random(0), MiniLM()
    groups = [*revalued(pairs.groups(), chance), *safeguards(chance)]
    talk = talk_near(groups, encoder)
    texts = {text for group in groups for pair in group for text in pair[:2]}.union(*talk.values())
    texts |= {announced(pair.said) for group in groups for pair in group}
    inputs = Inputs({text: statement(encoder, text) for text in texts})
    members = [trained(groups, talk, inputs, args.epochs, seed) for seed in range(args.members)]
    export(Ensemble(members), dict(zip(_INPUTS, inputs.of(groups[0][:1]), strict=True)), NETWORK)
    halve(NETWORK)


if __name__ == "__main__":
    main()
