"""What is loaded to judge a message: the Session, the likely items, the people and the lessons."""

import json
from collections.abc import Iterable
from datetime import UTC
from functools import lru_cache

import sqlalchemy as sa

from zhongshu.memory_store.packing import Packed, moment_in, record_in, values_in
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.tables.core import corrections, facts, items, sessions, signals
from zhongshu.memory_store.tables.people import people
from zhongshu.policy.facts.refs import key_of
from zhongshu.state.base import Audience, zone_named
from zhongshu.state.corrections import Correction
from zhongshu.state.facts import StoredFact
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.people import person_id
from zhongshu.state.reading import Turn

TURNS = 8
CANDIDATES = 40
LESSONS = 200

_FIRST_SIGNAL = sa.and_(
    signals.c.tenant == facts.c.tenant, signals.c.fact == facts.c.id, signals.c.position == 0
)
_OF_TURN = (*facts.c["id", "at", "zone", "channel", "sender", "text", "audience"], *signals.c["act", "item"])
_AS_TURN = sa.select(Packed(*_OF_TURN)).outerjoin_from(facts, signals, _FIRST_SIGNAL)
_IN_SESSION = sa.select(sessions.c.seq).where(where(sessions, "channel"))
_TURNS = _AS_TURN.where(facts.c.seq.in_(_IN_SESSION)).order_by(facts.c.seq)
_TURN = _AS_TURN.where(where(facts, "id"))
# History and live talk each keep their own last turns, so that a file pushes no live turn out.
_AS_LIVE = sa.select(facts.c.live).where(facts.c.seq == sa.bindparam("_seq")).correlate(None)
_ALIKE = _IN_SESSION.join(facts, facts.c.seq == sessions.c.seq).where(
    facts.c.live == _AS_LIVE.scalar_subquery()
)
_FADED = _ALIKE.order_by(sessions.c.seq.desc()).offset(TURNS).correlate(None)
_FADE = sessions.delete().where(where(sessions, "channel"), sessions.c.seq.in_(_FADED))

OPEN = sa.and_(where(items), sa.or_(*(items.c.state == state for state in OPEN_STATES)))
_PACKED = sa.select(Packed(*items.c))
_SENDER: sa.BindParameter[str] = sa.bindparam("_sender")
_BY_PARTY = sa.case((items.c.who == _SENDER, 3), (items.c.asker == _SENDER, 2), else_=0)
_NEARNESS = _BY_PARTY + sa.case((items.c.channel == sa.bindparam("_channel"), 2), else_=0)
_NEAREST = _PACKED.where(OPEN).order_by(_NEARNESS.desc(), items.c.touched_at.desc(), items.c.id)
_OPENED_BY_THEN = items.c.created_at <= sa.bindparam("_at")
_IN_REACH = sa.or_(~items.c.live, sa.bindparam("_live", type_=sa.Integer) == 1)
_CANDIDATES = _NEAREST.where(_OPENED_BY_THEN, _IN_REACH).limit(CANDIDATES + 1)
_BY_ID = _PACKED.where(where(items, "id"))
_ITS_SOURCE = sa.and_(facts.c.tenant == items.c.tenant, facts.c.id == items.c.source)
_ADOPTED = (
    sa.select(items.c.id)
    .join_from(items, facts, _ITS_SOURCE)
    .where(OPEN, items.c.live, items.c.act != "remind", sa.or_(facts.c.kind == "command", ~facts.c.live))
)
_GOALS = sa.select(items.c.id, sa.func.coalesce(items.c.words, items.c.goal)).where(OPEN)
_NAMING = _PACKED.where(OPEN, sa.cast(items.c.refs, sa.Text).contains(sa.bindparam("_ref")))
_PEOPLE = sa.select(people.c.name, sa.cast(people.c.aliases, sa.Text)).where(where(people))
_KNOWN_TO_ALL = _PEOPLE.where(people.c.audience.is_(None))
_PERSON = _PEOPLE.where(where(people, "id"))
_PRIVATE = sa.select(people.c.name).where(where(people), people.c.audience.is_not(None), ~people.c.merged)
_LESSONS = (
    sa.select(Packed(*corrections.c))
    .where(where(corrections), corrections.c.active)
    .order_by(corrections.c.created_at.desc())
    .limit(LESSONS)
)


@lru_cache(maxsize=1024)
def _turn(packed: str) -> tuple[Turn, Audience]:
    key, at, zone, channel, sender, text, audience, act, item = values_in(packed)
    at = moment_in(at).astimezone(zone_named(zone))
    said = Turn(id=key, at=at, channel=channel, sender=sender, text=text, act=act or "chat", item=item)
    return said, audience and tuple(audience)


def session(tx: Tx, channel: str) -> list[tuple[Turn, Audience]]:
    return [_turn(packed) for (packed,) in tx.plain(_TURNS, channel=channel)]


def turn(tx: Tx, fact_id: str) -> tuple[Turn, Audience] | None:
    return next((_turn(packed) for (packed,) in tx.plain(_TURN, id=fact_id)), None)


def join_session(tx: Tx, channel: str, seq: int) -> None:
    tx.insert(sessions, channel=channel, seq=seq)
    tx.run(_FADE, channel=channel, seq=seq)


@lru_cache(maxsize=1024)
def _item(packed: str) -> Item:
    """Message after message meets the same items. The whole row is the key, so none is ever out of date."""
    return record_in(Item, values_in(packed))


def nearest_items(tx: Tx, fact: StoredFact, *, live_too: bool) -> list[Item]:
    """One more than CANDIDATES at most, so that the caller knows when some were left out."""
    at = f"{fact.at.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"  # as SQLite holds a time
    rows = tx.plain(_CANDIDATES, sender=fact.sender, channel=fact.channel, at=at, live=int(live_too))
    return [_item(packed) for (packed,) in rows]


def adopted(tx: Tx) -> frozenset[str]:
    """The open live items that no live message or event opened: they came from a file, or by command."""
    return frozenset(item_id for (item_id,) in tx.plain(_ADOPTED))


def items_with(tx: Tx, ids: list[str]) -> list[Item]:
    return [_item(packed) for key in ids for (packed,) in tx.plain(_BY_ID, id=key)]


def open_goals(tx: Tx) -> dict[str, str]:
    return dict(tx.plain(_GOALS))


def items_naming(tx: Tx, keys: Iterable[str]) -> list[Item]:
    """The open items that hold one of these marks or keys, in whichever repository."""
    found = ((key, _item(packed)) for key in keys for (packed,) in tx.plain(_NAMING, ref=key))
    return [item for key, item in found if key in map(key_of, item.refs)]


def known_names(tx: Tx, present: Iterable[str] | None = None) -> dict[str, str]:
    """Each name and alias, case-folded, with the name that it stands for. A name beats an alias.

    Given who is `present`, it leaves out a host's other users, who may be very many.
    """
    rows = tx.plain(_PEOPLE if present is None else _KNOWN_TO_ALL)
    rows += [row for name in present or () for row in tx.plain(_PERSON, id=person_id(name))]
    aliases = {alias.casefold(): name for name, held in rows if held != "[]" for alias in json.loads(held)}
    return aliases | {name.casefold(): name for name, _ in rows}


@lru_cache(maxsize=1024)
def _lesson(packed: str) -> Correction:
    return record_in(Correction, values_in(packed))


def lessons(tx: Tx) -> list[Correction]:
    return [_lesson(packed) for (packed,) in tx.plain(_LESSONS)]


def private_names(tx: Tx) -> set[str]:
    return {name for (name,) in tx.plain(_PRIVATE)}
