"""The stages of training. Each leaves its result in a work folder, and is skipped if that is there."""

import logging
import pickle
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors.torch import save_file

from evals.training import mixing, networks
from evals.training.augment import Material, material
from evals.training.branch import frozen_states, word_projection
from evals.training.corpus import Corpus, split
from evals.training.scenes import Cases
from evals.training.scoring import score
from evals.training.tuning import Recipe, new_branch, tune
from evals.training.wording import count_rarity, fit_wording
from zhongshu.perception.encoder import Encoding
from zhongshu.perception.encoder.build import built
from zhongshu.perception.encoder.network import Network
from zhongshu.perception.local import LocalReader
from zhongshu.perception.local.choice import LABELS, log_odds
from zhongshu.perception.local.pieces import EVIDENCE_OF_TWO
from zhongshu.perception.local.weights import Weights
from zhongshu.state.reading import LABEL_OF

log = logging.getLogger(__name__)
T = TypeVar("T")

UNCALIBRATED: Weights = {"calibration": np.array([1] + [0] * len(LABELS), np.float32)}
_NEVER_TWO: Weights = {
    "twofold.weight": np.zeros((EVIDENCE_OF_TWO, 1), np.float32),
    "twofold.bias": np.array([-9], np.float32),
}


class Remembering:
    """The run-time encoder for one adapter, with no bound on what it keeps."""

    def __init__(self, adapter: Path, known: dict[str, Encoding]) -> None:
        self._network = cache(lambda: Network(built(None, adapter, adapter.parent)))
        self._known = known

    def encode(self, text: str) -> Encoding:
        if text not in self._known:
            self._known[text] = self._network().encode(text)
        return self._known[text]


class Training:
    def __init__(self, corpus: Corpus, work: Path, recipe: Recipe) -> None:
        self.folds, self.validation = split(corpus)
        self.everything = sum(self.folds, Corpus([], []))
        self.work, self.recipe = work, recipe
        work.mkdir(parents=True, exist_ok=True)

    def kept(self, name: str, make: Callable[[], T]) -> T:
        path = self.work / f"{name}.pickle"
        if path.exists():
            return pickle.loads(path.read_bytes())
        log.info("making %s", name)
        result = make()
        path.with_suffix(".part").write_bytes(pickle.dumps(result))
        path.with_suffix(".part").rename(path)
        return result

    def projection(self) -> dict[str, torch.Tensor]:
        return self.kept("projection", lambda: word_projection(self.everything.texts()[::20]))

    def states(self, fold: int) -> dict[str, torch.Tensor]:
        def make() -> dict[str, np.ndarray]:
            states = frozen_states(
                material(self.folds[fold]).texts(), self.recipe.layers[0], self.projection()
            )
            return {text: state.numpy() for text, state in states.items()}

        return {text: torch.from_numpy(state) for text, state in self.kept(f"states-{fold}", make).items()}

    def fold_branch(self, fold: int) -> dict[str, torch.Tensor]:
        def make() -> dict[str, torch.Tensor]:
            branch = new_branch(self.recipe)
            tune(branch, material(self.folds[fold]), self.states(fold), self.recipe.fold_epochs, self.recipe)
            save_file(branch.adapter() | self.projection(), self.work / f"adapter-{fold}.safetensors")
            return branch.state_dict()

        return self.kept(f"branch-{fold}", make)

    def adapter(self) -> Path:
        """The shipped branch: the folds' branches averaged, and then tuned on all the folds."""
        path = self.work / "adapter.safetensors"
        if not path.exists():
            folds = range(len(self.folds))
            tuned = [self.fold_branch(fold) for fold in folds]
            branch = new_branch(self.recipe)
            branch.load_state_dict(
                {name: sum(each[name] for each in tuned) / len(tuned) for name in tuned[0]}
            )
            states = {text: state for fold in folds for text, state in self.states(fold).items()}
            gentler = replace(self.recipe, rate=self.recipe.rate * 0.7)
            tune(
                branch,
                sum(map(material, self.folds), Material([], [])),
                states,
                self.recipe.final_epochs,
                gentler,
            )
            save_file(branch.adapter() | self.projection(), path)
        return path

    def encoder(self, name: str, adapter: Path, corpus: Corpus) -> Remembering:
        def make() -> dict[str, Encoding]:
            encoder = Remembering(adapter, {})
            return {text: encoder.encode(text) for text in corpus.texts()}

        return Remembering(adapter, self.kept(f"encodings-{name}", make))

    def stranger(self, fold: int) -> tuple[Corpus, Remembering, dict]:
        """The text models of one fold, with the other fold, which they have never seen.

        The context network learns from these, so it trusts the text models only as far as new chat allows.
        """
        self.fold_branch(fold)
        unseen = self.folds[1 - fold]
        encoder = self.encoder(str(fold), self.work / f"adapter-{fold}.safetensors", unseen)
        wording = self.kept(f"wording-{fold}", lambda: fit_wording(self.folds[fold]))
        return unseen, encoder, {**wording, **count_rarity(self.everything), **UNCALIBRATED}

    def context(self, shape: networks.Shape) -> Weights:
        """Learns from the labelled histories first, and then also from the histories that it produces."""
        strangers = [self.stranger(fold) for fold in range(len(self.folds))]
        first = self.kept("cases-labelled", lambda: _labelled_cases(strangers))
        draft = self.kept("draft", lambda: _fitted(first, replace(shape, members=1)) | _NEVER_TWO)
        second = self.kept("cases-own", lambda: _own_cases(strangers, draft))
        return _fitted(first + second, shape) | networks.fit_twofold(second.halves)

    def weights(self, shape: networks.Shape) -> Weights:
        wording = self.kept("wording", lambda: fit_wording(self.everything))
        weights = {**wording, **count_rarity(self.everything), **self.context(shape)}
        encoder = self.encoder("validation", self.adapter(), self.validation)
        judged = score(
            self.validation.conversations, LocalReader(encoder, {**weights, **UNCALIBRATED})
        ).judged
        parts = [each.reading.parts[0] for each in judged]
        return weights | networks.fit_calibration(
            [log_odds(part.confidence) for part in parts],
            [LABELS.index(LABEL_OF[part.act]) for part in parts],
            [each.right for each in judged],
        )


def _fitted(cases: Cases, shape: networks.Shape) -> Weights:
    return {**networks.fit_context(cases.readings, shape), **networks.fit_who(cases.people)}


def _labelled_cases(strangers: Sequence[tuple[Corpus, Remembering, dict]]) -> Cases:
    cases, chance = Cases(), random.Random(0)
    for corpus, encoder, weights in strangers:
        reader = LocalReader(encoder, weights)
        for conversation in corpus.conversations + mixing.lounges(corpus, chance) + mixing.alone(corpus):
            cases.record(conversation, reader, chance, own=0)
    return cases


def _own_cases(strangers: Sequence[tuple[Corpus, Remembering, dict]], draft: Weights) -> Cases:
    cases, chance = Cases(), random.Random(1)
    for corpus, encoder, weights in strangers:
        reader = LocalReader(encoder, {**weights, **draft})
        for conversation in corpus.conversations + mixing.lounges(corpus, chance) + mixing.alone(corpus):
            cases.record(conversation, reader, chance, own=1)
        for team in mixing.crowded(corpus, chance):
            cases.record(team, reader, chance, own=0.3)
    return cases
