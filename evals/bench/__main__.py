"""Zhongshu beside mem0 and LangMem, and against its targets: `python -m evals.bench ARCHIVES`.

It rewrites the tables and the chart of docs/speed.md.
"""

import argparse
import compileall
import json
import random
import sqlite3
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from evals.bench import filling, programs, real, recall, report, talk
from evals.bench.racing import ROOT, Contender, race, started
from evals.bench.stub import Stub

FEW, MANY = 50, 10_000
REAL, IMPORTED = 310, 1500
Start = Callable[..., Contender]


def said(seed: int, count: int, *acts: str) -> list[talk.Said]:
    return list(islice(talk.messages(seed, *acts), count))


def beside_peers(
    start: Start, stored: dict[int, list[str]], queries: list[str], archives: Path
) -> report.Compared:
    def filled(size: int, module: str, **settings: str) -> Contender:
        contender = start(module, **settings)
        contender.do("fill", [stored[size]])
        return contender

    systems = ("with_zhongshu", "with_mem0", "with_langmem")
    few, many = ([filled(size, module) for module in systems] for size in (FEW, MANY))
    *with_few, empty = race("add", said(2, 110), *few, start("empty_graph"))
    talk_only = [one._replace(act="nothing") for one in said(4, 40, "chat")]
    with_model = filled(FEW, "with_zhongshu", ZHONGSHU_MODEL="stub")
    *with_real, empty_beside_real = race(
        "add", real.said(archives, REAL), *(filled(FEW, module) for module in systems), start("empty_graph")
    )
    count = real.write(archives, IMPORTED, file := with_model.folder / "import.jsonl")
    took = programs.command(file.with_suffix(".db"), "ingest", str(file), "--owner", "Dana", "--json")
    return report.Compared(
        empty=empty,
        real=with_real,
        empty_beside_real=empty_beside_real,
        imported=programs.Took(took.seconds / count, took.cpu / count),
        few=with_few,
        search=race("search", queries, *many),
        counted=race("search_and_count", queries, many[0])[0],
        many=race("add", said(3, 70), *many),
        idle=race("add", talk_only, *many),
        remember=race("remember", said(5, 40, "chat"), many[0])[0],
        with_model=race("add", said(2, 110), with_model)[0],
    )


def alone(start: Start) -> report.Alone:
    smaller, larger, fresh = (start("with_zhongshu") for _ in range(3))
    smaller.do("history", [(10_000, 1000, 30)])
    larger.do("history", [(100_000, 1000, 30)])
    # Until the reader has met most open items once, encoding them would hide any growth.
    before, after = race("add", said(6, 340), smaller, larger, warming=240)
    fresh.do("add", said(7, 50))
    empty = _bytes(fresh)
    fresh.do("add", said(8, 300))
    larger.do("add", [one._replace(sender="Quentin") for one in said(10, 20)])
    once = {"search_history": "who has the invoice draft", "export": "out.json", "forget_person": "Quentin"}
    at_size = {step: larger.do(step, [given]).mean / 1000 for step, given in once.items()}
    with filling.opened(large := larger.folder / "z.db") as zs:
        filling.entries(zs, MANY)
    usual = fresh.folder / "z.db"
    cold = {name: sorted(programs.command(usual, name) for _ in range(7))[3] for name in ("agenda", "inbox")}
    return report.Alone(
        before, after, cold, at_size, (_bytes(fresh) - empty) / 300, programs.peak_memory(large)
    )


def _bytes(contender: Contender) -> int:
    with closing(sqlite3.connect(contender.folder / "z.db")) as conn:
        return conn.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()[0]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.bench", description=__doc__)
    parser.add_argument("archives", type=Path, help="the folder with the real chat's practice-*.jsonl")
    archives = parser.parse_args().archives
    compileall.compile_dir(ROOT / "zhongshu", quiet=1)  # as an installer does
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stub = stack.enter_context(Stub())
        threading.Thread(target=stub.serve_forever, daemon=True).start()
        stack.callback(stub.shutdown)
        stored = {size: recall.texts(size) for size in (FEW, MANY)}
        queries = recall.queries(random.Random(1))
        texts = [*stored[FEW], *stored[MANY], *queries]
        vectors = recall.SummingEncoder(stub.encoder).embed(texts).astype(float)
        units = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).round(5).tolist()
        (known := folder / "vectors.json").write_text(json.dumps(dict(zip(texts, units, strict=True))))

        def start(running: ExitStack, module: str, **settings: str) -> Contender:
            home = folder / f"{module}-{len(list(folder.iterdir()))}"
            return running.enter_context(started(module, home, known, stub, **settings))

        with ExitStack() as running:
            compared = beside_peers(partial(start, running), stored, queries, archives)
        print(report.comparison(compared), flush=True)
        with ExitStack() as running:
            print(report.write(compared, alone(partial(start, running))))


if __name__ == "__main__":
    main()
