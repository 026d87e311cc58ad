"""Times `remember`, and what memory adds to ordinary talk: `python -m evals.bench.remember [SIZE]`.

The entries already there are the recall benchmark's. The timed path is the product's, embedding included.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from evals.bench import filling
from zhongshu import Fact, Zhongshu

ROUNDS = 60
TALK = ("sounds good to me, thanks", "午饭吃什么", "the dashboard is not loading", "合同改到周四签")


def median_ms(step: Callable[[int], object]) -> float:
    spent = []
    for number in range(ROUNDS):
        start = time.process_time()
        step(number)
        spent.append(time.process_time() - start)
    return 1000 * statistics.median(spent)


def measure(zs: Zhongshu, label: str) -> None:
    def talk(number: int) -> None:
        zs.ingest(Fact(at=zs.now(), sender="Sam", text=f"{TALK[number % len(TALK)]} {label} {number}"))

    said = median_ms(talk)
    added = median_ms(lambda n: zs.remember(f"The billing contract {label}-{n} needs a review by Sam"))
    print(f"{label} entries: a message {said:.1f} ms, remember {added:.1f} ms")


def main(size: int = 10_000) -> None:
    for stored in (10, size):
        with tempfile.TemporaryDirectory() as folder, Zhongshu(Path(folder) / "z.db", "Dana") as zs:
            filling.entries(zs, stored)
            measure(zs, str(stored))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
