"""What recall reads from the entries themselves, and the one thing that it writes."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from zhongshu.memory_store.database import expendable_write
from zhongshu.memory_store.records import Tx, record_from, where
from zhongshu.memory_store.tables.memory import entries
from zhongshu.policy.ranking import Candidate
from zhongshu.state.memory import Entry

_NAMED = where(entries) & entries.c.id.in_(sa.bindparam("_ids", expanding=True))
_STANDING = sa.select(
    entries.c.id,
    entries.c.state,
    entries.c.trust,
    entries.c.type,
    sa.func.coalesce(entries.c.confirmed_at, entries.c.created_at),
    entries.c.last_used,
    entries.c.use_count,
).where(_NAMED)
_WHOLE = sa.select(entries).where(_NAMED)
_USE = (
    entries.update()
    .where(_NAMED)
    .values(last_used=sa.bindparam("_now"), use_count=entries.c.use_count + 1)
    .returning(entries)
)


def candidates(tx: Tx, relevance: Mapping[str, float], states: Sequence[str]) -> list[Candidate]:
    """Only what ranking needs. The state is tested here, or SQLite would walk the index on it."""
    found: Sequence[Any] = tx.run(_STANDING, ids=list(relevance)).all()
    return [Candidate(key, relevance[key], *rest) for key, state, *rest in found if state in states]


def load(tx: Tx, ids: Sequence[str]) -> list[Entry]:
    return _in_order(ids, tx.run(_WHOLE, ids=ids).all())


def use(tx: Tx, ids: Sequence[str], now: datetime) -> list[Entry]:
    """Load them with one more use counted, or as they are if the database cannot be written just now."""
    with expendable_write(tx):
        return _in_order(ids, tx.run(_USE, ids=ids, now=now).all())
    return load(tx, ids)


def _in_order(ids: Sequence[str], rows: Sequence[sa.Row[Any]]) -> list[Entry]:
    found = {row.id: record_from(Entry, row) for row in rows}
    return [found[key] for key in ids if key in found]
