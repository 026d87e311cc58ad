"""Counting the uses of entries. They are written in place, as no new version."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.search import rows
from zhongshu.memory_store.tables.memory import entries
from zhongshu.state.memory import Entry

_ADD = (
    entries.update()
    .where(where(entries, "id"))
    .values(last_used=sa.bindparam("_last"), use_count=entries.c.use_count + sa.bindparam("_times"))
)


class Uses(NamedTuple):
    times: int
    last: datetime


def add(tx: Tx, counted: Mapping[str, Uses]) -> None:
    rows.skip(tx, Entry.KIND)
    each = counted.items()
    tx.conn.execute(_ADD, [{"_tenant": tx.tenant, "_id": k, "_times": n, "_last": at} for k, (n, at) in each])


def add_one(tx: Tx, ids: Iterable[str], now: datetime) -> None:
    add(tx, dict.fromkeys(ids, Uses(1, now)))
