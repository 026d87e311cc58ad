"""Conditions on items. Each list starts from a state, so that it is read through the index on that."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.tables.core import changes, facts, items
from zhongshu.state.items import OPEN_STATES
from zhongshu.state.reading import ACTS
from zhongshu.state.week import Standing

Condition = sa.ColumnElement[bool]
column = items.c
_DROPPED = ("cancelled", "expired", "dismissed")

LOOKS_OVER = sa.func.coalesce(column.latest_act, "").in_(ACTS["close"])
REMINDER = column.act == "remind"
_CHASED = column.state.in_([state for state in OPEN_STATES if state not in ("watching", "reminded")])
FOLLOWED = _CHASED & ~REMINDER
"""Work that somebody surely owes."""
DONE = (column.state == "done") & ~REMINDER


def late(now: datetime) -> Condition:
    return column.due.is_not(None) & (column.due <= now) & ~column.assumed


def standing(name: Standing, now: datetime) -> Condition:
    is_open = column.state.in_(OPEN_STATES)
    return {
        "open": is_open,
        "overdue": _CHASED & late(now),
        "blocked": column.state == "blocked",
        "doubtful": column.state == "watching",
        "looks_done": is_open & LOOKS_OVER,
        "done": column.state == "done",
        "dropped": column.state.in_(_DROPPED),
        "closed": column.state.in_(("done", *_DROPPED)),
        "all": sa.true(),
    }[name]


def named(field: str, names: Collection[str]) -> Condition:
    """Whatever the case. It is false, and not null, for an empty field."""
    return sa.func.lower(sa.func.coalesce(column[field], "")).in_([sa.func.lower(name) for name in names])


def holding(word: str) -> Condition:
    fields = (column.goal, column.words, column.latest)
    return sa.or_(*(field.icontains(word, autoescape=True) for field in fields))


def exists(tx: Tx, *conditions: Condition) -> bool:
    return tx.run(sa.select(column.id).where(where(items), *conditions).limit(1)).first() is not None


def slips(tx: Tx, since: datetime, until: datetime | None, *conditions: Condition) -> dict[str, datetime]:
    """Each item that is due on a later day than it was at `since`, or when first dated, and that date.

    Dates from before the owner said that one was misread do not count, nor do those
    of a watch item, which nobody had taken on.
    """
    before, fix = changes.c.before, changes.alias()
    last_fix = (
        sa.select(sa.func.max(fix.c.version))
        .join(facts, (facts.c.tenant == fix.c.tenant) & (facts.c.id == fix.c.fact))
        .where(fix.c.tenant == changes.c.tenant, fix.c.record == changes.c.record, ~fix.c.undone)
        .where(facts.c.kind == "command", facts.c.data["args"]["misread"].as_boolean())
        .correlate(changes)
    )
    first_date = (
        sa.select(before["due"].as_string())
        .where(changes.c.tenant == column.tenant, changes.c.record == column.id, changes.c.at >= since)
        .where(before["due"].as_string().is_not(None), before["assumed"].as_boolean().is_not(True))
        .where(before["state"].as_string() != "watching", changes.c.at <= until if until else sa.true())
        .where(changes.c.version > sa.func.coalesce(last_fix.scalar_subquery(), 0))
        .order_by(changes.c.version)
        .limit(1)
    )
    changed = (where(items), column.updated_at >= since, column.version > 1, column.due.is_not(None))
    dates = sa.select(column.id, column.due, first_date.scalar_subquery().label("was"))
    found = (
        (row.id, row.due, datetime.fromisoformat(row.was))
        for row in tx.run(dates.where(*changed, *conditions))
        if row.was
    )
    return {item: was for item, due, was in found if due.astimezone(was.tzinfo).date() > was.date()}
