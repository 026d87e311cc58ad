"""One change to the ledger touches many records, some for two reasons. Each still gets one new version."""

from typing import Any

from zhongshu.memory_store.records import R
from zhongshu.nodes.env import Job
from zhongshu.state.cases import Plan


def present(plan: Plan, record: R) -> R:
    """The record as the plan will leave it."""
    planned = (r for r in reversed(plan.records) if r.id == record.id and isinstance(r, type(record)))
    return next(planned, record)


def stage(job: Job, plan: Plan, record: R, **fields: Any) -> R:
    """Add a revision to the plan, or fold it into the one that is there."""
    held = present(plan, record)
    if held in plan.records:
        plan.records[plan.records.index(held)] = changed = held.model_copy(update=fields)
    else:
        plan.records.append(changed := job.case.revise(record, **fields))
    return changed
