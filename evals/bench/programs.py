"""The `zhongshu` program as a user runs it: a command from a cold start, or a server."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from evals.bench import filling, talk

PROGRAM = [sys.executable, "-c", "from zhongshu.interfaces.cli import main; main()"]


class Took(NamedTuple):
    seconds: float
    cpu: float


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def command(db: Path, *words: str) -> Took:
    began, used = time.perf_counter(), _children_cpu()
    options = ["--db", db, "--now", filling.NOW.isoformat()]
    subprocess.run([*PROGRAM, *words, *options], stdout=subprocess.DEVNULL, check=True, cwd=db.parent)
    return Took(time.perf_counter() - began, _children_cpu() - used)


@contextmanager
def served(db: Path, *options: str) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """A client with the owner's token, and the server's process."""
    serve = ["serve", "--json", "--port", "0", "--owner", "Dana", "--token", "", "--db", db, *options]
    with subprocess.Popen([*PROGRAM, *serve], stdout=subprocess.PIPE) as server:
        try:
            started = json.loads(server.stdout.readline())
            headers = {"Authorization": f"Bearer {started['token']}"}
            with httpx.Client(base_url=started["url"], headers=headers, timeout=60, trust_env=False) as http:
                yield http, psutil.Process(server.pid)
        finally:
            server.terminate()


def peak_memory(db: Path) -> int:
    """The most bytes resident after a request, as a server judges Facts and loads both search indexes."""
    peak = 0
    with served(db, "--now", filling.NOW.isoformat()) as (http, server):
        for said in islice(talk.messages(9), 30):
            http.post("/api/facts?wait=true", json=said.as_fact(filling.NOW)).raise_for_status()
            for path in ("/api/search", "/api/recall"):
                http.get(path, params={"q": said.text}).raise_for_status()
            peak = max(peak, server.memory_info().rss)
    return peak
