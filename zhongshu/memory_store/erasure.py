"""The reads and deletions behind `forget`. They go by the schema, so a new record table is covered."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from zhongshu.memory_store.columns import RECORD_TABLES, metadata
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.tables import core, people, search
from zhongshu.memory_store.tables.core import changes, facts, links, outbox, pending, verdicts
from zhongshu.memory_store.tables.erasure import purges, tombstones
from zhongshu.policy.erasure import ID, strings, textless, without_ids
from zhongshu.state.facts import INTERNAL_KINDS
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
REBUILT = {core.workspaces, purges, search.heads, search.documents}
"""Tables that hold nothing of their own."""
# Their ids come round again when a tenant starts afresh, and no source can bring one back.
_UNMARKED = ("timer", "action_result")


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
    """Names are compared here, case-folded, as the databases fold case differently."""
    rows = tx.run(sa.select(*facts.c["id", "sender", "sender_id"]).where(where(facts)))
    return [row.id for row in rows if row.sender.casefold() in names or row.sender_id in accounts]


def mentioning(tx: Tx, table: sa.Table, test: Callable[[str], object]) -> list[sa.Row[Any]]:
    """The rows whose strings, joined, pass the test. Few do, so they are first tried undecoded."""
    keys = [column for column in table.primary_key if column.name != "tenant"]
    texts = (sa.cast(c, sa.Text) for c in table.c if isinstance(c.type, sa.Text | sa.JSON))
    found = []
    for row in tx.run(sa.select(*keys, *texts).where(where(table))):
        raw = "\n".join(filter(None, row[len(keys) :]))
        if "\\" in raw or test(raw):  # JSON's escapes may hide a match
            found.append({key.name: value for key, value in zip(keys, row, strict=False)})
    rows = (row for key in found for row in tx.rows(table, **key))
    return [row for row in rows if test("\n".join(strings(tuple(row))))]


def remove_fact(tx: Tx, fact_id: str) -> None:
    row = tx.rows(facts, id=fact_id).one()
    tx.delete(core.sessions, channel=row.channel, seq=row.seq)
    tx.delete(facts, id=fact_id)
    _remove_naming(tx, OF_FACT, fact_id)
    _mark(tx, row)


def remove_record(tx: Tx, record: Record) -> None:
    tx.delete(RECORD_TABLES[type(record)], id=record.id)
    _remove_naming(tx, OF_RECORD, record.id)


def remove_tenant(tx: Tx) -> None:
    for row in tx.run(sa.select(*facts.c["id", "kind"]).where(where(facts))).all():
        _mark(tx, row)
    for table in _tenant_tables():
        tx.delete(table)
    tx.conn.execute(core.tenants.delete().where(core.tenants.c.name == tx.tenant))


def rename(tx: Tx, renamed: dict[str, str]) -> None:
    """Replace ids wherever they are still mentioned."""
    for table in _tenant_tables():
        for row in mentioning(tx, table, lambda text: renamed.keys() & ID.findall(text)):
            key = {column.name: row._mapping[column] for column in table.primary_key}
            key.pop("tenant", None)
            tx.update(table, without_ids(row._asdict(), renamed), **key)


def ask_for_purge(tx: Tx) -> None:
    tx.delete(core.workspaces)
    tx.delete(purges)
    tx.insert(purges)


def awaiting_purge(tx: Tx) -> list[str]:
    return list(tx.conn.scalars(sa.select(purges.c.tenant)))


def _tenant_tables() -> Iterator[sa.Table]:
    return (t for t in metadata.sorted_tables if "tenant" in t.c and t not in {tombstones, *REBUILT})


def _remove_naming(tx: Tx, tables: dict[sa.Table, tuple[str, ...]], any_id: str) -> None:
    for table, columns in tables.items():
        for column in columns:
            tx.delete(table, **{column: any_id})


def _mark(tx: Tx, fact: sa.Row[Any]) -> None:
    if fact.kind not in _UNMARKED and not tx.rows(tombstones, fact=textless(fact.id)).first():
        tx.insert(tombstones, fact=textless(fact.id))
