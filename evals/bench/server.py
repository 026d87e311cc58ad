"""A burst of Facts against a real `serve` on loopback: how fast they are stored, and then judged."""

import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import httpx

from evals.bench.programs import served

CLIENTS = 4


def burst(http: httpx.Client, count: int) -> None:
    def post(number: int, *, wait: bool = False) -> float:
        fact = {"at": datetime.now(UTC).isoformat(), "sender": "Sam", "text": f"build {number} looks fine"}
        began = time.perf_counter()
        http.post("/api/facts", params={"wait": wait}, json=fact).raise_for_status()
        return time.perf_counter() - began

    post(-1, wait=True)  # loads the reader
    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        took = list(pool.map(post, range(count)))
    stored, cuts = time.perf_counter() - began, statistics.quantiles(took, n=100)
    print(f"{count:,} Facts from {CLIENTS} clients stored in {stored:.1f} s ({count / stored:.0f} a second)")
    print(f"to answer: median {cuts[49] * 1000:.0f} ms, 99th centile {cuts[98] * 1000:.0f} ms")
    while "zhongshu_unjudged_facts 0.0" not in http.get("/metrics").text:
        time.sleep(0.5)
    print(f"all judged after {time.perf_counter() - began:.1f} s")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, served(Path(folder, "z.db")) as (http, _):
        burst(http, count)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3000)
