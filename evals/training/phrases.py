"""Fits the small sorters of phrases, each to its file of examples: `python -m evals.training.phrases`."""

import numpy as np
from safetensors.numpy import save_file

from zhongshu.perception.encoder import MiniLM
from zhongshu.perception.examples import WEIGHTS, Examples, features

RIDGE = 0.2


def sorters() -> list[Examples]:
    return [Examples(path) for path in sorted(WEIGHTS.parent.glob("*/*.txt"))]


def fitted(examples: Examples, encoder: MiniLM) -> np.ndarray:
    labelled = examples.labelled()
    seen = features(list(labelled), encoder)
    wanted = np.array([[kind == one for one in examples.kinds] for kind in labelled.values()], np.float32)
    return seen.T @ np.linalg.solve(seen @ seen.T + RIDGE * np.eye(len(seen), dtype=np.float32), wanted)


def main() -> None:
    encoder = MiniLM()
    save_file({one.key: np.ascontiguousarray(fitted(one, encoder), np.float16) for one in sorters()}, WEIGHTS)


if __name__ == "__main__":
    main()
