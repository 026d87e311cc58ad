"""Opening the database, and its transactions."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sa

from zhongshu.memory_store import migrations
from zhongshu.memory_store.backends.base import Backend
from zhongshu.memory_store.backends.sqlite import Sqlite
from zhongshu.memory_store.deferred import Deferred
from zhongshu.memory_store.locks import Locks
from zhongshu.memory_store.records import Tx
from zhongshu.state.errors import InputError, NoDatabaseError, StaleWriteError


class Store:
    def __init__(self, location: str | Path, *, create: bool = True) -> None:
        self.backend = _backend_for(str(location), create=create)
        self.locks = Locks(self.backend.lock)
        self.deferred = Deferred()
        """A tenant's are written before its next read or write in this process."""
        self._turns: dict[str, threading.RLock] = defaultdict(threading.RLock)
        self._in_turn: set[str] = set()
        with self.read("") as tx:
            current, exists = migrations.is_current(tx.conn), migrations.has_run(tx.conn)
        self.upgraded = exists and not current
        if not (exists or create):
            self.close()
            raise NoDatabaseError(self.backend.name)
        if not current:
            with self.write("") as tx:
                migrations.upgrade(tx.conn)

    @contextmanager
    def read(self, tenant: str, *, settled: bool = True) -> Iterator[Tx]:
        if settled:
            self.deferred.run(tenant)
        with self.explained(), self.backend.engine.connect() as conn:
            yield Tx(conn, tenant)

    @contextmanager
    def write(self, tenant: str, *, synced: bool = True) -> Iterator[Tx]:
        """What it reads of the tenant stays true until it ends. Rolls back unless the block ends normally."""
        self.deferred.run(tenant)
        with self.explained(), self.backend.writing(tenant, synced=synced) as conn:
            yield Tx(conn, tenant)
            conn.commit()

    @contextmanager
    def expendable_write(self, tenant: str) -> Iterator[Tx]:
        with self.read(tenant, settled=False) as tx, self.backend.expendable_write(tx.conn):
            yield tx

    @contextmanager
    def turn(self, tenant: str) -> Iterator[None]:
        """One judge of a tenant's Facts at a time. It holds up no write, and its holder may enter again."""
        with self._turns[tenant], ExitStack() as stack:
            if tenant not in self._in_turn:
                with self.explained():
                    stack.enter_context(self.backend.turn(tenant))
                self._in_turn.add(tenant)
                stack.callback(self._in_turn.remove, tenant)
            yield

    def close(self) -> None:
        self.deferred.finish()
        self.backend.engine.dispose()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError as error:
            raise StaleWriteError(str(error.orig).partition("\n")[0]) from error
        except (sa.exc.DBAPIError, self.backend.errors) as error:
            raise self.backend.explain(getattr(error, "orig", error)) from error
        except sa.exc.StatementError as error:
            if isinstance(error.orig, OverflowError):
                raise InputError("a time falls outside the years 1 to 9999, in UTC") from error
            raise


def _backend_for(location: str, *, create: bool) -> Backend:
    scheme, is_url, rest = location.strip().partition("://")
    if not is_url:
        return Sqlite(Path(location).expanduser().absolute(), create=create)
    if scheme.partition("+")[0] not in ("postgresql", "postgres"):
        raise InputError("the database must be a SQLite path or a postgresql:// URL")
    try:
        from zhongshu.memory_store.backends.postgres import Postgres
    except ImportError as error:
        raise InputError(
            "PostgreSQL needs its driver; in Zhongshu's clone, run: pip install '.[postgres]'"
        ) from error
    return Postgres(f"postgresql://{rest}")
