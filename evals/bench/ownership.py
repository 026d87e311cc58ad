"""Times forget, export and backup: `python -m evals.bench.ownership [SIZE ...]`.

The Facts and their verdicts are written straight to the tables, with no search index.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from zhongshu import Fact, Zhongshu
from zhongshu.memory_store.tables.core import facts, verdicts
from zhongshu.policy.stamping import stamp

START = datetime(2026, 1, 5, tzinfo=UTC)


def fill(zs: Zhongshu, size: int) -> None:
    tenant = zs.configure()
    with zs.env.store.write(tenant.name) as tx:
        for number in range(size):
            text = f"the build for ticket {number} is through, and the notes are in the usual place"
            said = Fact(at=START + timedelta(minutes=number), sender=f"person {number % 20}", text=text)
            fact = stamp(said, zs.env.principal, tenant, UTC, live=False)
            tx.insert(facts, **dict(fact), zone="UTC")
            tx.insert(verdicts, fact=fact.id, weighty=False, body={"reason": "ordinary talk"})


def timed(name: str, size: int, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{name:>8} among {size} Facts: {time.process_time() - started:.2f} s of CPU")


def measure(folder: Path, size: int) -> None:
    with Zhongshu(folder / "z.db", "Dana") as zs:
        entry = zs.remember("the door code is 4821-XQ")
        fill(zs, size)
        timed("preview", size, lambda: zs.forget(entry.id, preview=True))
        timed("forget", size, lambda: zs.forget(entry.id))
        timed("export", size, lambda: zs.export(folder / "out.json"))
        timed("backup", size, lambda: zs.backup(folder / "copy.db"))


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or ["10000", "100000"]):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), count)
