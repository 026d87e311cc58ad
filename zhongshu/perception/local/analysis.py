"""Cuts a message into sentences, and groups them into the things that it may do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from zhongshu.language import markup
from zhongshu.language.clauses import clause_starts, sentence_starts
from zhongshu.language.names import ASSISTANT
from zhongshu.perception.encoder import Encoding
from zhongshu.perception.local import heads, ngrams
from zhongshu.perception.local.gist import Gist, Sentence, Span, gist_of
from zhongshu.perception.local.weights import Floats, Weights, sigmoid, softmax

MAX_PIECES = 100

_CUTS = 0.4
_LEADS = 0.15
_ONE_THING = 0.9
"""Two sentences whose weights add up to less than this share one act between them."""
_SHORTEST = 3

Spans = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Analysis:
    text: str
    prose: str
    """The text with its quotes, code and links blanked out."""
    whole: Gist
    pieces: tuple[Gist, ...]
    vector: Floats
    spans: Spans
    tags: Floats
    """Tokens × `heads.TAGS`, as probabilities."""
    asks: float
    leisure: float
    """Whether its subject is not work, by the pretrained vector, which holds up on unfamiliar styles."""
    addressed: bool

    def within(self, span: Span) -> NDArray[np.bool_]:
        return (self.spans[:, 1] > span[0]) & (self.spans[:, 0] < span[1])

    def peak(self, tag: int, span: Span) -> float:
        return float(self.tags[self.within(span), tag].max(initial=0))


Analyser = Callable[[str], Analysis]


def analyse(text: str, encoding: Encoding, weights: Weights) -> Analysis:
    tuned, spans = encoding.tuned.astype(np.float32), encoding.spans
    if not len(spans):
        columns = heads.SENTENCE.start + heads.SENTENCE_COLUMNS
        tuned, spans = np.zeros((1, columns), np.float32), np.array([[0, len(text)]], np.int32)
    asides, prose = tuple(markup.asides(text)), markup.prose(text)
    tags = sigmoid(tuned[:, heads.TAGS])
    firsts = _with_cuts(first_tokens(sentence_starts(text), spans), text, spans, tags[:, heads.CUT])
    ranges = list(pairwise([*firsts, len(spans)]))
    edges = [0, *(int(spans[first, 0]) for first in firsts[1:]), len(text)]
    sentences = [
        _sentence(prose, span, tuned[first:last], float(tags[first : first + 2, heads.CUT].max()), weights)
        for span, (first, last) in zip(pairwise(edges), ranges, strict=True)
    ]

    def gist(first: int, last: int) -> Gist:
        return gist_of(
            text, sentences[first:last], tuned[ranges[first][0] : ranges[last - 1][1]], asides, weights
        )

    whole, groups = gist(0, len(sentences)), _groups(text, sentences)
    leisure, asking = encoding.vector @ weights["probe.weight"] + weights["probe.bias"]
    return Analysis(
        text=text,
        prose=prose,
        whole=whole,
        pieces=tuple(gist(*group) for group in groups) if len(groups) > 1 else (whole,),
        vector=encoding.vector,
        spans=spans,
        tags=tags,
        asks=float(sigmoid(0.35 * max(each.flags[heads.ASKS] for each in sentences) + 0.8 * asking - 0.2)),
        leisure=float(sigmoid(leisure)),
        addressed=bool(ASSISTANT.search(prose)),
    )


def first_tokens(starts: Iterable[int], spans: Spans) -> list[int]:
    """The token at each of these places. A place inside an aside counts for nothing."""
    places = np.array(list(starts))
    found = np.searchsorted(spans[:, 1], places, side="right").clip(max=len(spans) - 1)
    # A token's span takes in the space before it.
    return sorted({0, *found[spans[found, 0] >= places - 1].tolist()})


def _with_cuts(firsts: list[int], text: str, spans: Spans, cuts: Floats) -> list[int]:
    """Adds the clauses at which the tags say that another thing starts."""
    if cuts.max() < _CUTS / 2:
        return firsts
    clauses = first_tokens(clause_starts(text), spans)
    nearby = {token: float(cuts[max(token - 1, 0) : token + 2].sum()) for token in clauses}
    if "\n" not in text:  # whoever breaks lines does not run two things into one clause
        sure = np.flatnonzero(cuts > 0.6).tolist()
        nearby |= {token: float(cuts[token]) for token in sure if token not in nearby}
    taken = {*firsts, len(spans)}
    for token in sorted(nearby, key=lambda token: -nearby[token]):
        if nearby[token] > _CUTS and taken.isdisjoint(range(token - _SHORTEST + 1, token + _SHORTEST)):
            taken.add(token)
    return sorted(taken)[:-1]


def _sentence(prose: str, span: Span, tuned: Floats, cut: float, weights: Weights) -> Sentence:
    encoded = softmax(tuned[:, heads.POOLING]) @ tuned[:, heads.SENTENCE]
    grams = ngrams.wording(prose[span[0] : span[1]])
    worded = weights["wording.weight"][grams].sum(axis=0) / len(grams) ** 0.5 + weights["wording.bias"]
    flags = 0.7 * encoded[: heads.ACT_LOGITS.start] + 0.3 * worded[: heads.ACT_LOGITS.start]
    return Sentence(span, softmax(encoded[heads.ACT_LOGITS]), softmax(worded[heads.ACT_LOGITS]), flags, cut)


def _groups(text: str, sentences: list[Sentence]) -> list[tuple[int, int]]:
    """Runs of sentences, each around one that may do something."""
    leads: list[int] = []
    for index, sentence in enumerate(sentences):
        if sentence.weight < _LEADS:
            continue
        last = sentences[leads[-1]] if leads else None
        apart = last is None or sentence.cut > _CUTS or "\n" in text[last.span[0] : sentence.span[0] + 1]
        if last and not apart and last.weight + sentence.weight < _ONE_THING:
            leads[-1] = index if sentence.weight > last.weight else leads[-1]
        else:
            leads.append(index)

    def start(after: int, lead: int) -> int:
        """What lies between two leads goes to the earlier, unless a line or a cut says otherwise."""
        between = range(lead, after, -1)
        new_line = (n for n in between if "\n" in text[sentences[n].span[0] - 3 : sentences[n].span[0] + 1])
        return next(new_line, None) or next((n for n in between if sentences[n].cut > _CUTS), lead)

    starts = [0, *(start(*pair) for pair in pairwise(leads[:MAX_PIECES]))]
    return list(pairwise([*starts, len(sentences)]))
