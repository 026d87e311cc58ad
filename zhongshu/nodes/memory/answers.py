"""The owner's answers to memory's three kinds of card."""

from typing import Any, NamedTuple

from pydantic import ValidationError

from zhongshu.memory_store.knowledge import entries
from zhongshu.nodes.memory import orders, storing
from zhongshu.policy.memory import phrases
from zhongshu.policy.memory.phrases import Choice
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.services.memory import knowledge, replacing, similar
from zhongshu.services.staging import stage
from zhongshu.state.actions import Approval
from zhongshu.state.base import explain
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.base import CardAnswer
from zhongshu.state.commands.memory import AnswerOnDispute, AnswerOnEntry, AnswerOnProposal
from zhongshu.state.errors import RefusedError
from zhongshu.state.memory import Entry, EntryFields
from zhongshu.state.records import Link


class Answered(NamedTuple):
    card: Approval
    choice: Choice
    edits: dict[str, Any]
    writes: Writes


@handles
def proposal(job: Job, command: AnswerOnProposal) -> Writes:
    card, choice, edits, writes = answered(job, command, "reference", "both")
    if choice == "no":
        return writes
    entry = _entry_from(job, card, edits | ({"trust": "reference"} if choice == "reference" else {}))
    confirmed = entry.trust == "confirmed"
    twin = None if edits else similar.twin(job, similar.entries_like(job, entry.conclusion), entry.audience)
    if twin:
        trust = entry.trust if confirmed else twin.trust
        entry = job.case.revise(twin, state="active", trust=trust, confirmed_at=job.case.now)
    writes.records.append(entry)
    for old in replacing.chosen(job, card, command) if confirmed else ():
        if old.id != entry.id:
            replacing.replace(job, writes, old, entry)
    storing.store(job, writes, entry, card.created_at, settled=card.standing if confirmed else ())
    writes.links.append(Link.between(entry, "derived_from", card))
    writes.links += [
        Link.to_fact(entry, "derived_from", fact) for fact in entries.source_ids(job.tx, card.id)
    ]
    return writes


def _entry_from(job: Job, card: Approval, edits: dict[str, Any]) -> Entry:
    drafted = storing.drafted(edits.get("conclusion", card.text), card.created_at)
    # A model's title was for the words proposed.
    title = {"title": drafted["title"]} if drafted["conclusion"] != card.text else {}
    given = {name: value for name, value in card.payload.items() if name in Entry.model_fields}
    fields = drafted | given | title | edits
    # Confirming it adopts it, even when the words came from history.
    return job.case.new(Entry, like=card, **fields, live=True, confirmed_at=job.case.now)


@handles
def dispute(job: Job, command: AnswerOnDispute) -> Writes:
    card, choice, edits, writes = answered(job, command, "both")
    if edits:
        raise RefusedError(f"{card.id} takes yes or no; to change either entry, edit the entry")
    if choice == "yes" and (old := knowledge.held(job, card.subject)):
        replacing.replace(job, writes, old, job.tx.need(Entry, card.payload["newer"]))
    return writes


@handles
def review(job: Job, command: AnswerOnEntry) -> Writes:
    card, choice, edits, writes = answered(job, command, "archive")
    entry = job.tx.need(Entry, card.subject or "")
    if choice == "yes":
        return writes + orders.revise(job, entry, edits, f"{entry.id} still holds")
    # Rejecting the question about one breach of a rule must not retire the rule.
    ends = choice == "archive" or card.payload["cause"] != "departure"
    return writes + orders.archived(job, entry) if ends else writes


def answered(job: Job, command: CardAnswer, *choices: Choice) -> Answered:
    """A response is one of the card's choices, or new words on its subject."""
    card, given, writes = cards.settle(job, command)
    text = (given.text or "").strip()
    choice: Choice | None = "no" if given.type == "reject" else "yes"
    if given.type == "respond":
        choice = phrases.choice(text)
        if choice is None and card.text and similar.compared(job, card.text, text)[1] >= similar.MAY_RELATE:
            choice = "yes"
        else:
            text = ""
    if choice is None or choice not in ("yes", "no", *choices):
        raise RefusedError(f"{card.id} takes {', '.join(('yes', 'no', *choices))}; new words go in an edit")
    if choice == "no":
        stage(job, writes, card, state="rejected")
        return Answered(card, choice, {}, writes)
    fields = {name: value for name, value in (given.args or {}).items() if name != "text"}
    try:
        edits = EntryFields.model_validate(fields | ({"conclusion": text} if text else {}))
    except ValidationError as error:
        raise RefusedError(explain(error)) from error
    return Answered(card, choice, orders.checked(job, edits), writes)
