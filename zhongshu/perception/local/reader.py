"""Reads one message in its scene."""

import re
from collections.abc import Collection
from datetime import timedelta
from itertools import takewhile
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from zhongshu.language.clauses import clauses, sentence_starts
from zhongshu.language.markup import holds_a_file, prose
from zhongshu.language.names import ASSISTANT
from zhongshu.perception.encoder import Encoding
from zhongshu.perception.local import heads, lessons, terms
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
from zhongshu.perception.statements.negation import is_negated, is_not_yet
from zhongshu.state.reading import LABEL_OF, Act, Candidate, Part, Reading, Scene, Turn

_ASKS = 0.5
_SHORT = 280
"""Characters. A longer piece is quoted by its lead sentence and the one before."""
_SMALL = -1.0
_WORDED_SO, _EVEN, _LIKELY, _RATHER, _PLAINLY = 0.15, 0.4, 0.6, 0.75, 0.85
_DONE, _REFUSE, _THANKS = map(heads.LEARNT_ACTS.index, ("done", "refuse", "thanks"))
_THANKED_WITHIN = timedelta(hours=4)
_SELF = re.compile(r"\b(?:i|me)\b|我", re.I)
_TAKING = [heads.LEARNT_ACTS.index(act) for act in ("promise", "accept", "handover")]
_PASSING_ON = [heads.LEARNT_ACTS.index(act) for act in ("ask", "handover")]
_WITH_A_FILE = 0.55
_FAINT = 0.3
"""The most that is claimed for an ending when another reading won."""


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
            for ending in () if _just_delivered(exchange, piece) else faint_endings(each):
                item = scene.items[ending.candidate or 0]
                if ending.candidate in touched or scene.message.sender not in (item.who, item.asker):
                    continue
                touched.add(ending.candidate)
                faint = ending._replace(probability=min(ending.probability, _FAINT))
                parts += self._parts(exchange, piece, faint, said.pieces)
        return Reading(parts=tuple(parts), asks=said.asks > _ASKS)

    def _choose(self, exchange: Exchange, piece: Gist, odds: Odds) -> Choice:
        if len(exchange.message.pieces) > 1 and (
            lesson := lessons.taught(exchange, piece, odds, self.weights)
        ):
            return lesson
        choice, passing = choose(odds), float(piece.acts[_PASSING_ON].sum())
        if passing > _EVEN and _takes_up(exchange, piece) and _names_a_third(exchange):
            return Choice("ask", None, passing)
        if choice.act == "thanks" and (delivery := _just_delivered(exchange, piece)):
            place = next((n for n, item in enumerate(exchange.scene.items) if item.id == delivery.item), None)
            return (
                Choice("chat", None, choice.probability)
                if place is None
                else choice._replace(candidate=place)
            )
        if (part := _own_part(exchange, piece, choice)) is not None:
            return Choice("done", part, max(float(piece.acts[_DONE]), _LIKELY))
        if LABEL_OF[choice.act] == "advance" and _opens_as_done(exchange, piece, choice):
            return choice._replace(act="done", probability=_LIKELY)
        denied = is_negated if choice.act == "done" else is_not_yet
        if LABEL_OF[choice.act] == "close" and denied(piece.text) and len(clauses(piece.text)) == 1:
            return choice._replace(probability=min(choice.probability, _FAINT))  # "not done"
        # Straight after a request, the scene suggests a yes even where the words say "sent".
        if overruled := choice.act == "accept" and piece.acts[_DONE] > _RATHER:
            choice = choice._replace(act="done")
        if (
            choice.act == "done"
            and choice.probability > _EVEN
            and (overruled or piece.acts[_DONE] > _PLAINLY)
        ):
            # The words plainly say that something is done, and the speaker owes nothing else.
            owed = [
                n for n, item in enumerate(exchange.scene.items) if item.who == exchange.scene.message.sender
            ]
            return (
                choice._replace(probability=max(choice.probability, _PLAINLY))
                if owed == [choice.candidate]
                else choice
            )
        if choice.act == "done" and choice.probability > _WITH_A_FILE and _delivers_a_file(exchange, choice):
            return choice._replace(probability=max(choice.probability, _PLAINLY))
        if choice.act == "refuse" and piece.acts[_REFUSE] < _WORDED_SO:
            # A refusal drops the item, so the scene alone is not enough to be sure of one.
            return choice._replace(probability=min(choice.probability, _LIKELY))
        taking = float(piece.acts[_TAKING].sum())
        if choice.act == "chat" and exchange.declined and taking > _EVEN and _SELF.search(piece.text):
            return Choice("promise", None, taking)
        return choice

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
            if act in ("ask", "promise") and (refused := _takes_up(exchange, piece)):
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


def _just_delivered(exchange: Exchange, piece: Gist) -> Turn | None:
    """Thanks that name nothing are for what the last speaker has just delivered, and end no other item."""
    last = exchange.answered
    fresh = (
        last and last.act == "done" and last.item and exchange.scene.message.at - last.at < _THANKED_WITHIN
    )
    bare = piece.acts[_THANKS] > _FAINT and not terms.names_object(exchange.message, piece)
    return last if fresh and bare else None


def _opens_as_done(exchange: Exchange, piece: Gist, choice: Choice) -> bool:
    """In "ordered, arrives Friday" the date is not the promise's. It may be over, and the owner is asked."""
    first, *rest = clauses(piece.text) or [""]
    item, message = exchange.scene.items[choice.candidate or 0], exchange.scene.message
    if len(rest) != 1 or item.who != message.sender or is_negated(piece.text) or _SELF.search(rest[0]):
        return False
    said = exchange.analyse(first).whole
    return bool(said.acts[_DONE] > _LIKELY) and not said.terms.isdisjoint(
        exchange.analyse(item.text).whole.terms
    )


def _delivers_a_file(exchange: Exchange, choice: Choice) -> bool:
    message = exchange.scene.message
    return exchange.scene.items[choice.candidate or 0].who == message.sender and holds_a_file(message.text)


def _own_part(exchange: Exchange, piece: Gist, choice: Choice) -> int | None:
    """The group task in hand, if the words say "done". Unlike a request to one, it is often done at once."""
    scene = exchange.scene
    latest = next((turn.item for turn in reversed(scene.turns) if turn.item), None)
    place = next((n for n, item in enumerate(scene.items) if item.id == latest and item.shared), None)
    if place is None or is_negated(piece.text) or choice.candidate not in (None, place):
        return None
    plainly = piece.acts[_DONE] > _LIKELY and not terms.names_object(exchange.message, piece)
    return place if plainly or (choice.act == "done" and choice.probability >= _FAINT) else None


def _takes_up(exchange: Exchange, piece: Gist) -> Turn | None:
    """The request that a refusal has just ended, if these words name no task of their own."""
    refused, scene = exchange.refused, exchange.scene
    ended = refused and refused.item and all(item.id != refused.item for item in scene.items)
    later = takewhile(lambda turn: turn is not exchange.refusal, reversed(scene.turns))
    unclaimed = ended and not any(LABEL_OF[turn.act] == "open" for turn in later)
    return refused if unclaimed and not terms.names_object(exchange.message, piece) else None


def _names_a_third(exchange: Exchange) -> bool:
    two = (exchange.scene.message.sender, exchange.refusal and exchange.refusal.sender)
    return any(name not in two for name, _ in exchange.mentioned)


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
