"""Reads one message in its scene."""

from collections.abc import Collection
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from zhongshu.language.clauses import sentence_starts
from zhongshu.language.markup import prose
from zhongshu.language.names import ASSISTANT
from zhongshu.perception.encoder import Encoding
from zhongshu.perception.local import checks, heads, lessons, terms
from zhongshu.perception.local.analysis import Analysis, analyse
from zhongshu.perception.local.choice import Choice, choose, faint_endings
from zhongshu.perception.local.context import Odds, weigh
from zhongshu.perception.local.exchange import Exchange
from zhongshu.perception.local.features import describe
from zhongshu.perception.local.gist import Gist
from zhongshu.perception.local.language import language_of
from zhongshu.perception.local.weights import Weights, shipped
from zhongshu.perception.local.who import (
    NAMING_ACTS,
    Owing,
    addressee,
    calls_on_everyone,
    is_own_list,
    who_owes,
    whom_named,
)
from zhongshu.state.reading import LABEL_OF, Act, Candidate, Part, Reading, Scene

_ASKS = 0.5
_SHORT = 280
"""Characters. A longer piece is quoted by its lead sentence and the one before."""
_SMALL = -1.0


class Encoder(Protocol):
    def encode(self, text: str) -> Encoding: ...


class LocalReader:
    def __init__(self, encoder: Encoder, weights: Weights | None = None) -> None:
        self._encoder = encoder
        self._weights = weights
        # An analysis lives as long as its encoding, so the encoder's bound and its `clear` cover both.
        self._analyses: WeakKeyDictionary[Encoding, Analysis] = WeakKeyDictionary()

    @property
    def weights(self) -> Weights:
        return self._weights or shipped()

    def analyse(self, text: str) -> Analysis:
        encoding = self._encoder.encode(text)
        found = self._analyses.get(encoding)
        if found is None:
            found = self._analyses[encoding] = analyse(text, encoding, self.weights)
        return found

    def exchange(self, scene: Scene) -> Exchange:
        return Exchange(scene, self.analyse(as_heard(scene.message.text, direct=scene.direct)), self.analyse)

    def read(self, scene: Scene) -> Reading:
        if not scene.message.text.strip():
            return Reading(parts=(Part(act="chat", text=scene.message.text, confidence=1),))
        exchange = self.exchange(scene)
        said = exchange.message
        odds = [weigh(describe(exchange, p, self.weights), said.addressed, self.weights) for p in said.pieces]
        return self.decide(exchange, odds)

    def decide(self, exchange: Exchange, odds: list[Odds]) -> Reading:
        """From the odds of each piece of the message."""
        scene, said = exchange.scene, exchange.message
        plain = self.analyse(scene.message.text) if scene.lessons else said
        if lesson := lessons.taught(exchange, plain.whole, odds[0], self.weights):
            return Reading(parts=tuple(self._parts(exchange, said.whole, lesson, [])), taught=True)
        chosen = _weighty(
            {
                piece: self._choose(exchange, piece, each)
                for piece, each in zip(said.pieces, odds, strict=True)
            }
        )
        parts = [
            part for piece, choice in chosen.items() for part in self._parts(exchange, piece, choice, chosen)
        ]
        touched = {choice.candidate for choice in chosen.values()}
        for piece, each in zip(said.pieces, odds, strict=True):
            for ending in () if checks.just_delivered(exchange, piece) else faint_endings(each):
                item = scene.items[ending.candidate or 0]
                if ending.candidate in touched or scene.message.sender not in (item.who, item.asker):
                    continue
                touched.add(ending.candidate)
                faint = ending._replace(probability=min(ending.probability, checks.FAINT))
                parts += self._parts(exchange, piece, faint, said.pieces)
        return Reading(parts=tuple(parts), asks=said.asks > _ASKS)

    def _choose(self, exchange: Exchange, piece: Gist, odds: Odds) -> Choice:
        if len(exchange.message.pieces) > 1 and (
            lesson := lessons.taught(exchange, piece, odds, self.weights)
        ):
            return lesson
        return checks.checked(exchange, piece, choose(odds))

    def _parts(self, exchange: Exchange, piece: Gist, choice: Choice, beside: Collection[Gist]) -> list[Part]:
        """One, or one for each of several people who are asked at once."""
        act = choice.act
        if act == "ask":
            act = "everyone" if calls_on_everyone(exchange) else "promise" if is_own_list(exchange) else act
        label = LABEL_OF[act]
        item = None if choice.candidate is None else exchange.scene.items[choice.candidate]
        others = [other.lead.span for other in beside if other is not piece]
        owing = self._owing(exchange, piece, act, item)
        if act in ("ask", "promise") and (begun := _begun(exchange, piece, owing)):
            act, label, item = "chase" if act == "ask" else "accept", "advance", begun
        fields: dict[str, Any] = {
            "act": act,
            "text": _quoted(
                exchange, piece, alone=not others, whole=label not in ("open", "advance", "close")
            ),
            "confidence": choice.probability * (owing.probability**0.5 if act == "ask" else 1),
            "item": item and item.id,
            "called": owing.called,
        }
        if label in ("open", "advance") and act != "remind":
            fields["date_words"] = terms.date_words(exchange, piece, act, others)
        if label == "open":
            fields["title"], source = terms.title_of(exchange, piece)
            if act in ("ask", "promise") and (refused := checks.takes_up(exchange, piece)):
                fields["title"], date = terms.terms_of(exchange, source := refused)
                fields["date_words"] = fields["date_words"] or date
            fields["earlier"] = exchange.same_thought(source)
            fields["small"] = bool(piece.lead.flags[heads.MATTERS] < _SMALL) and not exchange.refused
        elif item and act == "detail" and exchange.continues(item):
            fields["title"] = terms.better_title(exchange, piece, item)
        return [Part(**fields, who=name) for name in owing.names]

    def _owing(self, exchange: Exchange, piece: Gist, act: Act, item: Candidate | None) -> Owing:
        if act in NAMING_ACTS:
            return who_owes(exchange, piece, act, self.weights)
        if act in ("relay", "query"):
            return Owing((whom_named(exchange),))
        if item and act in ("detail", "chase") and (item.who is None or exchange.continues(item)):
            return Owing((addressee(exchange, piece, item, self.weights),))
        return Owing((exchange.scene.message.sender if act == "promise" else None,))


