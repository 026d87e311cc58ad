"""Works out who is asked: someone named, the person being answered, or nobody who is known yet."""

import re
from math import log1p
from typing import NamedTuple

import numpy as np

from zhongshu.language.deadlines import stated
from zhongshu.language.deadlines.text import normalise
from zhongshu.language.names import ASSISTANT, Mention, is_nickname, resembles
from zhongshu.perception.local import heads
from zhongshu.perception.local.exchange import Exchange
from zhongshu.perception.local.features import age
from zhongshu.perception.local.gist import Gist
from zhongshu.perception.local.tagged import tagged
from zhongshu.perception.local.weights import Floats, Weights, dense, relu, softmax
from zhongshu.state.reading import Act, Candidate

NAMING_ACTS: tuple[Act, ...] = ("ask", "delegate", "remind", "risk", "handover")
"""A promise is always the speaker's, and a call to anyone or everyone is nobody's yet."""

_AT_NAME = re.compile(
    r"(?<![A-Za-z0-9])@([A-Z][a-z]+ [A-Z][a-z]+\b|[A-Za-z](?:[\w.-]{0,40}\w)?"
    r"|[\u4e00-\u9fff]{2,5}(?![\u4e00-\u9fff]))",
    re.ASCII,
)
_GROUPS = frozenset({"all", "here", "channel", "everyone", "team", "所有人", "全体成员", "全體成員", "全员"})
_TO_ANOTHER = re.compile(r"\b(?:your?|please|pls|can|could)\b|[你您请?？]|麻烦", re.I)
_TO = re.compile(r"\w给$| to $")
_FAINT, _GIVEN = 0.15, 0.6
_EACH = -1.5
_LONGEST_NAME = 30
_ROSTER = 8


class Owing(NamedTuple):
    names: tuple[str | None, ...]
    """Several when each of them is asked."""
    probability: float = 1
    called: str | None = None
    """The name in the text, if it is nobody's who is known."""


class Options(NamedTuple):
    names: list[str | None]
    rows: Floats
    mentions: dict[str, Mention]
    called: str | None


def who_owes(exchange: Exchange, piece: Gist, act: Act, weights: Weights) -> Owing:
    found = options(exchange, piece, act)
    scores = dense(weights, "who.score", relu(dense(weights, "who.hidden", found.rows)))
    receivers = [act == "ask" and _receives(exchange, found.mentions.get(name or "")) for name in found.names]
    shares = softmax(np.where(receivers, np.float32(-1e4), scores[..., 0])).mean(axis=0)
    best = found.names[shares.argmax()]
    if best is None:
        return Owing((None,), float(shares.max()), found.called)
    if act == "ask" and best in found.mentions and piece.lead.flags[heads.EACH] > _EACH:
        asked = {at.start: name for name, at in found.mentions.items() if _owes(exchange, piece, at)}
        names = tuple(dict.fromkeys([best, *asked.values()]))
        return Owing(names, min(float(sum(shares[found.names.index(name)] for name in names)), 1), None)
    return Owing((best,), float(shares.max()), None)


def calls_on_everyone(exchange: Exchange) -> bool:
    """It mentions a group, as with @all, and no one person."""
    names = [found[1] for found in _AT_NAME.finditer(exchange.message.prose)]
    return bool(names) and not exchange.mentioned and all(name.casefold() in _GROUPS for name in names)


def is_own_list(exchange: Exchange) -> bool:
    """Several lines that name nobody and speak to nobody are the writer's own plan."""
    said = exchange.message
    is_list = len(said.pieces) > 1 and "\n" in said.text
    named = (
        exchange.mentioned
        or exchange.mentioned_in_burst
        or any(_strangers(exchange, one) for one in said.pieces)
    )
    return is_list and not (named or exchange.scene.quoted or _TO_ANOTHER.search(said.prose))


