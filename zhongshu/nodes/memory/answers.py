"""The owner's answers to memory's three kinds of card."""

from typing import Any, NamedTuple

from pydantic import ValidationError

from zhongshu.memory_store import entries
from zhongshu.nodes import cards
from zhongshu.nodes.env import Job, OrderHandler
from zhongshu.nodes.ledger.staging import stage
from zhongshu.nodes.memory import kin, orders, storing
from zhongshu.policy.memory import phrases
from zhongshu.policy.memory.phrases import Choice
from zhongshu.state.actions import Approval
from zhongshu.state.base import explain
from zhongshu.state.cases import Plan, outcome_on
from zhongshu.state.errors import RefusedError
from zhongshu.state.facts import Order
from zhongshu.state.memory import Entry, EntryFields
from zhongshu.state.records import Link


class Answered(NamedTuple):
    card: Approval
    choice: Choice
    edits: dict[str, Any]
    plan: Plan


def proposal(job: Job, order: Order) -> Plan:
    card, choice, edits, plan = _answered(job, order, "reference", "both")
    if choice == "no":
        return plan
    case, text = job.case, edits.get("conclusion", card.text)
    fields = storing.drafted(text, card.created_at) | card.payload
    if text != card.text:  # a model's title was for the words proposed
        fields["title"] = storing.drafted(text, card.created_at)["title"]
    fields |= edits | ({"trust": "reference"} if choice == "reference" else {})
    # Confirming it adopts it, even when the words came from history.
    entry = case.new(Entry, like=card, **fields, live=True, confirmed_at=case.now)
    old = job.tx.get(Entry, card.subject or "")
    if twin := kin.twin(job, kin.entries_like(job, text), entry.audience) if not edits else None:
        entry = twin
        plan.outcomes.append(outcome_on("record_only", twin))
    else:
        plan.records.append(entry)
    if old and old.id != entry.id and choice == "yes" and entry.trust == "confirmed":
        storing.replace(job, plan, old, entry)
    if not twin:
        storing.store(
            job, plan, entry, card.created_at, settled=card.subject if choice != "reference" else None
        )
    plan.links.append(Link.between(entry, "derived_from", card))
    plan.links += [Link.to_fact(entry, "derived_from", fact) for fact in entries.source_ids(job.tx, card.id)]
    return plan


def dispute(job: Job, order: Order) -> Plan:
    card, choice, edits, plan = _answered(job, order, "both")
    if edits:
        raise RefusedError(f"{card.id} takes yes or no; to change either entry, edit the entry")
    if choice == "yes":
        old, new = (job.tx.need(Entry, side or "") for side in (card.subject, card.payload["newer"]))
        storing.replace(job, plan, old, new)
    return plan


def review(job: Job, order: Order) -> Plan:
    card, choice, edits, plan = _answered(job, order, "archive")
    entry = job.tx.need(Entry, card.subject or "")
    if choice == "yes":
        return plan + orders.revise(job, entry, edits, f"{entry.id} still holds")
    # Waving away a question about one departure must not retire the rule.
    ends = choice == "archive" or card.payload["cause"] != "departure"
    return plan + orders.archived(job, entry) if ends else plan


def _answered(job: Job, order: Order, *choices: Choice) -> Answered:
    """A response is one of the card's choices, or new words on its subject."""
    card, given, plan = cards.settle(job, order)
    text = (given.text or "").strip()
    choice: Choice | None = "no" if given.type == "reject" else "yes"
    if given.type == "respond":
        choice = phrases.choice(text)
        if choice is None and card.text and kin.likeness_of(job, card.text, text) != "unrelated":
            choice = "yes"
        else:
            text = ""
    if choice is None or choice not in ("yes", "no", *choices):
        raise RefusedError(f"{card.id} takes {', '.join(('yes', 'no', *choices))}; new words go in an edit")
    if choice == "no":
        stage(job, plan, card, state="rejected")
        return Answered(card, choice, {}, plan)
    fields = {name: value for name, value in (given.args or {}).items() if name != "text"}
    try:
        edits = EntryFields.model_validate(fields | ({"conclusion": text} if text else {}))
    except ValidationError as error:
        raise RefusedError(explain(error)) from error
    return Answered(card, choice, orders.checked(job, edits), plan)


ORDERS: dict[str, OrderHandler] = {kin.PROPOSAL: proposal, kin.DISPUTE: dispute, kin.REVIEW: review}
