"""Writing a backup or an export: whole or not at all, and never over a file that holds more."""

import os
import shutil
import signal
import sqlite3
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from zhongshu.memory_store.backends.sqlite import table_names
from zhongshu.memory_store.columns import metadata
from zhongshu.memory_store.database import Store
from zhongshu.memory_store.judging import facts
from zhongshu.memory_store.migrations import VERSION_TABLE
from zhongshu.runtime import archive, readable
from zhongshu.state.base import short_hash
from zhongshu.state.errors import InputError, RefusedError

Kind = Literal["Markdown", "export", "backup"]
_OPENINGS: dict[Kind, bytes] = {
    "backup": b"SQLite format 3",
    "export": b'{"format":"zhongshu"',
    "Markdown": b"# Zhongshu: ",
}
_CHECKPOINTER_TABLES = ("checkpoints", "writes")
# A timer's or a result's Fact leaves no tombstone, so its absence shows nothing.
_NEWEST = """SELECT tenant, id, max(seq) FROM facts
    WHERE kind NOT IN ('timer', 'action_result') GROUP BY tenant"""


@contextmanager
def replacing(
    store: Store, target: str | Path, kind: Kind, tenants: Sequence[str], *, force: bool
) -> Iterator[Path]:
    """A private file that takes the target's place only once it is whole."""
    path = Path(target).expanduser().resolve()
    if path in store.backend.files:
        raise InputError(f"{target} is the database itself; choose another file")
    if path.exists() and not path.is_file():
        raise InputError(f"{target} is not a plain file; name a file to write")
    if Path(f"{path}-wal").exists():
        raise InputError(f"{target} is a database that is in use; choose another file")
    try:
        if path.exists() and not force and (loss := _loss(store, path, kind, tenants)):
            raise RefusedError(
                f"{target} {loss}, and was left as it is. Choose another file, or add --force."
            )
        prefix = f".zhongshu-{short_hash(path.name)}-"
        for left in path.parent.glob(f"{prefix}*"):  # by a process that was killed outright
            shutil.rmtree(left)
        with _unwinding_on_signals(), tempfile.TemporaryDirectory(dir=path.parent, prefix=prefix) as folder:
            partial = Path(folder, path.name)
            partial.touch(mode=0o600)
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from error


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """By default these end the process with no cleanup. A host's own handlers are left alone."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    on_main = threading.current_thread() is threading.main_thread()
    ending = (one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP") and on_main)
    taken = [one for one in ending if signal.getsignal(one) is signal.SIG_DFL]
    try:
        for one in taken:
            signal.signal(one, leave)
        yield
    finally:
        for one in taken:
            signal.signal(one, signal.SIG_DFL)


def _loss(store: Store, path: Path, kind: Kind, tenants: Sequence[str]) -> str | None:
    """What replacing the file would lose. An earlier copy of this same data loses nothing."""
    with path.open("rb") as old:
        opening = old.read(32)
    if not opening:
        return None
    if not opening.startswith(_OPENINGS[kind]):
        return f"is not a Zhongshu {kind} file"
    try:
        if kind == "backup" and (others := _foreign_tables(path)):
            return f"holds another program's table, {min(others)!r}"
        newest = _NEWEST_IN[kind](path)
    except (sqlite3.Error, InputError, LookupError, TypeError, UnicodeError):
        return f"cannot be read as a Zhongshu {kind} file"
    for tenant, fact_id in newest.items():
        with store.read(tenant) as tx:
            if tenant not in tenants or not (facts.get(tx, fact_id) or facts.has_tombstone(tx, fact_id)):
                return f"holds Facts of the tenant {tenant!r} that the new file would lack"
    return None


def _opened(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True))


def _foreign_tables(path: Path) -> set[str]:
    with _opened(path) as conn:
        return table_names(conn) - {*metadata.tables, VERSION_TABLE, *_CHECKPOINTER_TABLES}


def _newest_in_backup(path: Path) -> dict[str, str]:
    with _opened(path) as conn:
        return {tenant: fact_id for tenant, fact_id, _ in conn.execute(_NEWEST)}


def _newest_in_export(path: Path) -> dict[str, str]:
    held = (line for line in archive.parsed(path) if line["table"] == "facts")
    return {
        one["tenant"]: one["row"]["id"]
        for one in held
        if one["row"]["kind"] not in ("timer", "action_result")
    }


_NEWEST_IN = {"backup": _newest_in_backup, "export": _newest_in_export, "Markdown": readable.newest_in}
