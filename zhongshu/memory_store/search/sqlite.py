"""The only part of search that is particular to SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import sqlalchemy as sa

from zhongshu.memory_store.database import LOCK_WAIT
from zhongshu.memory_store.records import Tx

PATIENCE_MS = 250
_UNWRITABLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL)


@contextmanager
def expendable_write(tx: Tx) -> Iterator[None]:
    """For one statement on a reading connection. It waits for no disk, and never makes the read fail.

    A power cut may lose it, but in WAL mode cannot damage the database.
    """
    conn = cast(sqlite3.Connection, tx.conn.connection.driver_connection)
    if conn.in_transaction:  # it already holds the lock, and will commit with the rest
        yield
        return
    conn.executescript(f"PRAGMA synchronous=NORMAL; PRAGMA busy_timeout={PATIENCE_MS}")
    try:
        yield
    except sa.exc.OperationalError as error:
        if cast(sqlite3.Error, error.orig).sqlite_errorcode & 0xFF not in _UNWRITABLE:
            raise
    finally:
        conn.executescript(f"PRAGMA synchronous=FULL; PRAGMA busy_timeout={LOCK_WAIT * 1000:.0f}")
