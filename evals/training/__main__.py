"""Retrains the local reader from the corpus, and replaces the shipped weights."""

import argparse
import logging
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from evals.training import mixing
from evals.training.corpus import CORPUS, load
from evals.training.networks import Shape
from evals.training.scoring import score
from evals.training.stages import Training
from evals.training.tuning import Recipe
from zhongshu.perception.encoder import MiniLM
from zhongshu.perception.encoder.build import ADAPTER
from zhongshu.perception.local import LocalReader
from zhongshu.perception.local.weights import WEIGHTS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.training", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="holds train/ and held-out/")
    parser.add_argument("--work", type=Path, help="keep the stages' results here, and resume from them")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")

    with tempfile.TemporaryDirectory() as scratch:
        training = Training(load(args.corpus / "train"), args.work or Path(scratch), Recipe())
        weights = training.weights(Shape())
        shutil.copyfile(training.adapter(), ADAPTER)
    save_file({name: np.ascontiguousarray(value, np.float16) for name, value in weights.items()}, WEIGHTS)

    reader, held_out = LocalReader(MiniLM()), load(args.corpus / "held-out")
    for name, conversations in {
        "validation": training.validation.conversations,
        "validation, small talk": mixing.lounges(training.validation, random.Random(0)),
        "held out": held_out.conversations,
        "held out, crowded": mixing.crowded(held_out, random.Random(0)),
    }.items():
        if conversations:
            print(f"{name}: {score(conversations, reader)}")


if __name__ == "__main__":
    main()
