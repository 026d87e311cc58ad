"""The owner's correction of a reading: it mends the state, and leaves a lesson for the reader."""

from dataclasses import replace

from zhongshu.memory_store import facts
from zhongshu.nodes import intake, ledger, memory
from zhongshu.nodes.concern import tracking
from zhongshu.nodes.concern.undo import undo_fact
from zhongshu.nodes.env import Job, OrderHandler
from zhongshu.perception import signals
from zhongshu.perception.deadlines import find_deadline
from zhongshu.policy import adjudication, binding, scoring
from zhongshu.policy.hours import calendar_of
from zhongshu.state.base import zone_name
from zhongshu.state.cases import Plan
from zhongshu.state.corrections import Correction
from zhongshu.state.errors import RefusedError
from zhongshu.state.facts import Order, StoredFact
from zhongshu.state.items import Item
from zhongshu.state.reading import LABEL_OF, Part, Reading
from zhongshu.state.records import Link


def correct(job: Job, order: Order) -> Plan:
    fact = facts.get(job.tx, order.subject)
    if fact is None or fact.kind != "message":
        raise RefusedError(f"{order.subject} is no message, so it has no reading to correct")
    part = Part(text=fact.text, confidence=1.0, **order.args)
    plan = undo_fact(job, fact.id)
    for earlier in job.tx.find(Correction, fact=fact.id, active=True):
        plan += undo_fact(job, earlier.source)
    item = None
    if LABEL_OF[part.act] in ("advance", "close"):
        restored = {record.id: record for record in plan.records if isinstance(record, Item)}
        item = restored.get(part.item or "") or job.tx.need(Item, part.item or "")
        if not item.is_open:
            raise RefusedError(f"{item.id} is {item.state}, so the message cannot be news of it")
    lesson = job.case.new(Correction, fact=fact.id, text=fact.text, act=part.act, about=item and item.goal)
    reread = _reread(job, fact, part, item)
    withdrawn = {record.id for record in plan.records if not isinstance(record, Item)}
    reread.records = [record for record in reread.records if record.id not in withdrawn]
    cited = [Link.to_fact(r, "derived_from", fact.id) for r in (lesson, *reread.records) if r.version == 1]
    return plan + reread + Plan([lesson], cited, reasons=[f"the owner read {fact.id} as {part.act}"])


def _reread(job: Job, fact: StoredFact, part: Part, item: Item | None) -> Plan:
    """What the message would have done had it been read this way, as of the time it was said."""
    case = intake.case_of(job.env, job.tx, fact).model_copy(update={"now": job.case.now})
    case = intake.with_items(case, [item] if item else [])
    calendar = calendar_of(case.tenant, zone_name(fact.at))
    seen = signals.from_reading(
        fact, Reading(parts=(part,)), find_deadline(fact.text, fact.at, calendar), calendar
    )
    rulings = adjudication.adjudicate(case, [scoring.score(case, b) for b in binding.bind(case, seen)])
    handlers, again = (
        tracking.RULINGS | memory.DUTIES.rulings | ledger.DUTIES.rulings,
        replace(job, case=case),
    )
    keyed = (ruling.model_copy(update={"key": job.case.fact.id}) for ruling in rulings)
    return Plan.joined(handlers[ruling.type](again, ruling) for ruling in keyed if ruling.type in handlers)


ORDERS: dict[str, OrderHandler] = {"correct": correct}
