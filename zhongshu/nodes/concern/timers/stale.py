"""The weekly review of items that nobody is chasing any more and nobody has mentioned."""

from datetime import timedelta

from zhongshu.language.text import clip
from zhongshu.nodes.concern.closing import close_item
from zhongshu.policy.audience import may_see
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards, routines
from zhongshu.services.env import Job
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import AnswerOnStaleItems, ReviewStaleItems
from zhongshu.state.items import Item
from zhongshu.state.records import Link

REVIEW = ReviewStaleItems.verb
WEEK = timedelta(weeks=1)
STALE_AFTER = 2 * WEEK
A_CARD = 20


def keep_reviewing(job: Job, writes: Writes) -> Writes:
    for live in {r.live for r in writes.records if isinstance(r, Item) and r.state == "escalated"}:
        writes += routines.ensure(job, REVIEW, job.case.now + STALE_AFTER, live=live)
    return writes


@handles
def review(job: Job, command: ReviewStaleItems) -> Writes:
    case, owner = job.case, (job.case.owner,)
    routine, _ = routines.fired(job, command)
    escalated = job.tx.find(Item, state="escalated", live=routine.live)
    theirs = [item for item in escalated if may_see(case.tenant, owner, item.audience)]
    _, writes = routines.fired(job, command, case.now + WEEK if theirs else None)
    waiting = job.tx.find(Approval, verb="stale.answer", state="waiting", live=routine.live)
    stale = [item for item in theirs if case.now - item.updated_at >= STALE_AFTER][:A_CARD]
    shown = {item.id: item.version for item in stale}
    if not stale or any(card.payload["items"] == shown for card in waiting):
        return writes
    lines = [wording.say(stale[0].language, "stale", count=len(stale))]
    lines += [f"· {wording.debtor(item)}: {clip(item.goal)} ({item.id})" for item in stale]
    about = {"audience": owner, "payload": {"items": shown}}
    card = messages.card(case, "stale", "review", "stale.answer", "\n".join(lines), stale[0], **about)
    writes += Writes.joined(cards.withdraw(job, old, "a later review replaced it") for old in waiting)
    return writes + Writes(
        [card], [Link.between(card, "caused_by", item) for item in stale], reasons=["items went stale"]
    )


@handles
def answer(job: Job, command: AnswerOnStaleItems) -> Writes:
    """Yes drops them all, save any that has changed since the card was made."""
    card, given, writes = cards.settle(job, command)
    if not cards.says_yes(card, given):
        return writes
    shown = card.payload["items"]
    unchanged = (item for item in job.tx.find(Item, id=tuple(shown)) if item.version == shown[item.id])
    return writes + Writes.joined(close_item(job, item, "expired") for item in unchanged)
