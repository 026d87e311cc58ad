"""The export file: one JSON document, written and read a row at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, compress, islice
from pathlib import Path
from typing import IO, Any

import ijson
import sqlalchemy as sa
from pydantic import ValidationError
from pydantic_core import to_json

from zhongshu.memory_store.database import Store
from zhongshu.memory_store.ownership import files, transfer
from zhongshu.memory_store.records import Tx, where
from zhongshu.memory_store.tables.erasure import tombstones
from zhongshu.memory_store.tables.search import documents
from zhongshu.services.env import Env
from zhongshu.services.search import indexing
from zhongshu.state.base import Model, explain
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.facts import Name
from zhongshu.state.tenants.ownership import Transfer

FORMAT, VERSION = "zhongshu", 1
BATCH = 5000
"""Rows imported in one transaction, so that other writers get their turn."""


class Line(Model):
    tenant: Name
    table: str
    row: dict[str, Any]


def write(store: Store, tenants: Sequence[str], out: IO[bytes]) -> Transfer:
    counts: Counter[str] = Counter()
    out.write(to_json({"format": FORMAT, "version": VERSION, "rows": []}).removesuffix(b"]}"))
    with files.snapshot(store, "") as tx:
        for tenant in tenants:
            for table, row in transfer.rows_of(Tx(tx.conn, tenant)):
                line = to_json({"tenant": tenant, "table": table, "row": row}, inf_nan_mode="null")
                out.write((b",\n" if counts else b"\n") + line)
                counts[table] += 1
    out.write(b"\n]}\n")
    tallies: Counter[str | None] = Counter()
    for table, count in counts.items():
        tallies[transfer.tally(table)] += count
    return Transfer(tenants=tuple(tenants), facts=tallies["facts"], records=tallies["records"])


def read(env: Env, source: str | Path, into: str | None) -> Transfer:
    """The whole file is checked first, with no lock. Then what is new in it is written, a batch at a time."""
    with files.snapshot(env.store, "") as tx:
        trial = _Import(env, source, into, trial=True)
        news = bytearray(trial.add(tx, number, given) for number, given in enumerate(rows_in(source), 1))
    # What was forgotten here is written and erased again in one transaction, so that nobody ever sees it.
    at_once = any(merge.forgotten for merge in trial.merges.values())
    real = _Import(env, source, into, trial=False)
    rows = compress(enumerate(rows_in(source), 1), news)
    while batch := list(islice(rows, BATCH)):
        with env.store.write("") as tx:
            for number, given in chain(batch, rows if at_once else ()):
                real.add(tx, number, given)
            for merge in real.merges.values():
                merge.tx.conn = tx.conn
                merge.finish()
                _forget_again(merge)
        real.outcome = "The rows before it may have been imported."
        if len(batch) == BATCH:
            env.store.backend.give_way()
    for name, tried in trial.merges.items():
        _settle(env, tried.tx.tenant, tried.present, real.merges[name].written if name in real.merges else ())
    counts = sum((merge.counts for merge in real.merges.values()), Counter[str]())
    counts["present"] = sum(len(merge.present) for merge in trial.merges.values())
    return Transfer.model_validate(
        {"tenants": [merge.tx.tenant for merge in trial.merges.values()], **counts}
    )


class _Import:
    """One pass over a file's rows. A `trial` writes nothing."""

    def __init__(self, env: Env, source: str | Path, into: str | None, *, trial: bool) -> None:
        self._env, self._source, self._into, self._trial = env, source, into, trial
        self.merges: dict[str, transfer.Merge] = {}
        self.outcome = "Nothing was imported."

    def add(self, tx: Tx, number: int, given: Any) -> bool:
        """Whether the row is new here."""
        try:
            line = Line.model_validate(given)
            if line.tenant not in self.merges:
                name = _destination(self._env, line, self._into, self.merges)
                self.merges[line.tenant] = transfer.Merge(Tx(tx.conn, name), trial=self._trial)
            merge = self.merges[line.tenant]
            merge.tx.conn = tx.conn
            return merge.add(line.table, line.row)
        except (ValueError, LookupError, OverflowError) as error:
            cause = explain(error) if isinstance(error, ValidationError) else error
            raise InputError(f"{self._source}, row {number}: {cause}. {self.outcome}") from error


def _settle(env: Env, tenant: str, present: Iterable[str], written: Iterable[str]) -> None:
    """The file may hold what an old `forget` left, and an earlier import may have been cut off."""
    from zhongshu.services.erasure import leftovers

    with env.store.write(tenant) as tx:
        if tx.rows(tombstones).first():
            leftovers.clean(tx)
    with env.store.read(tenant) as tx:
        indexed = set(tx.run(sa.select(documents.c.id).where(where(documents))).scalars())
    indexing.refresh(env, tenant, [*(key for key in present if key not in indexed), *written])


def _destination(env: Env, line: Line, into: str | None, earlier: dict[str, transfer.Merge]) -> str:
    if into and earlier:
        raise InputError("the file holds several tenants, so it cannot go into one")
    if env.principal.tenant not in (None, into or line.tenant):
        raise RefusedError(f"this caller is bound to the tenant {env.principal.tenant!r}")
    return into or line.tenant


def _forget_again(merge: transfer.Merge) -> None:
    """The same erasure again finds the copies that an older export holds, linked or not."""
    from zhongshu.services.erasure import carry_out
    from zhongshu.services.erasure.copies import Copies
    from zhongshu.services.erasure.scope import Scope

    if not merge.forgotten:
        return
    scope = Scope(merge.tx, spares=lambda record: record.id not in merge.written)
    for any_id in merge.forgotten:
        scope.take_fact(any_id)
        if record := merge.tx.any_record(any_id):
            scope.take_record(record)
    copies = Copies(scope)
    # What was here before has been through the erasure once.
    scope.facts = {key: fact for key, fact in scope.facts.items() if key in merge.written}
    scope.records = {key: record for key, record in scope.records.items() if key in merge.written}
    carry_out.erase(copies)
    merge.counts.subtract({"facts": len(scope.facts), "records": len(scope.records)})
    merge.counts["forgotten"] = len(scope.facts) + len(scope.records)


def rows_in(source: str | Path) -> Iterator[Any]:
    return map(_with_floats, parsed(source))


def parsed(source: str | Path) -> Iterator[Any]:
    """The rows, with each fraction as a Decimal."""

    def at(prefix: str) -> Iterator[Any]:
        stream.seek(0)
        yield from ijson.items(stream, prefix)

    try:
        with Path(source).expanduser().open("rb") as stream:
            has_rows = ("rows", "start_array", None) in ijson.parse(stream)
            if not has_rows or next(at("format"), None) != FORMAT:
                raise InputError(f"{source} is no Zhongshu export; a file of Facts is read by `ingest`")
            if (version := next(at("version"), None)) != VERSION:
                raise InputError(
                    f"{source} is in format {version}, and this release reads {VERSION}. Upgrade zhongshu."
                )
            yield from at("rows.item")
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from error
    except (ijson.JSONError, UnicodeError) as error:
        raise InputError(
            f"{source} is cut short, or is not the JSON that `export` writes. Nothing was imported."
        ) from error


def _with_floats(value: Any) -> Any:
    """The parser's own float mode overflows on an integer beyond 64 bits, which an event's data may hold."""
    if isinstance(value, dict):
        return {key: _with_floats(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_with_floats, value))
    return float(value) if isinstance(value, Decimal) else value
