"""PostgreSQL: advisory locks give each tenant what SQLite's single writer gives the whole file."""

import hashlib
import re
import selectors
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import psycopg
import sqlalchemy as sa
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.types.json import set_json_dumps
from psycopg.types.string import StrDumperUnknown

from zhongshu.memory_store import migrations
from zhongshu.memory_store.backends import base
from zhongshu.memory_store.backends.sqlite import Sqlite
from zhongshu.memory_store.columns import metadata
from zhongshu.state.errors import InputError

if TYPE_CHECKING:
    from langgraph.checkpoint.postgres import PostgresSaver

KEPT_CONNECTIONS = 16
_DEFAULTS = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
# The server frees the locks of a machine that has vanished, and later those of a process that has frozen.
_CONNECTION_WAIT = 10.0
_KEEPALIVES = "SET tcp_keepalives_idle=10; SET tcp_keepalives_interval=5; SET tcp_keepalives_count=3"
_FROZEN_AFTER = "'5min'"
_BEGIN = (
    f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout={_FROZEN_AFTER}"
)
_HELD = """SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
_SAMPLED = "SELECT tablename::text, attname::text FROM pg_stats WHERE schemaname = current_schema()"
_CHECKPOINTS = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")


class Postgres(base.Backend):
    errors = psycopg.Error
    serves_a_fleet = True
    snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ"
    out_of_reach = (
        "PostgreSQL's write-ahead log, WAL archives, base backups, and replicas that lag or are detached",
        "free space in PostgreSQL's files, until it is reused or you run VACUUM FULL",
    )

    def __init__(self, url: str) -> None:
        super().__init__("postgresql+psycopg", pool_size=KEPT_CONNECTIONS, pool_use_lifo=True)
        sa.event.listen(self.engine, "checkout", _refuse_if_lost)
        sa.event.listen(self.engine, "engine_disposed", lambda _: self._turns.close())
        self._turns = _Turns(self.connect)
        parts = _parts_of(url)
        place = ":".join(parts[part] for part in ("host", "port") if part in parts)
        self.name = f"postgresql://{place}/{parts.get('dbname', '')}"
        self.conninfo = make_conninfo(
            "", **_DEFAULTS | parts | {"client_encoding": "UTF8", "fallback_application_name": "zhongshu"}
        )

    def connect(self) -> psycopg.Connection[Any]:
        conn = psycopg.connect(self.conninfo, autocommit=True)
        if (encoding := conn.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
            conn.close()
            raise self.unusable(f"its encoding is {encoding}; create it with ENCODING 'UTF8'")
        conn.execute(f"SET lock_timeout={round(base.LOCK_WAIT * 1000)}; {_KEEPALIVES}")
        conn.adapters.register_dumper(str, _WithoutNul)
        set_json_dumps(base.dump_json, conn)
        return conn

    @contextmanager
    def writing(self, tenant: str, *, synced: bool = True) -> Iterator[sa.Connection]:
        locks = (
            f"{_lock('write', '', shared=True)}; {_lock('write', tenant)}" if tenant else _lock("write", "")
        )
        with self.engine.connect() as conn:
            conn.exec_driver_sql(
                f"{_BEGIN}; {locks}" + ("" if synced else "; SET LOCAL synchronous_commit=off")
            )
            yield conn

    @contextmanager
    def turn(self, tenant: str) -> Iterator[None]:
        with self._turns.trying(_key("turn", tenant)) as taken:
            if taken:
                yield
                return
        with self.engine.connect() as conn:
            # Whoever has it may be waiting for a model.
            conn.exec_driver_sql(f"{_BEGIN}; SET LOCAL lock_timeout=0; {_lock('turn', tenant)}")
            try:
                yield
            finally:
                # A rollback would drop the prepared statements. A lost connection has let go already.
                with suppress(sa.exc.DBAPIError):
                    conn.commit()

    def lock(self, name: str) -> AbstractContextManager[bool]:
        return self._turns.trying(_key("lock", name))

    def in_hand(self, tenants: Collection[str]) -> set[str]:
        if not tenants:
            return set()
        with self.engine.connect() as conn:
            held = set(conn.exec_driver_sql(_HELD).scalars())
        return {tenant for tenant in tenants if held and _key("turn", tenant) in held}

    @staticmethod
    @contextmanager
    def expendable_write(conn: sa.Connection) -> Iterator[None]:
        with cast(psycopg.Connection[Any], conn.connection.driver_connection).transaction():
            wait = base.EXPENDABLE_WAIT_MS
            conn.exec_driver_sql(f"SET LOCAL synchronous_commit=off; SET LOCAL lock_timeout={wait}")
            yield

    def checkpointer(self, stack: ExitStack) -> "PostgresSaver":
        from langgraph.checkpoint.postgres import PostgresSaver
        from psycopg_pool import ConnectionPool

        with self._installing() as conn:
            installer = PostgresSaver(conn)
            # An index built concurrently waits for every other transaction, and those may be waiting for us.
            installer.MIGRATIONS = [step.replace(" CONCURRENTLY", "") for step in installer.MIGRATIONS]
            installer.setup()
        pool: ConnectionPool[Any] = ConnectionPool(
            self.conninfo,
            kwargs={"autocommit": True},
            min_size=1,
            timeout=_CONNECTION_WAIT,
            check=ConnectionPool.check_connection,
            open=False,
        )
        return PostgresSaver(stack.enter_context(pool))

    def install(self, schema: str, script: str) -> None:
        """Run a library's script in a schema of its own, unless that is there."""
        with self._installing() as conn:
            if not conn.execute("SELECT 1 FROM pg_namespace WHERE nspname = %s", [schema]).fetchone():
                conn.execute(f"CREATE SCHEMA {schema}; SET LOCAL search_path={schema}; {script}")

    @contextmanager
    def _installing(self) -> Iterator[psycopg.Connection[Any]]:
        with self.connect() as conn, conn.transaction():
            conn.execute(_lock("install", ""))
            yield conn

    def copy(self, target: Path) -> None:
        with ExitStack() as stack:
            copied = Sqlite(target, create=True)
            stack.callback(copied.engine.dispose)
            out, conn = stack.enter_context(copied.writing("")), stack.enter_context(self.engine.connect())
            migrations.upgrade(out)
            conn.exec_driver_sql(self.snapshot)
            for table in metadata.sorted_tables:
                for page in conn.execute(table.select().execution_options(yield_per=1000)).partitions():
                    out.execute(table.insert(), [row._asdict() for row in page])
            out.commit()

    def compact(self) -> bool:
        """Not VACUUM FULL, which would stop every tenant. ANALYZE renews the planner's samples."""
        tables = ", ".join(f'"{name}"' for name in (*metadata.tables, *_CHECKPOINTS))
        with self.connect() as conn:
            conn.execute(f"VACUUM (ANALYZE, TRUNCATE false) {tables}")
            return _drop_samples_of_empty_tables(conn)

    def explain(self, error: psycopg.Error) -> Exception:
        # The lines after the first may quote a row.
        cause = str(error).partition("\n")[0]
        if isinstance(error, psycopg.DataError | errors.ProgramLimitExceeded):
            return InputError(f"PostgreSQL cannot hold one of the values: {type(error).__name__}")
        return self.locked() if isinstance(error, errors.LockNotAvailable) else self.unusable(cause)


