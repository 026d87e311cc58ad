"""Setting and clearing routines. History and live Facts each have their own, as their clocks differ."""

from datetime import datetime

from zhongshu.nodes.env import Job
from zhongshu.state.actions import Routine
from zhongshu.state.base import digest
from zhongshu.state.cases import Plan
from zhongshu.state.facts import Order


def ensure(job: Job, verb: str, at: datetime, *, live: bool) -> Plan:
    """Have the order `verb` fire at that time, unless it is set to fire sooner."""
    routine_id = f"{Routine.PREFIX}_{digest(verb, live, length=9)}"
    held = job.tx.get(Routine, routine_id)
    if held is None:
        return Plan([job.case.new(Routine, id=routine_id, verb=verb, next_at=at, audience=None, live=live)])
    return Plan() if held.next_at and held.next_at <= at else Plan([job.case.revise(held, next_at=at)])


def fired(job: Job, order: Order, again: datetime | None = None) -> tuple[Routine, Plan]:
    """The routine that fired, and the plan that clears it or sets it `again`."""
    routine = job.tx.need(Routine, order.subject)
    return routine, Plan([job.case.revise(routine, next_at=again)])
