import numpy as np
import pytest

from evals.training import phrases
from zhongshu.perception.encoder import MiniLM
from zhongshu.perception.examples import WEIGHTS
from zhongshu.perception.local.weights import load


@pytest.mark.parametrize("examples", phrases.sorters(), ids=lambda one: one.key)
def test_the_shipped_weights_are_those_of_the_present_examples(examples):
    assert np.allclose(load(WEIGHTS)[examples.key], phrases.fitted(examples, MiniLM()), atol=0.05)