def _drop_samples_of_empty_tables(conn: psycopg.Connection[Any]) -> bool:
    """ANALYZE keeps the old samples of a table with no rows. Giving a column its own type drops them."""
    conn.execute(f"SET lock_timeout={base.EXPENDABLE_WAIT_MS}")
    sampled = set(conn.execute(_SAMPLED).fetchall())
    for name, table in metadata.tables.items():
        texts = [c.name for c in table.c if (name, c.name) in sampled and isinstance(c.type, sa.Text)]
        if texts and not conn.execute(f'SELECT 1 FROM "{name}" LIMIT 1').fetchone():
            changes = ", ".join(f'ALTER "{column}" TYPE text COLLATE "C"' for column in texts)
            try:
                conn.execute(f'ALTER TABLE "{name}" {changes}')
            except errors.LockNotAvailable:
                return False
    return True


class _WithoutNul(StrDumperUnknown):
    """PostgreSQL's text cannot hold NUL, and a model's or a tool's output may."""

    def dump(self, obj: str) -> bytes:
        return obj.replace("\x00", "\ufffd").encode()


class _Turns:
    """One connection holds every turn that was free, so a tenant that waits for a model needs none."""

    def __init__(self, connect: Callable[[], psycopg.Connection[Any]]) -> None:
        self._connect, self._using = connect, threading.Lock()
        self._conn: psycopg.Connection[Any] | None = None

    @contextmanager
    def trying(self, key: int) -> Iterator[bool]:
        with self._using:
            if self._conn is None or _is_lost(self._conn):
                self.close()
                self._conn = self._connect()
                self._conn.execute(f"SET idle_session_timeout={_FROZEN_AFTER}")
            conn = self._conn
            taken = conn.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone() == (True,)
        try:
            yield taken
        finally:
            if taken:
                with self._using, suppress(psycopg.OperationalError):  # a lost connection has let go already
                    conn.execute("SELECT pg_advisory_unlock(%s)", [key])

    def close(self) -> None:
        if self._conn:
            self._conn.close()


def _is_lost(conn: psycopg.Connection[Any]) -> bool:
    """A server speaks to an idle connection only to end it. Unlike a ping, this takes no round trip."""
    if conn.closed:
        return True
    with selectors.DefaultSelector() as selector:
        selector.register(conn.fileno(), selectors.EVENT_READ)
        return bool(selector.select(0))


def _refuse_if_lost(conn: psycopg.Connection[Any], *_: object) -> None:
    if _is_lost(conn):
        raise sa.exc.DisconnectionError  # the pool connects again


def _key(purpose: str, tenant: str) -> int:
    return int.from_bytes(hashlib.sha256(f"zhongshu {purpose} {tenant}".encode()).digest()[:8]) >> 1


def _lock(purpose: str, tenant: str, *, shared: bool = False) -> str:
    return f"SELECT pg_advisory_xact_lock{'_shared' * shared}({_key(purpose, tenant)})"


def _parts_of(url: str) -> dict[str, Any]:
    """The driver's own complaint quotes the URL, and a stray @ or / moves half a password into the host."""
    with suppress(psycopg.Error, UnicodeError):
        parts: dict[str, Any] = conninfo_to_dict(url)
        strays = "@" in parts.get("host", "") + parts.get("dbname", "")
        if not strays and re.fullmatch(r"[\d,]*", parts.get("port", "")):
            return parts
    raise InputError(
        "the database URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/NAME; "
        "in a password, write @ as %40, / as %2F and % as %25"
    )
