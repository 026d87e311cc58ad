"""A tenant as plain rows, out of one database and into another. It goes by the schema."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import chain
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, create_model

from zhongshu.memory_store.access import tenants
from zhongshu.memory_store.columns import RECORD_TABLES, Moment, metadata
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.ownership.bulk import Bulk
from zhongshu.memory_store.ownership.erasure import REBUILT, values_mark
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.search import rows as index
from zhongshu.memory_store.tables import core
from zhongshu.memory_store.tables.erasure import tombstones
from zhongshu.memory_store.tables.tokens import tokens
from zhongshu.memory_store.tables.values import user_values
from zhongshu.policy.erasure.tombstones import clock_mark, marks_of_id
from zhongshu.state.base import zone_named
from zhongshu.state.errors import InputError
from zhongshu.state.facts import StoredFact
from zhongshu.state.memory import Entry
from zhongshu.state.people import Account
from zhongshu.state.records import Record
from zhongshu.state.tenants import Tenant
from zhongshu.state.verdicts import Verdict

Row = dict[str, Any]
_CLASSES = {table: cls for cls, table in RECORD_TABLES.items()}
# A record sets its own timer when it is saved. A file must neither carry a token away nor plant one.
_NOT_MOVED = {core.tenants, core.timers, tokens, *REBUILT}
# The file's tombstones come after its Facts: a Fact may share the start of its id with one.
_FIRST = [*_CLASSES, core.facts]
TABLES = {t.name: t for t in (*_FIRST, *metadata.sorted_tables) if t not in _NOT_MOVED}
"""In the order in which an import needs them."""
_LOCAL = ("tenant", "seq")
"""A row's `seq` means nothing in another database; the order of the rows carries it."""
_VALUES = sa.select(*(c for c in user_values.c if c.name not in ("model", "vectors", *_LOCAL))).where(
    where(user_values)
)
_SESSIONS = (
    sa.select(core.sessions.c.channel, core.facts.c.id.label("fact"))
    .join_from(core.sessions, core.facts, core.sessions.c.seq == core.facts.c.seq)
    .where(where(core.sessions))
    .order_by(core.facts.c.seq)
)


def tenant_names(tx: Tx) -> list[str]:
    """Forgotten tenants too: their tombstones move with the installation."""
    return sorted({*tenants.names(tx), *tx.conn.scalars(sa.select(tombstones.c.tenant).distinct())})


def rows_of(tx: Tx) -> Iterator[tuple[str, Row]]:
    if tenant := tenants.load(tx):
        yield core.tenants.name, tenant.model_dump(exclude={"name"})
    for name, table in TABLES.items():
        in_order = [table.c.seq] if "seq" in table.c else table.primary_key
        whole = sa.select(*(c for c in table.c if table in _CLASSES or c.name not in _LOCAL)).where(
            where(table)
        )
        statement = _SESSIONS if table is core.sessions else _VALUES if table is user_values else whole
        rows = tx.run(statement.order_by(*in_order).execution_options(yield_per=500))
        # SQLAlchemy's names are a subclass of str, which is slow to serialise.
        plain_name, columns = str(name), [str(key) for key in rows.keys()]  # noqa: SIM118 - it is no dict
        cls = _CLASSES.get(table)
        for row in chain.from_iterable(rows.partitions()):
            fields = tx.record(cls, row).model_dump(exclude={*_LOCAL}) if cls else None
            yield plain_name, fields or dict(zip(columns, row, strict=True))


def tally(table: str) -> str | None:
    return "facts" if table == core.facts.name else "records" if TABLES.get(table) in _CLASSES else None


