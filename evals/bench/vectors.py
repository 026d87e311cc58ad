"""Whether pgvector would beat the index in memory: `python -m evals.bench.vectors [SIZE ...]`.

Both find the 100 nearest of one tenant's vectors, exactly. It needs a PostgreSQL that has the extension.
"""

import sys
from contextlib import closing

import numpy as np

from evals.bench.workers import cpu
from tests.store import postgres
from zhongshu.memory_store.database import Store
from zhongshu.memory_store.search import rows, shelves
from zhongshu.memory_store.tables.search import documents

WIDTH, QUERIES = 384, 30
_MADE = f"SELECT array_agg(random() - 0.5)::halfvec({WIDTH}) FROM generate_series(n + 1, n + {WIDTH})"


def measure(server: postgres.Server, size: int) -> None:
    vectors = np.random.default_rng(size).integers(-127, 127, (size, WIDTH), np.int8)
    query, head = rows.Vector(1, vectors[0].tobytes()), rows.Head("first", size)
    same = {"tenant": "acme", "kind": "fact", "at": 0, "thread": 0, "length": 1, "terms": b"word", "model": 1}
    with closing(Store(server.new_database())) as store, store.read("acme") as tx:
        run = tx.conn.exec_driver_sql
        made = [same | {"seq": n, "id": str(n), "vector": v.tobytes()} for n, v in enumerate(vectors, 1)]
        tx.conn.execute(documents.insert(), made)
        run("CREATE EXTENSION vector")
        run(f"CREATE TABLE theirs AS SELECT n, ({_MADE}) AS v FROM generate_series(1, {size}) AS n")
        run("VACUUM ANALYZE")
        for what, times in (("in memory, with loading it", 1), ("in memory", QUERIES)):
            with cpu(server, f"{size:,} vectors, {what}", times):
                for _ in range(times):
                    with shelves.opened(tx, "fact", head, query) as shelf:
                        np.argpartition(shelf.cosines(query), -100)
        with cpu(server, f"{size:,} vectors, pgvector", QUERIES):
            for _ in range(QUERIES):
                run("SELECT n FROM theirs ORDER BY v <=> %s::halfvec LIMIT 100", (str(vectors[0].tolist()),))


if __name__ == "__main__":
    with postgres.Server(postgres.binaries() or sys.exit(postgres.MISSING)) as started:
        for given in sys.argv[1:] or (10_000, 100_000):
            measure(started, int(given))
