"""What a member may say about their own item, and a connector's alert to the owner."""

from zhongshu.language.text import clip
from zhongshu.nodes.concern import groups
from zhongshu.nodes.concern.by_hand import orders
from zhongshu.nodes.concern.closing import close_item
from zhongshu.nodes.concern.rights import open_item
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.inbox import RaiseAlert
from zhongshu.state.commands.items import Respond
from zhongshu.state.errors import RefusedError
from zhongshu.state.records import Link


@handles
def respond(job: Job, command: Respond) -> Writes:
    """A member's done or new date is believed. A dispute stops the nudges, and keeps the item open."""
    case, choice = job.case, command.choice
    item = open_item(job, command.id)
    if choice == "done" and groups.is_pending(job, item, case.fact.sender):
        return groups.ticked(job, item, case.fact.sender)
    if not (case.by_owner or (case.fact.authority == "member" and case.speaks_for(item.who))):
        raise RefusedError(f"only whoever owes {item.id}, or the owner, may answer for it")
    if choice == "done":
        return close_item(job, item, "done") + Writes(reasons=[f"{item.who} marked it done"])
    if choice == "new_date":
        return orders.move(job, item, command.when or "", command.timed, f"{item.who} gave a new date")
    said = wording.about(item, choice)
    held = case.revise(
        item,
        state="escalated",
        next_action=None,
        next_at=None,
        flag=wording.say(item.language, f"flag_{choice}"),
    )
    card = messages.card(case, choice, "review", "review.answer", said, item, item=item.id)
    writes = Writes.of("advance_concern", held, said) + cards.call_off(job, item, said)
    return writes + Writes([card], [Link.between(card, "caused_by", item)])


@handles
def alert(job: Job, command: RaiseAlert) -> Writes:
    case, text = job.case, clip(command.text, 500)
    card = messages.card(case, "alert", "review", "review.answer", text)
    return Writes.of("escalate", card, "a connector needs the owner") + messages.message(
        case, "escalation", case.owner, text, about=card
    )
