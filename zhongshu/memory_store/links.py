"""The provenance graph."""

from collections.abc import Iterable, Iterator
from typing import Literal

from zhongshu.memory_store.records import Tx
from zhongshu.memory_store.tables.core import links
from zhongshu.state.actions import Routine
from zhongshu.state.facts import StoredFact
from zhongshu.state.records import Link, Record

_BATCH = 500


def to_cause(fact: StoredFact, records: Iterable[Record]) -> Iterator[Link]:
    """A new record derives from its Fact, and a Fact that changes one supports it. A timer is no evidence."""
    for record in records:
        if isinstance(record, Routine):
            continue
        if record.version == 1:
            yield Link.to_fact(record, "derived_from", fact.id)
        elif fact.authority != "system":
            yield Link.to_fact(record, "supports", fact.id)


def add(tx: Tx, new: Iterable[Link]) -> None:
    for link in new:
        if tx.rows(links, source=link.source, target=link.target, relation=link.relation).first() is None:
            tx.insert(links, **dict(link))


def walk(tx: Tx, start: str, towards: Literal["target", "source"]) -> Iterator[tuple[int, Link]]:
    """(depth, link) for each thing that `start` rests on, or that rests on it, nearest first."""
    behind = "source" if towards == "target" else "target"
    seen, frontier, depth = {start}, [start], 0
    while frontier:
        depth, level, frontier = depth + 1, frontier, []
        for offset in range(0, len(level), _BATCH):
            for row in tx.rows(links, **{behind: tuple(level[offset : offset + _BATCH])}).all():
                if (reached := getattr(row, towards)) not in seen:
                    seen.add(reached)
                    frontier.append(reached)
                    yield depth, Link.model_validate(row._asdict())
