"""Fits the linear models of a text, and counts how rare each term is."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import torch

from evals.training import losses
from evals.training.corpus import Corpus
from evals.training.examples import from_conversation, from_single
from zhongshu.perception.local import heads, ngrams
from zhongshu.perception.local.weights import Floats, Weights

_PENALTY = 0.012
_PROBE_PENALTY = 0.25
_ITERATIONS = 60


def fit_wording(corpus: Corpus) -> Weights:
    examples = [example for each in corpus.conversations for example in from_conversation(each)]
    examples += [example for row in corpus.singles for example in from_single(row)]
    grams = [ngrams.wording(example.text) for example in examples]
    rows = np.repeat(np.arange(len(grams)), [len(each) for each in grams])
    values = np.concatenate([np.full(len(each), len(each) ** -0.5, np.float32) for each in grams])
    places = torch.tensor(np.stack([rows, np.concatenate(grams)]))
    counts = torch.sparse_coo_tensor(places, values, (len(grams), ngrams.BUCKETS), check_invariants=True)
    forward, backward = counts.to_sparse_csr(), counts.t().to_sparse_csr()
    masks = losses.act_masks(examples)
    flags = {
        heads.ASKS: [example.asks for example in examples],
        heads.SOCIAL: [example.social for example in examples],
        heads.TWOFOLD: [example.twofold for example in examples],
    }
    weight = torch.zeros(ngrams.BUCKETS, heads.SENTENCE.stop)
    bias = torch.zeros(heads.SENTENCE.stop, requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [weight, bias], max_iter=_ITERATIONS, history_size=8, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        sums = (forward @ weight).requires_grad_()
        logits = sums + bias
        total = losses.act_loss(logits[:, heads.ACT_LOGITS], *masks)
        total = total + sum(losses.flag_loss(logits[:, column], wanted) for column, wanted in flags.items())
        total.backward()
        # By hand, because autograd would transpose the sparse matrix at every step.
        weight.grad = backward @ sums.grad + 2 * _PENALTY * weight
        return total.detach() + _PENALTY * weight.square().sum()

    optimiser.step(loss)
    return {"wording.weight": weight.numpy(), "wording.bias": bias.detach().numpy()}


def fit_probe(corpus: Corpus, vector_of: Callable[[str], Floats]) -> Weights:
    """From the pretrained sentence vector: is it about leisure rather than work, and does it ask?"""
    # A conversation's chat may be about either.
    work = [row for each in corpus.conversations for row in each if row["expect"] != "chat"]
    rows = work + corpus.singles
    vectors = torch.from_numpy(np.stack([vector_of(row["text"]) for row in rows]))
    leisure = [{"social": True, "email": None}.get(row.get("kind"), False) for row in rows]
    asks = [row["asks"] if row.get("kind") == "email" else None for row in rows]
    weight, bias = torch.zeros(vectors.shape[1], 2, requires_grad=True), torch.zeros(2, requires_grad=True)
    optimiser = torch.optim.LBFGS([weight, bias], max_iter=_ITERATIONS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = vectors @ weight + bias
        total = losses.flag_loss(logits[:, 0], leisure) + losses.flag_loss(logits[:, 1], asks)
        total = total + _PROBE_PENALTY * weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {"probe.weight": weight.detach().numpy(), "probe.bias": bias.detach().numpy()}


def count_rarity(corpus: Corpus) -> Weights:
    """From 0 for a term in every conversation, to 1 for a term in one of fifty or fewer."""
    counts: Counter[int] = Counter()
    for conversation in corpus.conversations:
        counts.update({term for row in conversation for term in ngrams.terms(row["text"])})
    seen_in = np.zeros(ngrams.TERM_BUCKETS, np.float32)
    seen_in[list(counts)] = list(counts.values())
    # The floor hides whether a term was in the corpus at all, which would not carry over to new chat.
    total = len(corpus.conversations)
    share = np.maximum(seen_in, 0.02 * total) / total
    return {"rarity": (np.log(share) / np.log(np.float32(0.02))).astype(np.float32)}
