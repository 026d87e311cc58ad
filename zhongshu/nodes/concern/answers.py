"""The owner's answers to the cards about one item."""

from datetime import datetime

from zhongshu.nodes.concern.by_hand import orders
from zhongshu.nodes.concern.closing import close_item
from zhongshu.nodes.concern.rights import open_item
from zhongshu.nodes.concern.timers import chasing
from zhongshu.perception.items import escalations
from zhongshu.policy.items import lifecycle
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.state.actions import Answer, Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import AnswerOnItem
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item


@handles
def answer(job: Job, command: AnswerOnItem) -> Writes:
    """Yes or no to "is it done?", "drop it?", "move it?" or "chase them?"."""
    card, given, writes = cards.settle(job, command)
    item, doubt = open_item(job, card.item or ""), card.payload["doubt"]
    yes = cards.says_yes(card, given)
    if doubt == "chase":
        names = chasing.reachable(job, item, job.case.owner) if yes else []
        asked = [name for name in names if name in card.payload["members"]]
        return writes + chasing.nudges(job, item.model_copy(update={"nudges": 0}), asked, ordered=True)
    if not yes:
        still_open = job.case.revise(item, latest_act="progress")
        return writes + Writes(
            [lifecycle.resumed(job.case, still_open) if item.next_action == "check" else still_open]
        )
    if doubt != "date":
        return writes + cards.sparing(card, close_item(job, item, doubt, told=card.payload.get("to", ())))
    terms = {name: card.payload[name] for name in ("assumed", "timed")}
    due = datetime.fromisoformat(card.payload["due"])
    moved = orders.restart(job, item, "the owner moved the date", due=due, **terms)
    return writes + cards.sparing(card, moved)


def settle_stuck(job: Job, card: Approval, given: Answer) -> Writes:
    """The answer to an escalation. Rejecting it leaves the item open and unchased."""
    if given.type == "reject":
        return Writes()
    item, words = open_item(job, card.item or ""), given.text or ""
    choice, dated = escalations.choice_in(words, job.case.now, job.env.encoder)
    match choice:
        case "done" | "drop":
            return close_item(
                job, item, "done" if choice == "done" else "cancelled", told=card.payload.get("to", ())
            )
        case "again" if dated:
            return orders.restart(job, item, "the owner snoozed it", at=orders.snoozed(job, item, words))
        case "again":
            return _again(job, item)
        case "new_date":
            return orders.restart(job, item, "the owner moved the date", **orders.dated(job, item, words))
    raise RefusedError("say what is to become of it: done, drop, again, or a new date")


def _again(job: Job, item: Item) -> Writes:
    """If nobody can be nudged now, the ladder waits until somebody can."""
    chased = chasing.chase_now(job, item) if item.live else Writes()
    return (
        chased
        if chased.records
        else orders.restart(job, item, "the owner wants it chased again", at=job.case.now)
    )