def _begun(exchange: Exchange, piece: Gist, owing: Owing) -> Candidate | None:
    """The item that the burst has just opened, if these words or those are only half of the thought."""
    whole = terms.names_object(exchange.message, piece)
    return next(
        (
            i
            for i in exchange.scene.items
            if exchange.continues(i)
            and i.who in (None, *owing.names)
            and not (whole and _is_whole(exchange, i))
        ),
        None,
    )


def _is_whole(exchange: Exchange, item: Candidate) -> bool:
    """A need that is stated with no verb of its own waits for the request that follows it."""
    opening = exchange.analyse(item.text)
    return item.due is not None or opening.peak(heads.VERB, opening.whole.span) > 0.35


def as_heard(text: str, *, direct: bool) -> str:
    """The text models see no scene, so what is said to the assistant alone is given its name."""
    if not direct or ASSISTANT.search(prose(text)):
        return text
    # A quote must still start its line.
    return (
        ("中枢" if language_of(text) == "zh" else "zhongshu") + ("\n" if text[:1] in ">`「" else " ") + text
    )


def _weighty(chosen: dict[Gist, Choice]) -> dict[Gist, Choice]:
    """The pieces that do something, in their order: the surest for each item, and for each other label."""
    kept: dict[object, Gist] = {}
    for piece in sorted(chosen, key=lambda piece: -chosen[piece].probability):
        label, item = LABEL_OF[chosen[piece].act], chosen[piece].candidate
        if label != "chat":
            kept.setdefault(piece if label == "open" else label if item is None else item, piece)
    # The least certain piece speaks for the whole, so that a chat model gets to look at it.
    pieces = list(kept.values()) or [min(chosen, key=lambda piece: chosen[piece].probability)]
    return {piece: choice for piece, choice in chosen.items() if piece in pieces}


def _quoted(exchange: Exchange, piece: Gist, *, alone: bool, whole: bool) -> str:
    """The words that a part keeps, as the speaker wrote them."""
    heard, text = exchange.message.text, exchange.scene.message.text
    start, end = (0, len(heard)) if alone else piece.span
    if end - start > _SHORT and not whole:
        start, end = piece.lead.span
        earlier = [at for at in sentence_starts(heard[:start]) if at >= max(piece.span[0], end - 2 * _SHORT)]
        start = earlier[-1] if earlier else start
    return heard[max(start, len(heard) - len(text)) : end].strip() or text