def addressee(exchange: Exchange, piece: Gist, item: Candidate, weights: Weights) -> str | None:
    """Whom the rest of a request names, if its first words named nobody."""
    if exchange.mentions(exchange.analyse(item.text)) and item.who:
        return None
    best = who_owes(exchange, piece, "ask", weights).names[0]
    return best if best in options(exchange, piece, "ask").mentions else None


def whom_named(exchange: Exchange) -> str | None:
    """The first person that a relay or a query names, other than the speaker."""
    said, sender = exchange.message, exchange.scene.message.sender
    if exchange.mentioned:
        return min(exchange.mentioned, key=lambda found: (found[0] == sender, not found[1].exact))[0]
    written = tagged(said, said.tags[:, heads.NAME], said.whole.span, 0.5)
    return said.text[slice(*written)] if written and not ASSISTANT.search(said.text, *written) else None


def _receives(exchange: Exchange, at: Mention | None) -> bool:
    """Whoever a thing is sent to does not owe it, unless the tags say that the task itself is given."""
    said = exchange.message
    return (
        at is not None
        and _TO.search(said.text[: at.start][-5:]) is not None
        and said.peak(heads.OWES, at[:2]) < _GIVEN
    )


def _owes(exchange: Exchange, piece: Gist, at: Mention) -> bool:
    return piece.span[0] <= at.start < piece.span[1] and exchange.message.peak(heads.OWES, at[:2]) > 0.4


def options(exchange: Exchange, piece: Gist, act: Act) -> Options:
    """The people who might be meant, with nobody last, and a row of features for each."""
    scene, said, sender = exchange.scene, exchange.message, exchange.scene.message.sender
    written = _strangers(exchange, piece)
    strangers = [(name, at) for name, at in written if not _short_for(name, scene.people)]
    shortened = [
        (member, at._replace(exact=False))
        for name, at in written
        if (member := _short_for(name, scene.people))
    ]
    mentions: dict[str, Mention] = {}
    for name, at in sorted(
        [*exchange.mentioned, *shortened, *strangers], key=lambda found: _distance(piece, found[1])
    ):
        mentions.setdefault(name, at)
    called = next((name for name, _ in strangers), None)
    alike = [name for name in exchange.people if called and resembles(called, name)]
    burst = [
        found[1] for turn in exchange.burst for found in _AT_NAME.finditer(turn.text) if _is_person(found[1])
    ]
    burst = [*sorted(exchange.mentioned_in_burst)] or burst
    speakers = list(dict.fromkeys(turn.sender for turn in reversed(scene.turns) if turn.sender != sender))
    answered = exchange.answered
    named_before = (
        {name for name, _ in exchange.mentions(exchange.analyse(answered.text))} if answered else set()
    )
    asked = {item.who for item in scene.items if scene.turns and item.id == scene.turns[-1].item}
    working = [turn for turn in reversed(scene.turns) if turn.item and turn.sender != sender]
    owners = () if sender in scene.owners else sorted(set(scene.owners) & set(exchange.people))
    certain = [
        name for name, at in mentions.items() if name in exchange.people or _may_stand(exchange, name, at)
    ]
    nearby = [*speakers, *([answered.sender] if answered else []), *sorted(named_before), *owners]
    names: list[str | None] = [*dict.fromkeys([sender, *certain, *alike, *burst, *nearby]), None]
    setting = [
        *(act == each for each in NAMING_ACTS),
        said.peak(heads.OWES, piece.span),
        any(name != sender and _distance(piece, at) == 0 for name, at in mentions.items()),
        bool(mentions.keys() - {sender}),
        bool(burst),
        bool(alike),
        said.peak(heads.OWES, mentions[called][:2]) if called else 0,
        called is not None and called not in certain,
        called is not None and called.isascii(),
        scene.quoted is not None,
        said.addressed,
        scene.direct,
        log1p(len(scene.people)) / 3,
        1.4 - age(scene.message.at, answered.at) if answered else 0,
        len(speakers) / 3,
    ]
    rows = [
        [
            name is None,
            name == sender,
            name in scene.owners,
            name is not None and name not in exchange.people,
            name is not None and name not in scene.people,
            name in alike,
            name in burst,
            answered is not None and name == answered.sender,
            1 / (speakers.index(name) + 1) if name in speakers else 0,
            sum(turn.sender == name for turn in scene.turns) / 4,
            name in named_before,
            name is not None and name in asked,
            # "And next, ..." is said to whoever last reported.
            bool(working) and working[0].sender == name,
            any(turn.sender == name and turn.act == "done" for turn in working[:2]),
            *_mentioned(exchange, piece, mentions.get(name or "")),
            *setting,
        ]
        for name in names
    ]
    return Options(names, np.array(rows, np.float32), {name: mentions[name] for name in certain}, called)


