"""Workers on a PostgreSQL that it starts itself: `python -m evals.bench.workers [speedup] [costs]`.

speedup  two worker processes against one, with a model on loopback that takes 200 ms
costs    what the sizing sheet rests on, for one worker with the local reader; Linux only
"""

import itertools
import os
import random
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from queue import Queue

from evals.bench.recall import PARTS, PEOPLE
from tests.store import postgres
from tests.workers import fleet
from zhongshu import Fact, Verdict, Zhongshu
from zhongshu.memory_store import facts
from zhongshu.memory_store.columns import metadata
from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.tables.core import pending, timers
from zhongshu.policy import stamping
from zhongshu.runtime import clockwork
from zhongshu.runtime.shifts import TENANTS_AT_ONCE
from zhongshu.runtime.workers import Worker

MODEL_SECONDS = 0.2
FACTS, TENANTS = 400, 10_000


def facts_a_second(server: postgres.Server, count: int, at_once: int) -> float:
    """From a backlog's first model call to its last verdict. Its tenants would fill two workers."""
    calls: list[tuple[str, float]] = []
    numbers = itertools.count()

    def on_call(name: str, *_: object) -> None:
        calls.append((name, time.monotonic()))
        time.sleep(MODEL_SECONDS)

    def clear_backlog(each: int) -> None:
        with zs.env.store.write("") as tx:  # all at once, so that storing is not what is timed
            for number, tenant in itertools.product(itertools.islice(numbers, each), range(2 * at_once)):
                within, fact = Tx(tx.conn, f"t{tenant}"), fleet.foreign(f"t{tenant}", number)
                owned = zs.env.stored_tenant(within)
                facts.append(within, stamping.stamp(fact, zs.env.principal, owned, UTC, live=True))
        fleet.until_idle(zs)

    db = server.new_database()
    with (
        Zhongshu(db, "Dana") as zs,
        fleet.model(on_call) as url,
        fleet.workers(count, db, url, "--at-once", str(at_once)),
    ):
        while len({name for name, _ in calls}) < count:  # until each has loaded its reader
            clear_backlog(2)
        calls.clear()
        clear_backlog(15)
        return len(calls) / (time.monotonic() - calls[0][1])


def speedup(server: postgres.Server) -> None:
    for at_once in (2, TENANTS_AT_ONCE):
        one, two = (facts_a_second(server, count, at_once) for count in (1, 2))
        print(f"--at-once {at_once}: {one:.1f} Facts/s with one worker, {two:.1f} with two: {two / one:.2f}x")


def server_cpu(server: postgres.Server) -> float:
    """Seconds spent by the postmaster and by its children, living or not."""
    first = (server.folder / "data/postmaster.pid").read_text().split()[0]
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15])) if first in (path.parent.name, fields[1]) else 0
    return ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def cpu(server: postgres.Server, what: str, times: int) -> Iterator[None]:
    ours, theirs = time.process_time(), server_cpu(server)
    yield
    ours, theirs = time.process_time() - ours, server_cpu(server) - theirs
    print(f"{what}: {ours * 1000 / times:.1f} ms of CPU here, {theirs * 1000 / times:.1f} in PostgreSQL")


def chat(draw: random.Random, number: int) -> Fact:
    """One message in ten is a promise."""
    talk, promise = " ".join(map(draw.choice, PARTS)), f"I will send the {draw.choice(PARTS[0])} by Friday"
    said = {"sender": draw.choice(PEOPLE), "text": talk if number % 10 else promise}
    return Fact(id=f"m{number}", tenant=f"t{number // 10 % 8}", at=datetime.now(UTC), **said)


def costs(server: postgres.Server) -> None:
    draw, verdicts = random.Random(1), Queue()
    with Zhongshu(server.new_database(), "Dana") as zs:

        def ask(query: str) -> int:
            with zs.env.store.read("") as tx:
                return tx.conn.exec_driver_sql(query).scalar_one()

        size = "SELECT " + "+".join(f"pg_total_relation_size('{name}')" for name in metadata.tables)
        for number in range(80):
            zs.ingest(chat(draw, number))
        before = ask(size)
        with cpu(server, "storing a Fact", FACTS):
            for number in range(80, 80 + FACTS):
                zs.submit(chat(draw, number))
        with Worker(zs.engine, on_event=lambda event: isinstance(event, Verdict) and verdicts.put(event)):
            with cpu(server, "judging a Fact in a backlog", FACTS):
                for _ in range(FACTS):
                    verdicts.get()
            print(f"disk for a Fact: {(ask(size) - before) / FACTS / 1000:.1f} KB")
            print(
                "connections:",
                ask("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"),
            )
            print(f"memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
            fleet.until_idle(zs)
            later = {"verb": "wake", "version": 1, "due": datetime.now(UTC) + timedelta(days=9), "live": True}
            with zs.env.store.write("") as tx:
                rows = [later | {"tenant": f"t{n % TENANTS}", "subject": str(n)} for n in range(10 * TENANTS)]
                tx.conn.execute(timers.insert(), rows)
                tx.conn.exec_driver_sql("ANALYZE")
            with cpu(server, f"an idle second, with {len(rows):,} timers in {TENANTS:,} tenants", 5):
                time.sleep(5)
            waits = []
            with cpu(server, "a Fact that comes alone, with storing, its job and the polls", 30):
                for number in range(1000, 1030):
                    began, fact = time.monotonic(), zs.submit(chat(draw, number))
                    while verdicts.get().fact != fact.id:
                        pass
                    waits.append(time.monotonic() - began)
            print(f"from submit to verdict: median {statistics.median(waits):.2f} s")
        with zs.env.store.write("") as tx:
            rows = [{"tenant": f"t{n}", "fact": "x", "seq": n, "failures": 0} for n in range(TENANTS)]
            tx.conn.execute(pending.insert(), rows)
        with cpu(server, f"listing {TENANTS:,} tenants that all have work", 10):
            for _ in range(10):
                clockwork.tenants_with_work(zs.engine)


if __name__ == "__main__":
    with postgres.Server(postgres.binaries() or sys.exit(postgres.MISSING), durable=True) as started:
        for part in sys.argv[1:] or ("speedup", "costs"):
            {"speedup": speedup, "costs": costs}[part](started)
