"""What is loaded to judge a message: the Session, the likely items, the people and the lessons."""

import json
from collections.abc import Iterable
from typing import Any, cast

import sqlalchemy as sa

from zhongshu.memory_store.records import Tx, record_from, where
from zhongshu.memory_store.tables.core import corrections, facts, items, sessions, signals
from zhongshu.memory_store.tables.people import people
from zhongshu.policy.caches import erasable
from zhongshu.policy.refs import key_of
from zhongshu.state.base import Audience, zone_named
from zhongshu.state.corrections import Correction
from zhongshu.state.facts import StoredFact
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.reading import Turn

TURNS = 8
CANDIDATES = 40
LESSONS = 200

_FIRST_SIGNAL = sa.and_(
    signals.c.tenant == facts.c.tenant, signals.c.fact == facts.c.id, signals.c.position == 0
)
_AS_TURN = sa.select(
    *facts.c["id", "at", "zone", "channel", "sender", "text", "audience"], signals.c.act, signals.c.item
).outerjoin_from(facts, signals, _FIRST_SIGNAL)
_IN_SESSION = sa.select(sessions.c.seq).where(where(sessions, "channel"))
_TURNS = _AS_TURN.where(facts.c.seq.in_(_IN_SESSION)).order_by(facts.c.seq)
_TURN = _AS_TURN.where(where(facts, "id"))
_OLDEST_KEPT = _IN_SESSION.order_by(sessions.c.seq.desc()).limit(1).offset(TURNS - 1).correlate(None)
_FADE = sessions.delete().where(where(sessions, "channel"), sessions.c.seq < _OLDEST_KEPT.scalar_subquery())

OPEN = sa.and_(where(items), sa.or_(*(items.c.state == state for state in OPEN_STATES)))
_JSON = frozenset(column.name for column in items.c if isinstance(column.type, sa.JSON))
# JSON is read as text, so that a row can be a key.
_UNPARSED = sa.select(*(sa.cast(c, sa.Text).label(c.name) if c.name in _JSON else c for c in items.c))
_item_row = sa.result_tuple(items.c.keys())
_SENDER: sa.BindParameter[str] = sa.bindparam("_sender")
_BY_PARTY = sa.case((items.c.who == _SENDER, 3), (items.c.asker == _SENDER, 2), else_=0)
_NEARNESS = _BY_PARTY + sa.case((items.c.channel == sa.bindparam("_channel"), 2), else_=0)
_NEAREST = _UNPARSED.where(OPEN).order_by(_NEARNESS.desc(), items.c.touched_at.desc(), items.c.id)
_CANDIDATES = _NEAREST.limit(CANDIDATES + 1)
_BY_ID = _UNPARSED.where(where(items), items.c.id.in_(sa.bindparam("_ids", expanding=True)))
_GOALS = sa.select(items.c.id, items.c.goal).where(OPEN)
_NAMING = _UNPARSED.where(OPEN, sa.cast(items.c.refs, sa.Text).contains(sa.bindparam("_ref")))
_PEOPLE = sa.select(people.c.name, sa.cast(people.c.aliases, sa.Text)).where(where(people))
_LESSONS = (
    sa.select(corrections)
    .where(where(corrections), corrections.c.active)
    .order_by(corrections.c.created_at.desc())
    .limit(LESSONS)
)


def _turn(row: sa.Row[Any]) -> tuple[Turn, Audience]:
    local = {"at": row.at.astimezone(zone_named(row.zone)), "act": row.act or "chat"}
    return Turn.model_validate(row._asdict() | local), row.audience and tuple(row.audience)


def session(tx: Tx, channel: str) -> list[tuple[Turn, Audience]]:
    return [_turn(row) for row in tx.run(_TURNS, channel=channel)]


def turn(tx: Tx, fact_id: str) -> tuple[Turn, Audience] | None:
    row = tx.run(_TURN, id=fact_id).first()
    return _turn(row) if row else None


def join_session(tx: Tx, channel: str, seq: int) -> None:
    tx.insert(sessions, channel=channel, seq=seq)
    tx.run(_FADE, channel=channel)


@erasable(1024)
def _item(row: sa.Row[Any]) -> Item:
    """Message after message meets the same items. The whole row is the key, so none is ever out of date."""
    fields = zip(row._fields, row, strict=True)
    return record_from(Item, _item_row(json.loads(v) if v and k in _JSON else v for k, v in fields))


def nearest_items(tx: Tx, fact: StoredFact) -> list[Item]:
    """One more than CANDIDATES at most, so that the caller knows when some were left out."""
    return [*map(_item, tx.run(_CANDIDATES, sender=fact.sender, channel=fact.channel).all())]


def items_with(tx: Tx, ids: list[str]) -> list[Item]:
    return [*map(_item, tx.run(_BY_ID, ids=ids).all())] if ids else []


def open_goals(tx: Tx) -> dict[str, str]:
    return dict(cast("list[tuple[str, str]]", tx.run(_GOALS).all()))


def items_naming(tx: Tx, keys: Iterable[str]) -> list[Item]:
    """The open items that hold one of these marks or keys, in whichever repository."""
    found = ((key, _item(row)) for key in keys for row in tx.run(_NAMING, ref=key))
    return [item for key, item in found if key in map(key_of, item.refs)]


def known_names(tx: Tx) -> dict[str, str]:
    """Each name and alias, case-folded, with the name that it stands for. A name beats an alias."""
    rows = cast("list[tuple[str, str]]", tx.run(_PEOPLE).all())
    aliases = {alias.casefold(): name for name, held in rows if held != "[]" for alias in json.loads(held)}
    return aliases | {name.casefold(): name for name, _ in rows}


def lessons(tx: Tx) -> list[Correction]:
    return [record_from(Correction, row) for row in tx.run(_LESSONS)]
