"""The database as a file: a steady view of it, a copy of it, and clearing it of deleted text."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from zhongshu.memory_store.database import Store
from zhongshu.memory_store.records import Tx
from zhongshu.state.errors import StorageError


@contextmanager
def snapshot(store: Store, tenant: str) -> Iterator[Tx]:
    """Reads that all see one moment, whatever is written meanwhile."""
    with store.read(tenant) as tx:
        tx.conn.exec_driver_sql("BEGIN")
        yield tx


def copy(store: Store, target: Path) -> None:
    """One whole, checked file, taken while others go on writing."""
    with store.explained(), closing(store.connect()) as conn, closing(sqlite3.connect(target)) as copied:
        conn.backup(copied)
        copied.execute("PRAGMA journal_mode=DELETE")
        (finding,) = copied.execute("PRAGMA quick_check(1)").fetchone()
    if finding != "ok":
        raise StorageError(f"the database {store.path} is damaged, so no backup was made: {finding}")


def compact(store: Store) -> bool:
    """False if another program's open read keeps old pages alive in the log."""
    with store.explained(), closing(store.connect()) as conn:
        # secure_delete zeroes a deleted row, but not the copies that splitting a page left behind.
        conn.execute("VACUUM")
        blocked, _, _ = conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not blocked
