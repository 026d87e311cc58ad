"""The memory node: it proposes, and stores only what the owner confirms."""

import re

from zhongshu.nodes import cards
from zhongshu.nodes.env import Job, OrderHandler, RulingHandler
from zhongshu.policy import messages, wording
from zhongshu.policy.text import folded, is_addressed, without_vocative
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Plan, Ruling, outcome_on
from zhongshu.state.facts import Order
from zhongshu.state.memory import Entry
from zhongshu.state.records import Link

_LEAD_IN = re.compile(r"^(?:(?:please )?remember(?: this| that)?|请?记住|記住|记一下)[\s,，:：]*", re.I)


def propose(job: Job, ruling: Ruling) -> Plan:
    case = job.case
    said = without_vocative(ruling.bound.signal.text)
    text = _LEAD_IN.sub("", said) or said
    for card in job.tx.find(Approval, kind="memory", state="waiting"):
        if folded(card.text) == folded(text) and card.audience == case.fact.audience:
            source = Link.to_fact(card, "derived_from", case.fact.id)
            return Plan(links=[source], outcomes=[outcome_on("propose_memory", card)])
    summary = wording.say(case.language, "card_memory", text=text)
    plan = Plan.of(
        "propose_memory", messages.card(case, ruling.key, "memory", "memory.answer", summary, text=text)
    )
    if is_addressed(case.fact):
        plan += messages.reply(case, wording.say(case.language, "will_propose", owner=case.owner))
    return plan


def answer(job: Job, order: Order) -> Plan:
    card, given, plan = cards.settle(job, order)
    if given.type == "reject":
        return plan
    entry = job.case.new(Entry, like=card, conclusion=given.text or card.text)
    return plan + Plan.of("record_only", entry) + Plan(links=[Link.between(entry, "derived_from", card)])


def add(job: Job, order: Order) -> Plan:
    return Plan.of("record_only", job.case.new(Entry, conclusion=order.args["text"]), "the owner typed it")


RULINGS: dict[str, RulingHandler] = {"propose_memory": propose}
ORDERS: dict[str, OrderHandler] = {"memory.answer": answer, "memory.add": add}
