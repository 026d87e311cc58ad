"""Taking on a plan, dropping it, and keeping it as a procedure."""

from zhongshu.nodes import cards
from zhongshu.nodes.concern.tracking import close_item
from zhongshu.nodes.env import Job, OrderHandler
from zhongshu.nodes.plans import needing
from zhongshu.nodes.staging import Draft
from zhongshu.policy import messages
from zhongshu.policy.plans import gaps, procedures, steps
from zhongshu.policy.plans.asking import say
from zhongshu.policy.text import clip, conversation_language
from zhongshu.state.actions import Approval
from zhongshu.state.base import zone_named
from zhongshu.state.cases import Plan, outcome_on
from zhongshu.state.errors import RefusedError
from zhongshu.state.facts import Order
from zhongshu.state.items import Item
from zhongshu.state.memory import Entry
from zhongshu.state.plans import MAX_TITLE, Objective, parse_outline
from zhongshu.state.records import Link


def make(job: Job, order: Order) -> Plan:
    case, outline = job.case, parse_outline(order.args["outline"])
    waits = order.args["inferred"] or not case.by_owner
    for held in job.tx.find(
        Objective, state=("active", "proposed") if waits else "active", title=outline.objective
    ):
        if held.outline == outline:
            return Plan(outcomes=[outcome_on("record_only", held)], reasons=["the same plan is open already"])
    titles = [step.title for step in outline.steps]
    procedure = job.tx.get(Entry, order.subject)
    objective = case.new(
        Objective,
        title=outline.objective,
        outline=outline,
        origin=order.args["origin"],
        state="proposed" if waits else "active",
        language=conversation_language(" ".join([outline.objective, *titles]), case.tenant.owners[0]),
    )
    plan = Plan.of("record_only", objective)
    plan.links += [Link.between(objective, "depends_on", procedure)] if procedure else []
    if not waits:
        return _start(job, objective, plan)
    summary = say(
        objective.language, "objective", objective=objective.title, steps=clip("; ".join(titles), 400)
    )
    bound = {"subject": objective.id, "subject_version": objective.version}
    card = messages.card(case, "objective", "question", "plan.answer", summary, objective, **bound)
    reason = "an inferred objective waits for the owner"
    return plan + Plan([card], [Link.between(card, "caused_by", objective)], reasons=[reason])


def answer(job: Job, order: Order) -> Plan:
    card, given, plan = cards.settle(job, order)
    yes = cards.says_yes(card, given)
    objective = job.case.revise(
        job.tx.need(Objective, card.subject or ""), state="active" if yes else "dropped"
    )
    plan += Plan.of("record_only", objective)
    return _start(job, objective, plan) if yes else plan


def _start(job: Job, objective: Objective, plan: Plan) -> Plan:
    draft, outline = Draft(job.tx, plan), objective.outline
    dues = steps.deadlines(outline, zone_named(objective.zone))
    items = {step.id: steps.opened(job.case, objective, step, dues[step.id]) for step in outline.steps}
    for step in outline.steps:
        item = items[step.id]
        earlier = (Link.between(item, "depends_on", items[after.id]) for after in step.after)
        draft.put(item, Link.between(item, "derived_from", objective), *earlier)
        draft.plan.outcomes.append(outcome_on("create_concern", item))
        for slot in sorted(step.needs, key=lambda slot: -gaps.WEIGHT[slot.blocking]):
            needing.add(job, draft, objective, step, item, slot, surprise=False)
    needing.look(job, draft)
    return draft.plan + Plan(reasons=["the plan's steps run as concerns"])


def drop(job: Job, order: Order) -> Plan:
    objective = job.tx.need(Objective, order.subject)
    if objective.state not in ("active", "proposed"):
        raise RefusedError(f"{objective.id} is already {objective.state}")
    items = job.tx.find(Item, id=tuple(objective.item_id(step.id) for step in objective.outline.steps))
    plan = Plan.of("record_only", job.case.revise(objective, state="dropped"), "the owner dropped the plan")
    waiting = job.tx.find(Approval, subject=objective.id, state="waiting")
    plan += Plan.joined(cards.withdraw(job, card, "the plan was dropped") for card in waiting)
    return plan + Plan.joined(close_item(job, item, "cancelled") for item in items if item.is_open)


def keep(job: Job, order: Order) -> Plan:
    objective = job.tx.need(Objective, order.subject)
    name, content = (
        clip(order.args["name"] or objective.title, MAX_TITLE),
        procedures.reusable(objective.outline),
    )
    entry = job.case.new(
        Entry, like=objective, conclusion=name, type="procedure", content=content, confirmed_at=job.case.now
    )
    plan = Plan.of("record_only", entry, "the owner kept the plan as a procedure")
    return plan + Plan(links=[Link.between(entry, "derived_from", objective)])


ORDERS: dict[str, OrderHandler] = {
    "plan.make": make,
    "plan.answer": answer,
    "plan.drop": drop,
    "plan.keep": keep,
}
