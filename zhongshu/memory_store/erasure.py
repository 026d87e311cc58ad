"""The reads and deletions behind `forget`. They go by the schema, so a new record table is covered."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from zhongshu.memory_store.columns import RECORD_TABLES, metadata
from zhongshu.memory_store.facts import fact_from
from zhongshu.memory_store.links import batches
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.sieve import Sieve, rows_at
from zhongshu.memory_store.tables import core, people, search
from zhongshu.memory_store.tables.core import changes, facts, links, outbox, pending, verdicts
from zhongshu.memory_store.tables.erasure import purges, tombstones
from zhongshu.policy.erasure.blanking import textless, without_ids
from zhongshu.policy.erasure.sought import Sought
from zhongshu.state.facts import INTERNAL_KINDS, StoredFact
from zhongshu.state.records import Record

OF_FACT = {verdicts: ("fact",), core.signals: ("fact",), pending: ("fact",), links: ("source", "target")}
"""The rows that go with a Fact, and the columns that name it."""
OF_RECORD = {
    changes: ("record",),
    links: ("source", "target"),
    core.timers: ("subject",),
    people.mentions: ("subject",),
    people.interruptions: ("card",),
}
REBUILT = {core.workspaces, purges, search.heads, search.documents, search.encodings}
"""Tables that hold nothing of their own."""
# Their ids come round again when a tenant starts afresh, and no source can bring one back.
_UNMARKED = ("timer", "action_result")
Mentions = dict[sa.Table, Collection[Any]]
"""By table, the keys of some rows."""


def _exists(table: sa.Table, column: str, *more: sa.ColumnElement[bool]) -> sa.Exists:
    return sa.exists().where(table.c.tenant == facts.c.tenant, table.c[column] == facts.c.id, *more)


_IS_REPLY = sa.exists().where(
    outbox.c.tenant == links.c.tenant, outbox.c.id == links.c.source, outbox.c.type == "reply"
)
_IS_TALK = facts.c.kind.not_in(sorted(INTERNAL_KINDS))
# Having met someone, or having answered them, is no reason to keep what they said.
_UNCITED = sa.and_(
    where(facts),
    ~_exists(links, "target", links.c.source_kind != "person", ~_IS_REPLY),
    ~_exists(pending, "fact"),
    sa.or_(_IS_TALK, ~_exists(changes, "fact")),
)


def uncited(tx: Tx, until: datetime, limit: int) -> list[str]:
    old = sa.select(facts.c.id).where(_UNCITED, facts.c.at <= until)
    return list(tx.run(old.order_by(facts.c.seq).limit(limit)).scalars())


def oldest_talk(tx: Tx, after: datetime) -> datetime | None:
    oldest = sa.select(sa.func.min(facts.c.at)).where(where(facts), _IS_TALK, facts.c.at > after)
    return tx.run(oldest).scalar()


def said_by(tx: Tx, names: Collection[str], accounts: Collection[str]) -> list[str]:
    theirs = facts.c.sender.in_(_spellings(tx, facts.c.sender, names)) | facts.c.sender_id.in_(list(accounts))
    return list(tx.run(sa.select(facts.c.id).where(where(facts), theirs).order_by(facts.c.seq)).scalars())


def naming(tx: Tx, cls: type[Record], field: str, names: Collection[str]) -> list[Record]:
    return tx.find(cls, **{field: _spellings(tx, RECORD_TABLES[cls].c[field], names)})


def _spellings(tx: Tx, column: sa.Column[Any], names: Collection[str]) -> tuple[str, ...]:
    """Names are compared here, case-folded, as the databases fold case differently."""
    held = tx.run(sa.select(column).where(where(column.table)).distinct()).scalars()
    return tuple(name for name in held if name and name.casefold() in names)


def facts_among(tx: Tx, ids: Sequence[str]) -> Iterator[tuple[StoredFact, bool]]:
    """Each with whether it wrote a record, or anything is linked to it."""
    cited = (_exists(changes, "fact") | _exists(links, "target")).label("cited")
    for batch in batches(ids):
        rows = tx.run(sa.select(facts, cited).where(where(facts), facts.c.id.in_(batch))).all()
        yield from ((fact_from(row), row.cited) for row in sorted(rows, key=lambda row: row.seq))


def mentions(tx: Tx, sieve: Sieve, ids: Collection[str]) -> Mentions:
    sought = Sought(ids=frozenset(ids))
    return {table: sieve.keys(tx, table, sought) for table in _tenant_tables()}


def remove_facts(tx: Tx, ids: Sequence[str]) -> None:
    for batch in batches(ids):
        gone = facts.delete().where(where(facts), facts.c.id.in_(batch))
        rows = tx.run(gone.returning(*facts.c["id", "kind", "seq"])).all()
        _delete(tx, core.sessions.c.seq, [row.seq for row in rows])
        _remove_naming(tx, OF_FACT, batch)
        _mark(tx, rows)


def remove_records(tx: Tx, records: Collection[Record]) -> None:
    for cls in set(map(type, records)):
        for batch in batches([record.id for record in records if type(record) is cls]):
            _remove_naming(tx, {RECORD_TABLES[cls]: ("id",)} | OF_RECORD, batch)


def remove_tenant(tx: Tx) -> None:
    _mark(tx, tx.run(sa.select(*facts.c["id", "kind"]).where(where(facts))).all())
    for table in _tenant_tables():
        tx.delete(table)
    tx.conn.execute(core.tenants.delete().where(core.tenants.c.name == tx.tenant))


def rename(tx: Tx, found: Mentions, renamed: dict[str, str]) -> None:
    """Replace ids in those of the rows that are still there."""
    sought = Sought(ids=frozenset(renamed))
    for table, keys in found.items():
        for row in rows_at(tx, table, keys):
            if sought.may_be_in(repr(tuple(row))):
                key = {c.name: row._mapping[c] for c in table.primary_key if c.name != "tenant"}
                tx.update(table, without_ids(row._asdict(), renamed), **key)


def ask_for_purge(tx: Tx) -> None:
    tx.delete(core.workspaces)
    tx.delete(search.encodings)
    tx.delete(purges)
    tx.insert(purges)


def awaiting_purge(tx: Tx) -> list[str]:
    return list(tx.conn.scalars(sa.select(purges.c.tenant)))


def _tenant_tables() -> Iterator[sa.Table]:
    return (t for t in metadata.sorted_tables if "tenant" in t.c and t not in {tombstones, *REBUILT})


def _remove_naming(tx: Tx, tables: dict[sa.Table, tuple[str, ...]], ids: Sequence[str]) -> None:
    for table, columns in tables.items():
        for column in columns:
            _delete(tx, table.c[column], ids)


def _delete(tx: Tx, column: sa.Column[Any], values: Sequence[Any]) -> None:
    tx.run(sa.delete(column.table).where(where(column.table), column.in_(values)))


def _mark(tx: Tx, gone: Sequence[sa.Row[Any]]) -> None:
    for batch in batches(sorted({textless(fact.id) for fact in gone if fact.kind not in _UNMARKED})):
        if unmarked := set(batch) - {row.fact for row in tx.rows(tombstones, fact=batch)}:
            tx.conn.execute(tombstones.insert(), [{"tenant": tx.tenant, "fact": one} for one in unmarked])
