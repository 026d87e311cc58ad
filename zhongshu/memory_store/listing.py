"""Conditions on items. Each list starts from a state, so that it is read through the index on that."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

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
    """Each item that was put off in the period and was still later at its end, with the date that it left.

    Dates from before the owner said that one was misread do not count, nor do those that nobody had taken on.
    """
    before, fix = changes.c.before, changes.alias()
    last_fix = (
        sa.select(sa.func.max(fix.c.version))
        .join(facts, (facts.c.tenant == fix.c.tenant) & (facts.c.id == fix.c.fact))
        .where(fix.c.tenant == changes.c.tenant, fix.c.record == changes.c.record, ~fix.c.undone)
        .where(facts.c.kind == "command", facts.c.data["args"]["misread"].as_boolean())
        .correlate(changes)
    )
    firm = (before["who"].as_string().is_not(None) | (before["act"].as_string() == "everyone")) & before[
        "assumed"
    ].as_boolean().is_not(True)
    counts = firm & ~changes.c.undone & (changes.c.at <= until if until else sa.true())
    history = (
        sa.select(
            column.id,
            column.due,
            changes.c.at,
            before["due"].as_string().label("was"),
            counts.label("counts"),
        )
        .join(changes, (changes.c.tenant == column.tenant) & (changes.c.record == column.id))
        .where(where(items), column.updated_at >= since, column.version > 1, column.due.is_not(None))
        .where(changes.c.at >= since, before["due"].as_string().is_not(None), *conditions)
        .where(changes.c.version > sa.func.coalesce(last_fix.scalar_subquery(), 0))
        .order_by(column.id, changes.c.version)
    )
    found = {item: _left(list(rows), until) for item, rows in groupby(tx.run(history), lambda row: row.id)}
    return {item: was for item, was in found.items() if was}


def _left(steps: Sequence[sa.Row[Any]], until: datetime | None) -> datetime | None:
    """Each step holds the date before it, so the next holds the date after it."""
    dates = [datetime.fromisoformat(step.was) for step in steps]
    days = [at.astimezone(dates[0].tzinfo).date() for at in (*dates, steps[0].due)]
    last = days[sum(until is None or step.at <= until for step in steps)]
    put_off = (n for n, step in enumerate(steps) if step.counts and days[n] < min(days[n + 1], last))
    return next((dates[n] for n in put_off), None)
