"""Real messages for benchmarks: one stretch of each public archive, in the archives' own proportions."""

import json
from pathlib import Path

from evals.bench.talk import Said
from evals.labelled.real import rows

SHARES = {"dev-2016-10": 0.6, "lab-9": 0.15, "zh-distro-pool": 0.25}


def stretches(archives: Path, count: int) -> list[dict[str, str]]:
    pool = [row for path in sorted(archives.glob("practice-*.jsonl")) for row in rows(path)]
    if not pool:
        raise SystemExit(f"{archives} holds no practice-*.jsonl")
    of = {tenant: [row for row in pool if row["tenant"] == tenant] for tenant in SHARES}
    return [row for tenant, share in SHARES.items() for row in of[tenant][: round(share * count)]]


def said(archives: Path, count: int) -> list[Said]:
    """The stub finds no memory in them, which is a peer's least work."""
    return [
        Said("nothing", r["channel"], r["sender"], r["text"], r["at"]) for r in stretches(archives, count)
    ]


def write(archives: Path, count: int, path: Path) -> int:
    found = stretches(archives, count)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in found), encoding="utf-8")
    return len(found)
