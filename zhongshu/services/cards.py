"""What every kind of card shares: one answer wins, and a stale one is refused."""

import re
from collections.abc import Iterable
from dataclasses import replace

from zhongshu.language.text import yes_or_no
from zhongshu.services.env import Job
from zhongshu.state.actions import Action, Answer, Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.base import CardAnswer
from zhongshu.state.commands.inbox import LapseCard
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item

UNDONE = "the Fact behind it was undone"
"""The note on a card that an undo withdrew."""
_NUMBERS = re.compile(r"\d{1,3}(?:[\s,，、]+\d{1,3})*")
_STATES = {"approve": "approved", "edit": "approved", "reject": "rejected", "respond": "answered"}
_CHASERS = ("nudge", "question", "reminder", "escalation")


def settle(job: Job, command: CardAnswer) -> tuple[Approval, Answer, Writes]:
    """The card, its answer, and the writes that close it. Its compare-and-set lets one answer win."""
    card, answer = job.tx.need(Approval, command.id), command
    if card.state != "waiting":
        raise RefusedError(f"{card.id} is already {card.state}" + (f": {card.note}" if card.note else ""))
    if answer.version not in (None, card.version):
        raise RefusedError(f"{card.id} has changed since you saw it. It now reads: {card.summary}")
    subject = job.tx.any_record(card.subject or "")
    if card.subject_version is not None and (subject is None or subject.version != card.subject_version):
        present = f"It now reads: {subject.label}" if subject else "It is gone."
        raise RefusedError(f"{card.subject} has changed since {card.id} was proposed. {present}")
    if answer.type in ("edit", "respond") and not ((answer.text or "").strip() or answer.args):
        raise RefusedError("an edit or a response needs some text")
    state = _STATES[answer.type]
    return (
        card,
        answer,
        Writes([job.case.revise(card, state=state)], reasons=[f"{job.case.fact.sender} {state} {card.id}"]),
    )


def sparing(card: Approval, effect: Writes) -> Writes:
    """An answer's effect on an item withdraws that item's cards, but must not withdraw the one answered."""
    return replace(effect, records=[record for record in effect.records if record.id != card.id])


def says_yes(card: Approval, given: Answer) -> bool:
    """The answer to a card that takes only yes or no."""
    yes = yes_or_no(given.text or "") if given.type in ("respond", "edit") else given.type == "approve"
    if yes is None:
        raise RefusedError(f"{card.id} takes yes or no: {card.summary}")
    return yes


def lines_chosen(card: Approval, given: Answer, count: int, *, all_on: bool = True) -> set[int]:
    """The lines named on a card that is a list. A yes chooses all, or with `all_on=False` a no does."""
    text = (given.text or "").strip()
    if given.type in ("approve", "reject") or yes_or_no(text) is not None:
        return set(range(1, count + 1)) if says_yes(card, given) == all_on else set()
    numbers = {int(number) for number in re.findall(r"\d+", text)} if _NUMBERS.fullmatch(text) else {0}
    if not numbers <= set(range(1, count + 1)):
        raise RefusedError(f"{card.id} takes yes, no, or numbers from 1 to {count}, such as “1 3”")
    return numbers


def withdraw(job: Job, card: Approval, note: str, state: str = "withdrawn") -> Writes:
    """Take a card out of the inbox, with the action that waits behind it."""
    writes = Writes([job.case.revise(card, state=state, note=note)])
    action = job.tx.get(Action, card.subject or "")
    if action and action.status == "awaiting_approval":
        writes += cancel(job, [action], note)
    return writes


def call_off(job: Job, item: Item, note: str, *, only_actions: bool = False) -> Writes:
    """Withdraw what is waiting to be sent or asked about an item whose situation has changed."""
    cards = job.tx.find(Approval, item=item.id, state="waiting")
    writes = Writes.joined(withdraw(job, c, note) for c in cards if c.kind == "action" or not only_actions)
    queued = job.tx.find(Action, item=item.id, status="queued", type=_CHASERS)
    return writes + cancel(job, queued, note)


def cancel(job: Job, actions: Iterable[Action], note: str) -> Writes:
    return Writes([job.case.revise(action, status="cancelled", result=note) for action in actions])


@handles
def lapse(job: Job, command: LapseCard) -> Writes:
    writes = withdraw(job, job.tx.need(Approval, command.id), "nobody answered in time", "lapsed")
    return writes + Writes(reasons=["an ignored card lapses"])


def one_per_item(job: Job, writes: Writes) -> Writes:
    """An item's new card replaces the one that it holds, so that the owner is never asked twice."""
    touched = {record.id for record in writes.records}
    new = (r for r in writes.records if isinstance(r, Approval) and r.state == "waiting" and r.version == 1)
    for item in {card.item for card in new if card.item}:
        older = (c for c in job.tx.find(Approval, item=item, state="waiting") if c.id not in touched)
        writes += Writes.joined(withdraw(job, card, "a later card replaced it") for card in older)
    return writes