def _distance(piece: Gist, at: Mention) -> int:
    """0 in the lead sentence, 1 elsewhere in the piece, 2 before it, and 3 after it."""
    inside = (start <= at.start < end for start, end in (piece.lead.span, piece.span, (0, piece.span[0])))
    return next((rank for rank, holds in enumerate(inside) if holds), 3)


def _mentioned(exchange: Exchange, piece: Gist, at: Mention | None) -> list[float]:
    if at is None:
        return [0.0] * 13
    said = exchange.message
    return [
        1,
        at.exact,
        *(_distance(piece, at) == rank for rank in range(4)),
        at.start < 2,
        0 <= at.start - piece.lead.span[0] < 4,
        at.end > len(said.text) - 3,
        said.text[at.start - 1 : at.start] == "@",
        said.text[at.start].isupper() or not said.text[at.start].isascii(),
        said.peak(heads.OWES, at[:2]),
        said.peak(heads.NAME, at[:2]),
    ]


def _strangers(exchange: Exchange, piece: Gist) -> list[tuple[str, Mention]]:
    """Names that are nobody's yet: those after an @, and the one that the tags point to. Nearest first."""
    said = exchange.message
    known = {place for _, at in exchange.mentioned for place in range(at.start, at.end)}
    spans = [at.span(1) for at in _AT_NAME.finditer(said.prose) if at.start(1) not in known]
    tags = np.minimum(
        np.maximum(said.tags[:, heads.OWES], said.tags[:, heads.NAME] / 2), said.tags[:, heads.NAME]
    )
    for span in (*spans, *(at[:2] for _, at in exchange.mentioned)):
        tags[said.within(span)] = 0
    written = tagged(said, tags, piece.span, _FAINT) or tagged(said, tags, (0, piece.span[0]), _FAINT)
    found = [
        (said.text[start:end], Mention(start, end, True)) for start, end in filter(None, (*spans, written))
    ]
    return sorted((each for each in found if _is_person(each[0])), key=lambda each: _distance(piece, each[1]))


def _short_for(written: str, members: tuple[str, ...]) -> str | None:
    """The one member whose name it shortens. Chinese nicknames are too loose for that, and are scored."""
    alike = [name for name in members if written.isascii() and resembles(written, name)]
    return alike[0] if len(alike) == 1 else None


def _is_person(name: str) -> bool:
    return (
        int(name.isascii()) < len(name) < _LONGEST_NAME
        and name.casefold() not in _GROUPS
        and not ASSISTANT.search(name)
        and not any(
            end - start == len(name) for start, end, _ in stated.weekdays(normalise(name), lists=False)
        )
    )


def _may_stand(exchange: Exchange, name: str, at: Mention) -> bool:
    """Someone who has not spoken can owe a thing under an @mention or a plain name, but not a nickname."""
    if exchange.message.text[at.start - 1 : at.start] == "@":
        return True
    # Once most of a team has spoken, an unknown word in lower case is more likely a typing slip.
    slip = name.islower() and len(exchange.scene.people) >= _ROSTER
    return not (len(name) == 1 or slip or is_nickname(name))
