"""Times commands, endpoints and MCP tools at two sizes: `python -m evals.bench.surfaces [PATTERN]`.

They run in this process, so the figures leave out Python's start and the loading of the encoder.
With no pattern, it rewrites the last table of docs/speed.md.
"""

import json
import random
import re
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi.testclient import TestClient
from typer.testing import CliRunner

from evals.bench import filling, recall, report
from zhongshu import Zhongshu
from zhongshu.interfaces.cli import app
from zhongshu.interfaces.http import create_app
from zhongshu.runtime.pump import Pump

SLOWEST = 12
SPOKEN = 20


class Props:
    """What calls.txt may ask for."""

    def __init__(self, zs: Zhongshu, folder: Path, seed: int) -> None:
        self._zs, self._folder, self._draw = zs, folder, random.Random(seed)
        self._items = (item.id for item in zs.items())

    def __getitem__(self, name: str) -> object:
        return getattr(self, name)()

    def name(self) -> str:
        return "".join(self._draw.choices("bcdfglmnprstvaeiou", k=8))

    def text(self) -> str:
        return f"{self.name()} {self.name()} {self._draw.choice(recall.THINGS)} goes to {self.name()}"

    def path(self) -> Path:
        return self._folder / f"{self.name()}.json"

    def item(self) -> str:
        return next(self._items)

    def closed_item(self) -> str:
        return self._zs.close_item(self.item()).id

    def entry(self) -> str:
        return self._zs.remember(self.text()).id

    def card(self) -> str:
        return self._zs.propose_memory(self.text()).id

    def decision(self) -> str:
        # The comparer now and then takes one made-up text for a repeat of another.
        while not (proposed := self._zs.propose_decision(self.text())).approval:
            pass
        self._zs.approve(proposed.approval)
        return proposed.id

    def plan(self) -> str:
        return self._zs.plan(self._outline()).id

    def step(self) -> str:
        return self._zs.progress(self.plan()).steps[0].item

    def gap(self) -> str:
        self.plan()
        return self._zs.gaps()[0].id

    def plan_file(self) -> Path:
        return self._file(self._outline())

    def facts_file(self) -> Path:
        return self._file({"at": filling.NOW.isoformat(), "sender": "Sam", "text": self.text()})

    def export_file(self) -> Path:
        """Of another database, in which someone new has spoken."""
        with filling.opened(self.path()) as other:
            self._speak(other)
            other.export(path := self.path())
        return path

    def speaker(self) -> str:
        return self._speak(self._zs)

    def _speak(self, zs: Zhongshu) -> str:
        name = self.name()
        for _ in range(SPOKEN):
            zs.ingest({"at": filling.NOW, "sender": name, "text": self.text()})
        return name

    def _outline(self) -> dict[str, object]:
        steps = [{"id": key, "title": self.text(), "needs": [{"requirement": self.text()}]} for key in "abc"]
        return {"objective": self.text(), "steps": steps}

    def _file(self, content: object) -> Path:
        (path := self.path()).write_text(json.dumps(content))
        return path


class Bench:
    def __init__(self, db: Path, props: Props, http: TestClient) -> None:
        self._db, self._props, self._http = db, props, http

    def cost(self, call: str) -> float:
        """Milliseconds of CPU. A made-up text may happen to contradict another, so a call has three tries."""
        for _ in range(3):
            words = [word.format_map(self._props) for word in shlex.split(call)]
            began = time.process_time()
            if not (failure := self._request(*words) if words[0].isupper() else self._command(words)):
                return 1000 * (time.process_time() - began)
        raise SystemExit(f"{call} failed: {failure}")

    def _command(self, words: list[str]) -> str | None:
        done = CliRunner().invoke(app, [*words, "--db", str(self._db), "--now", filling.NOW.isoformat()])
        return f"{done.stderr} {done.exception!r}" if done.exit_code else None

    def _request(self, method: str, target: str, *pairs: str) -> str | None:
        given = dict(pair.split("=") for pair in pairs)
        if method == "MCP":
            asked = {"method": "tools/call", "params": {"name": target, "arguments": given}}
            answer = self._http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, **asked})
            return answer.text if answer.json().get("result", {"isError": True}).get("isError") else None
        answer = self._http.request(
            method, target, **{"params" if method == "GET" else "json": given or None}
        )
        return answer.text if answer.is_error else None


@contextmanager
def bench(times: int, seed: int) -> Iterator[Bench]:
    """That many times the usual size."""
    with tempfile.TemporaryDirectory() as folder, filling.opened(db := Path(folder, "z.db")) as zs:
        filling.history(zs, 10_000 * times, 100 * times, 30 * times)
        filling.entries(zs, 1000 * times)
        props = Props(zs, Path(folder), seed)
        for kind, count in (("decision", 20), ("card", 10), ("plan", 2)):
            for _ in range(count * times):
                props[kind]
        server = create_app(zs)
        server.state.monitor.watch(Pump(zs.engine))  # never started, so that it adds no CPU
        headers = {"Authorization": f"Bearer {server.state.guard.generated}"}
        with TestClient(server, "http://localhost", headers=headers) as http:
            yield Bench(db, props, http)


def main(pattern: str = "") -> None:
    lines = Path(__file__).with_name("calls.txt").read_text(encoding="utf-8").splitlines()[1:]
    costs = {}
    with bench(1, 0) as spare, bench(1, 1) as usual, bench(10, 2) as larger:
        for call in filter(re.compile(pattern).search, lines):
            spare.cost(call)  # imports what it needs, and leaves the others their work
            costs[call] = usual.cost(call), larger.cost(call)
            print("{:7.0f} {:7.0f} ms  {}".format(*costs[call], call), flush=True)
    if not pattern:
        slowest = sorted(costs, key=lambda call: -costs[call][1])
        rows = [(f"`{call}`", *(f"{cost:,.0f}" for cost in costs[call])) for call in slowest[:SLOWEST]]
        rest = zip(*(costs[call] for call in slowest[SLOWEST:]), strict=True)
        rows.append((f"the other {len(costs) - SLOWEST}, at most", *(f"{max(each):,.0f}" for each in rest)))
        report.replace_section("surfaces", report.table(("CPU ms", "usual size", "ten times it"), rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
