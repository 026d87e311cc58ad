"""SQLite: one file, and one writer at a time."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, cast

import sqlalchemy as sa

from zhongshu.memory_store.backends import base
from zhongshu.memory_store.migrations import VERSION_TABLE
from zhongshu.state.base import short_hash
from zhongshu.state.errors import NoDatabaseError, StorageError

if TYPE_CHECKING:
    from langgraph.checkpoint.sqlite import SqliteSaver


def table_names(conn: sqlite3.Connection) -> set[str]:
    rows = conn.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
    return {name for (name,) in rows}


class Sqlite(base.Backend):
    errors = sqlite3.Error
    snapshot = "BEGIN"

    def __init__(self, path: Path, *, create: bool = True) -> None:
        if not (create or path.exists()):
            raise NoDatabaseError(str(path))
        super().__init__("sqlite")
        self.name, self._path = str(path), path
        self.files = tuple(Path(f"{path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm"))
        # Threads queue here instead of polling SQLite's lock.
        self._writing = threading.Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # it holds private chat
        except OSError as error:
            raise StorageError(f"cannot create the database {path}: {error.strerror}") from error
        self._switch_to_wal()

    def _switch_to_wal(self) -> None:
        """The switch does not wait for a lock by itself, and two processes may start together."""
        give_up = time.monotonic() + base.LOCK_WAIT
        while True:
            try:
                with closing(self.connect()) as conn:
                    tables = table_names(conn)
                    if tables and VERSION_TABLE not in tables:
                        raise self.unusable("it is another program's, and was left as it is; name a new file")
                    conn.execute("PRAGMA journal_mode=WAL")
                return
            except sqlite3.Error as error:
                if "locked" not in str(error) or time.monotonic() > give_up:
                    raise self.explain(error) from error
                time.sleep(0.05)

    def connect(self) -> sqlite3.Connection:
        conn = sqlite3.connect(
            self._path, timeout=base.LOCK_WAIT, isolation_level=None, check_same_thread=False
        )
        conn.execute("PRAGMA synchronous=FULL")
        conn.execute("PRAGMA secure_delete=ON")
        return conn

    @contextmanager
    def writing(self, tenant: str, *, synced: bool = True) -> Iterator[sa.Connection]:
        with self._writing, self.engine.connect() as conn:
            driver = cast(sqlite3.Connection, conn.connection.driver_connection)
            driver.execute(f"PRAGMA synchronous={'FULL' if synced else 'NORMAL'}")
            conn.exec_driver_sql("BEGIN IMMEDIATE")
            yield conn

    def give_way(self) -> None:
        """A writer in another process polls for the lock, ten times a second."""
        time.sleep(0.12)

    def turn(self, tenant: str) -> AbstractContextManager[None]:
        """Two processes on one file may both judge a Fact. Only one verdict commits."""
        return nullcontext()

    @contextmanager
    def lock(self, name: str) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        lock = FileLock(f"{self.files[0]}-lock-{short_hash(name)}", mode=0o600, thread_local=False)
        with ExitStack() as stack:
            try:
                stack.enter_context(lock.acquire(blocking=False))
            except Timeout:
                pass
            except OSError as error:
                raise self.unusable(error.strerror) from error
            yield lock.is_locked

    @staticmethod
    @contextmanager
    def expendable_write(conn: sa.Connection) -> Iterator[None]:
        """A power cut may lose it, but in WAL mode cannot damage the database."""
        driver = cast(sqlite3.Connection, conn.connection.driver_connection)
        driver.executescript(f"PRAGMA synchronous=NORMAL; PRAGMA busy_timeout={base.EXPENDABLE_WAIT_MS}")
        try:
            with driver:
                driver.execute("BEGIN IMMEDIATE")
                yield
        finally:
            usual = round(base.LOCK_WAIT * 1000)
            driver.executescript(f"PRAGMA synchronous=FULL; PRAGMA busy_timeout={usual}")

    def checkpointer(self, stack: ExitStack) -> "SqliteSaver":
        from langgraph.checkpoint.sqlite import SqliteSaver

        conn = stack.enter_context(closing(self.connect()))
        conn.execute("PRAGMA synchronous=NORMAL")  # a checkpoint can be rebuilt from SQL
        saver = SqliteSaver(conn)
        saver.setup()
        return saver

    def copy(self, target: Path) -> None:
        with closing(self.connect()) as conn, closing(sqlite3.connect(target)) as copied:
            conn.backup(copied)
            copied.execute("PRAGMA journal_mode=DELETE")
            (finding,) = copied.execute("PRAGMA quick_check(1)").fetchone()
        if finding != "ok":
            raise StorageError(f"the database {self.name} is damaged, so no backup was made: {finding}")

    def compact(self) -> bool:
        """False if another program's open read keeps old pages alive in the log."""
        with closing(self.connect()) as conn:
            # secure_delete zeroes a deleted row, but not the copies that splitting a page left behind.
            conn.execute("VACUUM")
            blocked, _, _ = conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not blocked

    def explain(self, error: sqlite3.Error) -> StorageError:
        if "disk I/O" in str(error):  # how SQLite reports a quota, or no room for the log's index
            return self.unusable(f"{error}; the disk may be full")
        return self.locked() if "locked" in str(error) else self.unusable(error)
