"""The stages of training. Each leaves its result in a work folder, and is skipped if that is there."""

import logging
import pickle
import random
from collections.abc import Callable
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
from evals.training.wording import count_rarity, fit_probe, fit_wording
from zhongshu.perception.encoder import Encoding
from zhongshu.perception.encoder.build import built
from zhongshu.perception.encoder.network import Network
from zhongshu.perception.local import LocalReader
from zhongshu.perception.local.choice import LABELS, log_odds
from zhongshu.perception.local.pieces import EVIDENCE_OF_TWO
from zhongshu.perception.local.weights import Floats, Weights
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
        self.known = known

    def encode(self, text: str) -> Encoding:
        if text not in self.known:
            self.known[text] = self._network().encode(text)
        return self.known[text]


class Training:
    def __init__(self, corpus: Corpus, work: Path, recipe: Recipe) -> None:
        self.folds, self.validation = split(corpus)
        self.everything = sum(self.folds, Corpus([], []))
        self.work, self.recipe = work, recipe
        self._encoders: dict[int, Remembering] = {}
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
        wording = self.kept(f"wording-{fold}", lambda: fit_wording(self.folds[fold]))
        probe = fit_probe(self.folds[fold], self.vector)
        weights = {**wording, **probe, **count_rarity(self.everything), **UNCALIBRATED}
        return self.folds[1 - fold], self._fold_encoder(fold), weights

    def _fold_encoder(self, fold: int) -> Remembering:
        if fold not in self._encoders:
            self.fold_branch(fold)
            adapter = self.work / f"adapter-{fold}.safetensors"
            self._encoders[fold] = self.encoder(str(fold), adapter, self.folds[1 - fold])
        return self._encoders[fold]

    def vector(self, text: str) -> Floats:
        """The pretrained sentence vector, from whichever fold's encoder has already met the text."""
        encoders = [self._fold_encoder(fold) for fold in range(len(self.folds))]
        return next((each for each in encoders if text in each.known), encoders[0]).encode(text).vector

    def cases(self, fold: int, shape: networks.Shape) -> Cases:
        """From the labelled histories first, and then from those that a draft of the reader produces."""

        def make() -> Cases:
            corpus, encoder, weights = self.stranger(fold)
            cases, chance = Cases(), random.Random(fold)
            tidy = corpus.conversations + mixing.alone(corpus)
            reader = LocalReader(encoder, weights)
            for conversation in tidy + mixing.lounges(corpus, chance):
                cases.record(conversation, reader, chance, own=0)
            draft = _fitted(cases, replace(shape, members=1))
            reader = LocalReader(encoder, {**weights, **draft, **_NEVER_TWO})
            for conversation in tidy + mixing.lounges(corpus, chance, odd=True):
                cases.record(conversation, reader, chance, own=1)
            for team in mixing.crowded(corpus, chance):
                cases.record(team, reader, chance, own=0.2)
            return cases

        return self.kept(f"cases-{fold}", make)

    def context(self, shape: networks.Shape) -> Weights:
        cases = sum((self.cases(fold, shape) for fold in range(len(self.folds))), Cases())
        return {**_fitted(cases, shape), **networks.fit_twofold(cases.halves)}

    def weights(self, shape: networks.Shape) -> Weights:
        wording = self.kept("wording", lambda: fit_wording(self.everything))
        probe = self.kept("probe", lambda: fit_probe(self.everything, self.vector))
        context = self.kept("context", lambda: self.context(shape))
        weights = {**wording, **probe, **count_rarity(self.everything), **context}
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
