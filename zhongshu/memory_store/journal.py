"""Every write of a record, with the Fact behind it and the value before it."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from zhongshu.memory_store.records import R, Tx, where
from zhongshu.memory_store.tables.core import changes
from zhongshu.state.cases import Case, Plan
from zhongshu.state.records import Change


def apply(tx: Tx, case: Case, plan: Plan) -> None:
    reverted = {record for record, _ in plan.undoes}
    for record in plan.records:
        before = tx.get(type(record), record.id) if record.version > 1 else None
        tx.save(record)
        tx.insert(
            changes,
            record=record.id,
            version=record.version,
            kind=record.KIND,
            fact=case.fact.id,
            at=case.now,
            before=before and before.model_dump(mode="json", exclude_defaults=True),
            by_system=case.fact.authority == "system",
            # A reversal is no step to undo, so repeating `undo` walks further back.
            undone=record.id in reverted,
        )
        reverted.discard(record.id)
    for record_id, version in plan.undoes:
        tx.update(changes, {"undone": True}, record=record_id, version=version)


def find(tx: Tx, **equal: Any) -> list[Change]:
    """The changes to a `record`, or by a `fact`, oldest first."""
    found = (Change.model_validate(row._asdict()) for row in tx.rows(changes, **equal))
    return sorted(found, key=lambda change: change.version)


def as_of(tx: Tx, cls: type[R], moment: datetime) -> list[R]:
    """Each record as it stood then: the value before its first later change, or else its present one."""
    later = sa.select(changes).where(where(changes, "kind"), changes.c.at > sa.bindparam("_at"))
    before = {
        row.record: row.before
        for row in tx.run(later.order_by(changes.c.version.desc()), kind=cls.KIND, at=moment)
    }
    stood = (record for record in tx.find(cls) if before.get(record.id, True))
    return [cls.model_validate(before[record.id]) if record.id in before else record for record in stood]
