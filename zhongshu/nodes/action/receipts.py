"""A receipt for minutes: when one message opens several items, the owner may strike out the wrong ones."""

from datetime import timedelta
from typing import Any

from zhongshu.memory_store.judging import facts
from zhongshu.nodes.concern.closing import close_item
from zhongshu.policy.audience import may_see
from zhongshu.policy.sending import messages
from zhongshu.policy.week import wording
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.services.staging import present, stage
from zhongshu.state.actions import Approval
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.week import AnswerOnReceipt
from zhongshu.state.items import Item
from zhongshu.state.plans import Objective
from zhongshu.state.records import Link

VERB = AnswerOnReceipt.verb
SEVERAL = 3
FRESH = timedelta(days=7)
FROM_FILES = 3
"""How many receipts for a file's messages may wait at once."""


def offer(job: Job, writes: Writes) -> Writes:
    case, fact = job.case, job.case.fact
    opened = [r for r in writes.records if isinstance(r, Item) and r.version == 1 and r.act != "remind"]
    opened = [item for item in opened if not Objective.id_behind(item)]
    if (
        fact.kind != "message"
        or len(opened) < SEVERAL
        or not may_see(case.tenant, (case.owner,), fact.audience)
    ):
        return writes
    if not fact.live and (
        job.env.clock() - fact.at > FRESH
        or len(job.tx.find(Approval, verb=VERB, state="waiting", live=False)) >= FROM_FILES
    ):
        return writes
    summary = wording.of_receipt(
        case.language, fact.sender, opened, case.now.astimezone(job.env.zone_for(case.tenant))
    )
    about: dict[str, Any] = {
        "audience": (case.owner,),
        "payload": {"entries": [{"item": item.id} for item in opened]},
    }
    card = messages.card(
        case, "receipt", "question", VERB, summary, urgent=fact.live, lapses_at=case.now + FRESH, **about
    )
    return writes + Writes([card], [Link.between(card, "caused_by", item) for item in opened])


def follow(job: Job, writes: Writes) -> Writes:
    """A receipt that waits shows its items as they are now, since a no dismisses them."""
    changed = {r.id: r for r in writes.records if isinstance(r, Item) and r.version > 1}
    waiting = job.tx.find(Approval, verb=VERB, state="waiting") if changed else []
    for card in (present(writes, card) for card in waiting):
        ids = [entry["item"] for entry in card.payload["entries"]]
        if card.state != "waiting" or changed.keys().isdisjoint(ids):
            continue
        source, stored = facts.get(job.tx, card.source), job.tx.find(Item, id=tuple(ids))
        if not (source and len(stored) == len(ids)):
            continue
        if any(_terms(item) != _terms(changed.get(item.id, item)) for item in stored):
            items = {item.id: item for item in stored} | changed
            now = job.case.now.astimezone(job.env.zone_for(job.case.tenant))
            stage(
                job,
                writes,
                card,
                summary=wording.of_receipt(card.language, source.sender, [items[one] for one in ids], now),
            )
    return writes


def _terms(item: Item) -> tuple[object, ...]:
    return item.who, item.members, item.due, item.is_open


@handles
def answer(job: Job, command: AnswerOnReceipt) -> Writes:
    """The items are followed whether or not she answers, so a yes changes nothing."""
    card, given, writes = cards.settle(job, command)
    entries = card.payload["entries"]
    for number in sorted(cards.lines_chosen(card, given, len(entries), all_on=False)):
        if (item := job.tx.get(Item, entries[number - 1]["item"])) and item.state != "dismissed":
            writes += close_item(job, item, "dismissed") + Writes(reasons=[f"“{item.goal}” is dismissed"])
    return writes