class Merge:
    """Adds one tenant's rows to what is there. A wrong row raises a ValueError.

    End each transaction with `finish`. A `trial` checks the rows, and writes nothing.
    """

    def __init__(self, tx: Tx, *, trial: bool = False) -> None:
        self.tx, self._trial = tx, trial
        self.counts: Counter[str] = Counter()
        self.written: dict[str, None] = {}
        """The Facts and records that it added, or brought up to date, in order."""
        self.present: list[str] = []
        """The Facts and records that were here already."""
        self.forgotten: list[str] = []
        """Facts and records that it added although they were erased here. The caller erases them again."""
        self._versions_here: dict[str, int] = {}
        self._was_empty = next(facts.scan(tx), None) is None
        self._bulk = Bulk(tx, trial=trial)

    def add(self, name: str, given: Row) -> bool:
        """False if the row is here already."""
        table = core.tenants if name == core.tenants.name else TABLES.get(name)
        if table is None:
            raise InputError(f"there is no table {name!r}")
        if table is core.tenants:
            return self._add_tenant(Tenant.model_validate(given | {"name": self.tx.tenant}))
        if table in _CLASSES:
            return self._add_record(_CLASSES[table].model_validate(given | {"tenant": self.tx.tenant}))
        row = vars(_model_of(table).model_validate(given))
        _check_times(row)
        if table is user_values:
            return self._add_value(row | {"model": None, "vectors": None})
        return self._add_fact(row) if table is core.facts else self._add_row(table, row)

    def finish(self) -> None:
        self._bulk.flush()
        # The index follows only after the commit, and until then recall must not trust the entries it holds.
        index.skip(self.tx, Entry.KIND)

    def _add_tenant(self, tenant: Tenant) -> bool:
        zone_named(tenant.zone)
        is_new = self._was_empty or not tenants.load(self.tx)
        if is_new and not self._trial:
            tenants.save(self.tx, tenant)
        return is_new

    def _add_record(self, record: Record) -> bool:
        zone_named(record.zone)
        _check_times(dict(record))
        held = self.tx.get(type(record), record.id)
        if held and held.version >= record.version:
            self.present.append(record.id)
            return False
        if held:
            self._versions_here[record.id] = held.version
        if not self._trial:
            self._save(record, held)
        self.written[record.id] = None
        self.counts["records"] += 1
        # Nothing but an erasure deletes a record, so that is what became of one whose Fact is known here.
        source_erased = not self._bulk.has(core.facts, record.source) and self._has_tombstone(record.source)
        if not held and (self._bulk.has(core.verdicts, record.source) or source_erased):
            self.forgotten.append(record.id)
        return True

    def _save(self, record: Record, held: Record | None) -> None:
        table, earlier = RECORD_TABLES[type(record)], {"version": record.version - 1}
        if held:
            self.tx.update(table, earlier, id=record.id)
        elif record.version > 1:
            self.tx.insert(table, **dict(record) | earlier)
        self.tx.save(record)

    def _has_tombstone(self, fact_id: str) -> bool:
        return any(self._bulk.has(tombstones, mark) for mark in marks_of_id(fact_id))

    def _fact(self, fact_id: str) -> sa.Row[Any] | None:
        if not self._bulk.has(core.facts, fact_id):
            return None
        self._bulk.flush()
        return self.tx.rows(core.facts, id=fact_id).first()

    def _add_fact(self, row: Row) -> bool:
        fact = StoredFact.model_validate(row | {"tenant": self.tx.tenant})
        zone_named(row["zone"])
        is_ours = fact.order is not None  # an erasure may have rewritten the ids in its text
        held = self._fact(fact.id)
        if held and not is_ours and (held.sender, held.text) != (fact.sender, fact.text):
            raise InputError(f"the id {fact.id!r} already belongs to a different Fact here")
        if not self._bulk.add(core.facts, row):
            self.present.append(fact.id)
            return False
        self.written[fact.id] = None
        self.counts["facts"] += 1
        if self._has_tombstone(fact.id) or self._bulk.has(tombstones, _clock_mark(fact, row["zone"])):
            self.forgotten.append(fact.id)
        return True

    def _add_value(self, row: Row) -> bool:
        """Not for a user who was erased here, even if they have come back since."""
        if not isinstance(row["value"], dict) or not all(isinstance(text, str) for text in row["texts"]):
            raise InputError("it is no value of a store")
        if self._bulk.has(tombstones, values_mark(row["admitted"])):
            return False
        if not self._trial and not self.tx.get(Account, row["account"]):
            raise InputError("it is no value of a store")
        if self._bulk.add(user_values, row):
            return True
        held = self.tx.rows(user_values, **{key: row[key] for key in ("account", "namespace", "key")}).first()
        is_later = held is not None and held.updated_at < row["updated_at"]
        if held and is_later and not self._trial:
            self.tx.update(user_values, row, seq=held.seq)
        return is_later

    def _add_row(self, table: sa.Table, row: Row) -> bool:
        if table is core.verdicts:
            _stored_verdict().model_validate(row["body"] | {"tenant": self.tx.tenant, "fact": row["fact"]})
            if self._bulk.has(core.pending, row["fact"]) and not self._trial:
                self._bulk.flush()
                self.tx.delete(core.pending, fact=row["fact"])
        if table is core.changes:
            self._check_history(row)
        if table in (core.sessions, core.pending):
            if not self._bulk.has(core.facts, row["fact"]):
                raise InputError(f"it names the Fact {row['fact']!r}, which the file does not hold")
            if table is core.pending and self._bulk.has(core.verdicts, row["fact"]):
                return False
            if (fact := self._fact(row["fact"])) is None:
                return True  # in a trial, a new Fact has no number
            row = {key: value for key, value in row.items() if key in table.c} | {"seq": fact.seq}
        return self._bulk.add(table, row)

    def _check_history(self, row: Row) -> None:
        """The file may carry a record further only along the history that it has here."""
        if row["version"] <= self._versions_here.get(row["record"], 0):
            here = self.tx.rows(core.changes, record=row["record"], version=row["version"]).first()
            if here and marks_of_id(here.fact)[-1] != marks_of_id(row["fact"])[-1]:
                raise InputError(f"{row['record']} has changed both here and in the file")


def _clock_mark(fact: StoredFact, zone: str) -> str | None:
    return clock_mark(fact.model_copy(update={"at": fact.at.astimezone(zone_named(zone))}))


def _check_times(row: Row) -> None:
    try:
        for value in row.values():
            if isinstance(value, datetime):
                value.astimezone(UTC)
    except OverflowError as error:
        raise InputError("a time falls outside the years 1 to 9999, in UTC") from error


@cache
def _stored_verdict() -> type[Verdict]:
    """Its actions and cards are kept as ids."""
    ids = (tuple[str, ...], ())
    return create_model("verdict", __base__=Verdict, actions=ids, cards=ids)


@cache
def _model_of(table: sa.Table) -> type[BaseModel]:
    def field(column: sa.Column[Any]) -> tuple[Any, Any]:
        if isinstance(column.type, sa.JSON):
            kind: Any = dict[str, Any] if table is core.verdicts else dict[str, Any] | list[Any]
        elif isinstance(column.type, sa.Integer):
            kind = Annotated[int, Field(ge=-(2**63), lt=2**63)]  # the driver's refusal would name no row
        else:
            kind = AwareDatetime if isinstance(column.type, Moment) else column.type.python_type
        return (kind | None, None) if column.nullable else (kind, ...)

    fields: dict[str, Any] = {c.name: field(c) for c in table.c if c.name not in _LOCAL}
    if table is core.sessions:
        fields["fact"] = (str, ...)
    return create_model(table.name, __config__=ConfigDict(extra="forbid"), **fields)
