"""Opening the database, and its transactions."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from pydantic_core import to_jsonable_python

from zhongshu.memory_store import migrations
from zhongshu.memory_store.records import Tx
from zhongshu.state.errors import StaleWriteError, StorageError

LOCK_WAIT = 10.0


class Store:
    def __init__(self, location: str | Path) -> None:
        if "://" in str(location):
            raise StorageError("only a SQLite path is supported as the database")
        self.path = Path(location).expanduser().absolute()
        # Threads queue here instead of polling SQLite's lock.
        self._writing = threading.Lock()
        self.engine = sa.create_engine(
            "sqlite://",
            creator=self.connect,
            poolclass=sa.QueuePool,
            max_overflow=-1,
            hide_parameters=True,
            json_serializer=partial(json.dumps, ensure_ascii=False, default=to_jsonable_python),
        )
        self._create()
        with self.read("") as tx:
            current = migrations.is_current(tx.conn)
        if not current:
            with self.write("") as tx:
                migrations.upgrade(tx.conn)

    def connect(self) -> sqlite3.Connection:
        conn = sqlite3.connect(self.path, timeout=LOCK_WAIT, isolation_level=None, check_same_thread=False)
        conn.execute("PRAGMA synchronous=FULL")
        conn.execute("PRAGMA secure_delete=ON")
        return conn

    @contextmanager
    def read(self, tenant: str) -> Iterator[Tx]:
        with self.explained(), self.engine.connect() as conn:
            yield Tx(conn, tenant)

    @contextmanager
    def write(self, tenant: str) -> Iterator[Tx]:
        """Rolls back unless the block ends normally."""
        with self._writing, self.read(tenant) as tx:
            tx.conn.exec_driver_sql("BEGIN IMMEDIATE")
            yield tx
            tx.conn.commit()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError as error:
            raise StaleWriteError(str(error.orig)) from error
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error))
            if "locked" in cause:
                cause = f"it has been locked by another program for {LOCK_WAIT:.0f} s; try again"
            raise StorageError(f"cannot use the database {self.path}: {cause}") from error

    def _create(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # it holds private chat
        except OSError as error:
            raise StorageError(f"cannot create the database {self.path}: {error.strerror}") from error
        # Switching to WAL does not wait for a lock by itself, and two processes may start together.
        give_up = time.monotonic() + LOCK_WAIT
        with self.explained(), closing(self.connect()) as conn:
            while True:
                try:
                    conn.execute("PRAGMA journal_mode=WAL")
                    return
                except sqlite3.OperationalError as error:
                    if "locked" not in str(error) or time.monotonic() > give_up:
                        raise
                    time.sleep(0.05)
