"""Starting the contenders, and timing them in turns so that a busy machine slows them all alike."""

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from uv import find_uv_bin

from evals.bench.stub import Stub
from evals.bench.talk import Said
from zhongshu.runtime import caches

PEERS = {
    "with_mem0": ("mem0ai==2.2.1", "faiss-cpu==1.16.1"),
    "with_langmem": ("langmem==0.0.30", "langgraph-checkpoint-sqlite==3.2.0", "orjson", "pysqlite3-binary"),
}
ROOT = Path(__file__).parents[2]
_QUIET = {"MEM0_TELEMETRY": "False", "LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}
# Idle threads spin, which would count against a peer as CPU.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_TURN = 10


@dataclass
class Costs:
    each: list[float] = field(default_factory=list)
    """Milliseconds of the contender's own CPU."""
    served: Counter[str] = field(default_factory=Counter)
    """What the stub counted meanwhile."""

    @property
    def mean(self) -> float:
        return sum(self.each) / len(self.each)

    def served_each(self, what: str) -> float:
        return self.served[what] / len(self.each)


@dataclass
class Contender:
    process: subprocess.Popen[str]
    folder: Path
    stub: Stub

    def do(self, step: str, inputs: Sequence[Any], costs: Costs | None = None) -> Costs:
        costs = costs or Costs()
        self.stub.coming, self.stub.counts = [x for x in inputs if isinstance(x, Said)], costs.served
        caches.clear()  # or one contender would be served what was embedded for another
        lines = [given._asdict() if isinstance(given, Said) else given for given in inputs]
        print(json.dumps([step, lines]), file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise SystemExit(f"{self.folder.name} failed at {step!r}; its error is above")
        costs.each += json.loads(answer)
        return costs


@contextmanager
def started(module: str, folder: Path, vectors: Path, stub: Stub, **settings: str) -> Iterator[Contender]:
    """A peer gets an environment of its own from uv, which keeps it for the next run."""
    python = [sys.executable]
    if needs := PEERS.get(module):
        settings |= _ONE_THREAD
        python = [find_uv_bin(), "run", "-q", "--isolated", "--no-project", "--python", sys.executable]
        python += [*(f"--with={need}" for need in needs), "python"]
    folder.mkdir()
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("ZHONGSHU_M", "OPENAI", "OPENROUTER"))
    }
    model = {"OPENAI_BASE_URL": stub.url, "OPENAI_API_KEY": "stub", "NO_PROXY": "127.0.0.1"}
    homes = {"PYTHONPATH": str(ROOT), "MEM0_DIR": str(folder)}
    with subprocess.Popen(
        [*python, "-m", f"evals.bench.contenders.{module}", folder, vectors],
        cwd=folder,  # away from any .env
        env=inherited | _QUIET | model | homes | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield Contender(process, folder, stub)


def race(step: str, inputs: Sequence[Any], *contenders: Contender, warming: int = _TURN) -> list[Costs]:
    """The first `warming` inputs are not timed."""
    found = [Costs() for _ in contenders]
    for contender in contenders:
        contender.do(step, inputs[:warming])
    for start in range(warming, len(inputs), _TURN):
        for contender, costs in zip(contenders, found, strict=True):
            contender.do(step, inputs[start : start + _TURN], costs)
    return found
