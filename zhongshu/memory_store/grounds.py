"""Saying what the ids in the provenance graph stand for, many at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from zhongshu.memory_store import links
from zhongshu.memory_store.columns import RECORD_TABLES
from zhongshu.memory_store.facts import fact_from
from zhongshu.memory_store.records import Tx, record_from
from zhongshu.memory_store.tables.core import facts, verdicts
from zhongshu.state.base import Audience
from zhongshu.state.records import Ground

Described = tuple[dict[str, Any], Audience]
"""A Ground's fields, and who may see it."""


def load(tx: Tx, ids: Sequence[str]) -> dict[str, Described]:
    classes = {cls.PREFIX: cls for cls in RECORD_TABLES}
    by_class = defaultdict(list)
    for any_id in ids:
        if cls := classes.get(any_id.partition("_")[0]):
            by_class[cls].append(any_id)
    found: dict[str, Described] = {}
    for cls, same in by_class.items():
        for batch in links.batches(same):
            for row in tx.rows(RECORD_TABLES[cls], id=batch).all():
                record = record_from(cls, row)
                said = {"id": record.id, "kind": record.KIND, "text": record.label, "at": record.created_at}
                found[record.id] = said, record.audience
    # A Fact's id is its sender's to choose, so it may look like a record's.
    for batch in links.batches([any_id for any_id in ids if any_id not in found]):
        reasons = {row.fact: row.body["reason"] for row in tx.rows(verdicts, fact=batch)}
        for fact in map(fact_from, tx.rows(facts, id=batch).all()):
            said = {"id": fact.id, "kind": "fact", "text": fact.text, "at": fact.at, "sender": fact.sender}
            found[fact.id] = said | {"reason": reasons.get(fact.id)}, fact.audience
    return found


def along(tx: Tx, steps: Iterator[links.Step]) -> Iterator[tuple[Ground, Audience]]:
    """Lazily, so that whoever wants only the nearest does not pay for the rest."""
    while batch := list(islice(steps, links.BATCH)):
        found = load(tx, [step.id for step in batch])
        for step in batch:
            if described := found.get(step.id):
                way = {"depth": step.depth, "relation": step.relation, "asserted": step.asserted}
                yield Ground(**described[0], **way), described[1]
