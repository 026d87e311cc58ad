"""Where the words alone, or the last few turns, outweigh what the context network chose."""

import re
from datetime import timedelta
from itertools import takewhile

from zhongshu.language.clauses import clauses
from zhongshu.language.markup import holds_a_file
from zhongshu.perception.local import heads, terms
from zhongshu.perception.local.choice import Choice
from zhongshu.perception.local.exchange import Exchange
from zhongshu.perception.local.gist import Gist
from zhongshu.perception.statements.negation import is_negated, is_not_yet
from zhongshu.state.reading import LABEL_OF, Turn

_WORDED_SO, _EVEN, _LIKELY, _RATHER, _PLAINLY = 0.15, 0.4, 0.6, 0.75, 0.85
_DONE, _REFUSE, _THANKS = map(heads.LEARNT_ACTS.index, ("done", "refuse", "thanks"))
_THANKED_WITHIN = timedelta(hours=4)
_SELF = re.compile(r"\b(?:i|me)\b|我", re.I)
_TAKING = [heads.LEARNT_ACTS.index(act) for act in ("promise", "accept", "handover")]
_PASSING_ON = [heads.LEARNT_ACTS.index(act) for act in ("ask", "handover")]
_WITH_A_FILE = 0.55
FAINT = 0.3
"""The most that is claimed for an ending when another reading won."""


def checked(exchange: Exchange, piece: Gist, choice: Choice) -> Choice:
    passing = float(piece.acts[_PASSING_ON].sum())
    if passing > _EVEN and takes_up(exchange, piece) and _names_a_third(exchange):
        return Choice("ask", None, passing)
    if choice.act == "thanks" and (delivery := just_delivered(exchange, piece)):
        place = next((n for n, item in enumerate(exchange.scene.items) if item.id == delivery.item), None)
        return Choice("chat", None, choice.probability) if place is None else choice._replace(candidate=place)
    if (part := _own_part(exchange, piece, choice)) is not None:
        return Choice("done", part, max(float(piece.acts[_DONE]), _LIKELY))
    if LABEL_OF[choice.act] == "advance" and _opens_as_done(exchange, piece, choice):
        return choice._replace(act="done", probability=_LIKELY)
    denied = is_negated if choice.act == "done" else is_not_yet
    if LABEL_OF[choice.act] == "close" and denied(piece.text) and len(clauses(piece.text)) == 1:
        return choice._replace(probability=min(choice.probability, FAINT))  # "not done"
    # Straight after a request, the scene suggests a yes even where the words say "sent".
    if overruled := choice.act == "accept" and piece.acts[_DONE] > _RATHER:
        choice = choice._replace(act="done")
    if choice.act == "done" and choice.probability > _EVEN and (overruled or piece.acts[_DONE] > _PLAINLY):
        # The words plainly say that something is done, and the speaker owes nothing else.
        owed = [n for n, item in enumerate(exchange.scene.items) if item.who == exchange.scene.message.sender]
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


def just_delivered(exchange: Exchange, piece: Gist) -> Turn | None:
    """Thanks that name nothing are for what the last speaker has just delivered, and end no other item."""
    last = exchange.answered
    fresh = (
        last and last.act == "done" and last.item and exchange.scene.message.at - last.at < _THANKED_WITHIN
    )
    bare = piece.acts[_THANKS] > FAINT and not terms.names_object(exchange.message, piece)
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
    return place if plainly or (choice.act == "done" and choice.probability >= FAINT) else None


def takes_up(exchange: Exchange, piece: Gist) -> Turn | None:
    """The request that a refusal has just ended, if these words name no task of their own."""
    refused, scene = exchange.refused, exchange.scene
    ended = refused and refused.item and all(item.id != refused.item for item in scene.items)
    later = takewhile(lambda turn: turn is not exchange.refusal, reversed(scene.turns))
    unclaimed = ended and not any(LABEL_OF[turn.act] == "open" for turn in later)
    return refused if unclaimed and not terms.names_object(exchange.message, piece) else None


def _names_a_third(exchange: Exchange) -> bool:
    two = (exchange.scene.message.sender, exchange.refusal and exchange.refusal.sender)
    return any(name not in two for name, _ in exchange.mentioned)
