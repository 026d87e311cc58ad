"""The card that asks whether to nudge those who still owe their part of a group task."""

from typing import Any

from zhongshu.nodes.concern import groups
from zhongshu.nodes.concern.timers import chasing
from zhongshu.policy.sending import wording
from zhongshu.policy.sending.risk import risk_of
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.services.staging import stage
from zhongshu.state.actions import Approval, Permission
from zhongshu.state.cases import Writes
from zhongshu.state.items import Item


def in_words(job: Job, item: Item) -> str:
    pending = wording.listed(item.language, groups.pending(job, item))
    return wording.about(item, "roll_call", pending=pending, count=len(item.finished))


def needing_approval(job: Job, item: Item) -> list[str]:
    permissions, names = job.tx.find(Permission), chasing.reachable(job, item, "")
    return [name for name in names if risk_of(job.case, "nudge", name, item, permissions) != "low"]


def question(job: Job, item: Item, names: list[str]) -> tuple[str, dict[str, Any]]:
    """The card's summary and payload."""
    who = wording.listed(item.language, names)
    summary = wording.say(item.language, "card_chase", said=in_words(job, item), who=who)
    return summary, {"doubt": "chase", "members": names}


def follow(job: Job, writes: Writes) -> Writes:
    """A waiting card keeps up with who has done their part."""
    for item in [r for r in writes.records if isinstance(r, Item) and r.is_group and r.is_open]:
        before = job.tx.get(Item, item.id)
        if before is None or before.finished == item.finished:
            continue
        touched = {record.id for record in writes.records}
        for card in job.tx.find(Approval, item=item.id, state="waiting"):
            if card.payload.get("doubt") != "chase" or card.id in touched:
                continue
            if names := needing_approval(job, item):
                summary, payload = question(job, item, names)
                stage(job, writes, card, summary=summary, payload=payload)
            else:
                writes += cards.withdraw(job, card, "it is no longer needed")
    return writes
