"""The export file: one JSON document, written and read a row at a time."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError
from pydantic_core import to_json

from zhongshu.memory_store import files, transfer
from zhongshu.memory_store.database import Store
from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.tables.core import workspaces
from zhongshu.nodes import indexing
from zhongshu.nodes.env import Env
from zhongshu.state.base import Model, explain
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.facts import Name
from zhongshu.state.ownership import Transfer

FORMAT, VERSION = "zhongshu", 1


class Line(Model):
    tenant: Name
    table: str
    row: dict[str, Any]


@contextmanager
def replacing(store: Store, target: str | Path) -> Iterator[Path]:
    """A private file that takes the target's place only once it is whole."""
    path = Path(target).expanduser().resolve()
    if path in store.backend.files:
        raise InputError(f"{target} is the database itself; choose another file")
    if path.exists() and not path.is_file():
        raise InputError(f"{target} is not a plain file; name a file to write")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".zhongshu-") as folder:
            partial = Path(folder, path.name)
            partial.touch(mode=0o600)
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from error


def write(store: Store, tenants: Sequence[str], out: IO[bytes]) -> Transfer:
    counts: Counter[str | None] = Counter()
    out.write(to_json({"format": FORMAT, "version": VERSION, "rows": []}).removesuffix(b"]}"))
    with files.snapshot(store, "") as tx:
        for tenant in tenants:
            for table, row in transfer.rows_of(Tx(tx.conn, tenant)):
                line = to_json({"tenant": tenant, "table": table, "row": row}, inf_nan_mode="null")
                out.write((b",\n" if counts else b"\n") + line)
                counts[transfer.tally(table)] += 1
    out.write(b"\n]}\n")
    return Transfer(tenants=tuple(tenants), facts=counts["facts"], records=counts["records"])


def read(env: Env, source: str | Path, into: str | None) -> Transfer:
    """All of the file or none of it, in one transaction."""
    merges: dict[str, transfer.Merge] = {}
    with env.store.write("") as tx:
        for number, given in enumerate(_rows_in(source), 1):
            try:
                line = Line.model_validate(given)
                if line.tenant not in merges:
                    merges[line.tenant] = transfer.Merge(Tx(tx.conn, _destination(env, line, into, merges)))
                merges[line.tenant].add(line.table, line.row)
            except (ValueError, LookupError, OverflowError) as error:
                cause = explain(error) if isinstance(error, ValidationError) else error
                raise InputError(f"{source}, row {number}: {cause}. Nothing was imported.") from error
        for merge in merges.values():
            merge.finish()
            _forget_again(merge)
            merge.tx.delete(workspaces)
    for merge in merges.values():
        indexing.refresh(env, merge.tx.tenant, merge.written)
    counts = sum((merge.counts for merge in merges.values()), Counter[str]())
    return Transfer.model_validate({"tenants": [merge.tx.tenant for merge in merges.values()], **counts})


def _destination(env: Env, line: Line, into: str | None, earlier: dict[str, transfer.Merge]) -> str:
    if into and earlier:
        raise InputError("the file holds several tenants, so it cannot go into one")
    if env.principal.tenant not in (None, into or line.tenant):
        raise RefusedError(f"this caller is bound to the tenant {env.principal.tenant!r}")
    return into or line.tenant


def _forget_again(merge: transfer.Merge) -> None:
    """The same erasure again finds the copies that an older export holds, linked or not."""
    from zhongshu.nodes.erasure import carry_out
    from zhongshu.nodes.erasure.copies import Copies
    from zhongshu.nodes.erasure.scope import Scope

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


def _rows_in(source: str | Path) -> Iterator[Any]:
    import ijson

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
            yield from map(_with_floats, at("rows.item"))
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
