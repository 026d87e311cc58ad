"""Taking on a plan, adding a need that it did not foresee, and dropping it."""

from zhongshu.nodes import cards
from zhongshu.nodes.concern.tracking import close_item
from zhongshu.nodes.env import Job, OrderHandler
from zhongshu.nodes.plans import drafting, matching, surveying
from zhongshu.nodes.plans.draft import Draft
from zhongshu.policy import answers, gaps, messages, procedures, steps
from zhongshu.policy.asking import say
from zhongshu.policy.text import clip, conversation_language, yes_or_no
from zhongshu.state.actions import Approval
from zhongshu.state.base import digest, zone_named
from zhongshu.state.cases import Plan, outcome_on
from zhongshu.state.errors import RefusedError
from zhongshu.state.facts import Order
from zhongshu.state.gaps import Need, Topic
from zhongshu.state.items import Item
from zhongshu.state.memory import Entry
from zhongshu.state.plans import MAX_TITLE, Objective, Slot, Step, parse_outline
from zhongshu.state.records import Link


def make(job: Job, order: Order) -> Plan:
    case, outline = job.case, parse_outline(order.args["outline"])
    waits = order.args["inferred"] or not case.by_owner
    written = outline.model_dump(mode="json", exclude_defaults=True)
    for held in job.tx.find(
        Objective, state=("active", "proposed") if waits else "active", title=outline.objective
    ):
        if held.outline == written:
            return Plan(outcomes=[outcome_on("record_only", held)], reasons=["the same plan is open already"])
    titles = [step.title for step in outline.steps]
    procedure = job.tx.get(Entry, order.subject)
    objective = case.new(
        Objective,
        title=outline.objective,
        outline=written,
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
    yes = yes_or_no(given.text) if given.text else given.type == "approve"
    if yes is None:
        raise RefusedError(f"{card.id} takes yes or no: {card.summary}")
    objective = job.case.revise(
        job.tx.need(Objective, card.subject or ""), state="active" if yes else "dropped"
    )
    plan += Plan.of("record_only", objective)
    return _start(job, objective, plan) if yes else plan


def _start(job: Job, objective: Objective, plan: Plan) -> Plan:
    draft, outline = Draft(job.tx, plan), objective.parsed
    dues = steps.deadlines(outline, zone_named(objective.zone))
    items = {step.id: steps.opened(job.case, objective, step, dues[step.id]) for step in outline.steps}
    for step in outline.steps:
        item = items[step.id]
        earlier = (Link.between(item, "depends_on", items[after.step]) for after in step.after)
        draft.put(item, Link.between(item, "derived_from", objective), *earlier)
        draft.plan.outcomes.append(outcome_on("create_concern", item))
        for slot in sorted(step.needs, key=lambda slot: -gaps.WEIGHT[slot.blocking]):
            _need(job, draft, objective, step, item, slot, surprise=False)
    _look(job, draft)
    return draft.plan + Plan(reasons=["the plan's steps run as concerns"])


def _need(
    job: Job, draft: Draft, objective: Objective, step: Step, item: Item, slot: Slot, *, surprise: bool
) -> None:
    case, requirement = job.case, slot.requirement
    if slot.once:
        requirement = f"{requirement} ({clip(objective.title, 60)}, {objective.created_at:%Y-%m-%d})"
    topic_id = f"{Topic.PREFIX}_{digest(answers.key_of(requirement), length=9)}"
    need_id = f"{Need.PREFIX}_{digest(item.id, topic_id, length=9)}"
    if held := draft.get(Need, need_id):
        if surprise:
            draft.change(case, held, blocking=slot.blocking, struck=False)
            _demand(job, draft, objective, topic_id, requirement, slot)
        return
    topic = _demand(job, draft, objective, topic_id, requirement, slot)
    need = case.new(
        Need,
        like=topic,
        id=need_id,
        topic=topic.id,
        requirement=slot.requirement,
        objective=objective.id,
        objective_title=objective.title,
        step=step.id,
        step_title=step.title,
        item=item.id,
        blocking=slot.blocking,
        fresh_days=slot.fresh_days,
        deadline=item.due and item.due.date(),
        surprise=surprise,
    )
    draft.put(need, Link.between(need, "derived_from", objective), Link.between(item, "depends_on", topic))


def _demand(
    job: Job, draft: Draft, objective: Objective, topic_id: str, requirement: str, slot: Slot
) -> Topic:
    case, weight = job.case, gaps.WEIGHT[slot.blocking]
    terms = {"needed_at": case.now, "language": objective.language, "asked": None}
    if topic := draft.get(Topic, topic_id):
        return draft.change(case, topic, demand=gaps.demand_of(topic, case.now) + weight, **terms)
    # Answers are often personal, so a topic and all that follows from it are the owner's alone.
    first = {"requirement": requirement, "once": slot.once, "demand": weight}
    topic = case.new(Topic, id=topic_id, audience=case.tenant.owners[:1], **first, **terms)
    draft.put(topic)
    return topic


def _look(job: Job, draft: Draft) -> None:
    """Search for the new needs' answers, and note which are gaps."""
    waiting = surveying.open_needs(draft)
    for topic in draft.pending(Topic):
        days = min(need.fresh_days for need in waiting if need.topic == topic.id)
        matching.search(job, draft, draft.change(job.case, topic, fresh_days=days))
    needs = draft.pending(Need)
    survey = surveying.survey(draft, (need.topic for need in needs), job.case.now)
    lacking = [need for need in needs if survey.standings[need.topic].gap_for(need.blocking)]
    struck = drafting.false_gaps(job, [need for need in lacking if not need.surprise])
    for need in lacking:
        draft.change(job.case, need, was_gap=True, struck=need in struck)


def surprise(job: Job, order: Order) -> Plan:
    item = job.tx.need(Item, order.subject)
    objective = job.tx.get(Objective, Objective.id_behind(item) or "")
    if objective is None or not item.is_open:
        raise RefusedError(f"{item.id} is no open step of a plan")
    step = next(step for step in objective.parsed.steps if objective.item_id(step.id) == item.id)
    draft = Draft(job.tx, Plan(outcomes=[outcome_on("record_only", objective)]))
    _need(job, draft, objective, step, item, Slot.model_validate(order.args), surprise=True)
    _look(job, draft)
    return draft.plan + Plan(reasons=["the step needs something that its plan did not foresee"])


def drop(job: Job, order: Order) -> Plan:
    objective = job.tx.need(Objective, order.subject)
    if objective.state not in ("active", "proposed"):
        raise RefusedError(f"{objective.id} is already {objective.state}")
    items = job.tx.find(Item, id=tuple(objective.item_id(step.id) for step in objective.parsed.steps))
    plan = Plan.of("record_only", job.case.revise(objective, state="dropped"), "the owner dropped the plan")
    waiting = job.tx.find(Approval, subject=objective.id, state="waiting")
    plan += Plan.joined(cards.withdraw(job, card, "the plan was dropped") for card in waiting)
    return plan + Plan.joined(close_item(job, item, "cancelled") for item in items if item.is_open)


def keep(job: Job, order: Order) -> Plan:
    objective = job.tx.need(Objective, order.subject)
    name, content = (
        clip(order.args["name"] or objective.title, MAX_TITLE),
        procedures.reusable(objective.parsed),
    )
    entry = job.case.new(
        Entry, like=objective, conclusion=name, type="procedure", content=content, confirmed_at=job.case.now
    )
    plan = Plan.of("record_only", entry, "the owner kept the plan as a procedure")
    return plan + Plan(links=[Link.between(entry, "derived_from", objective)])


ORDERS: dict[str, OrderHandler] = {
    "plan.make": make,
    "plan.answer": answer,
    "plan.need": surprise,
    "plan.drop": drop,
    "plan.keep": keep,
}
