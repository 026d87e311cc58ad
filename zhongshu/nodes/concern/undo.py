"""Reversing automatic writes, from the journal."""

from zhongshu.memory_store import journal
from zhongshu.memory_store.records import kinds
from zhongshu.nodes import cards
from zhongshu.nodes.env import Job, OrderHandler
from zhongshu.state.actions import Action, Approval
from zhongshu.state.cases import Plan, outcome_on
from zhongshu.state.errors import RefusedError
from zhongshu.state.facts import Order
from zhongshu.state.items import Item
from zhongshu.state.records import Change, Record
from zhongshu.state.verdicts import OutcomeType


def undo(job: Job, order: Order) -> Plan:
    """A record's last change, or all that a Fact changed."""
    if job.tx.any_record(order.subject):
        steps = _steps(journal.find(job.tx, record=order.subject))[-1:]
        plan = _reverse(job, steps, {step.fact for step in steps}, whole_fact=False)
    else:
        plan = undo_fact(job, order.subject)
    if not plan.records:
        raise RefusedError(f"there is nothing to undo in {order.subject}")
    return plan + Plan(reasons=[f"the owner undid {order.subject}"])


def undo_fact(job: Job, fact_id: str) -> Plan:
    return _reverse(job, _steps(journal.find(job.tx, fact=fact_id)), {fact_id}, whole_fact=True)


def _steps(changes: list[Change]) -> list[Change]:
    """The changes that can be undone. Timers only follow from them."""
    return [c for c in changes if not c.undone and not c.by_system and kinds()[c.kind].UNDONE is not None]


def _reverse(job: Job, steps: list[Change], causes: set[str], *, whole_fact: bool) -> Plan:
    plan = Plan()
    for step in {step.record: step for step in reversed(steps)}.values():  # each record's earliest
        record = job.tx.need(kinds()[step.kind], step.record)
        since = [s for s in _steps(journal.find(job.tx, record=record.id)) if s.version >= step.version]
        if step.before and (later := [s.fact for s in since if s.fact not in causes]):
            raise RefusedError(f"{record.id} has changed since; undo {later[-1]} first")
        plan += _restore(job, record, step) + Plan(undoes=[(s.record, s.version) for s in since])
    for cause in causes:
        unsent = _unsend(job, cause, None if whole_fact else steps[0].record)
        planned = {record.id for record in plan.records}
        plan.records += [record for record in unsent.records if record.id not in planned]
    return plan


def _restore(job: Job, record: Record, step: Change) -> Plan:
    before = dict(type(record).model_validate(step.before)) if step.before else record.UNDONE or {}
    after = job.case.revise(record, **before)
    if not isinstance(after, Item):
        return Plan([after], outcomes=[outcome_on("record_only", after)])
    outcome: OutcomeType = "advance_concern" if after.is_open else "close_concern"
    return Plan.of(outcome, after) + cards.call_off(job, after, f"a change to {after.id} was undone")


def _unsend(job: Job, fact_id: str, item: str | None) -> Plan:
    """Withdraw the cards and unsent messages that a Fact caused, or those about one item."""
    note, about = "the Fact behind it was undone", {"item": item} if item else {}
    waiting = job.tx.find(Approval, source=fact_id, state="waiting", **about)
    queued = job.tx.find(Action, source=fact_id, status="queued", **about)
    return cards.cancel(job, queued, note) + Plan.joined(cards.withdraw(job, card, note) for card in waiting)


ORDERS: dict[str, OrderHandler] = {"undo": undo}
