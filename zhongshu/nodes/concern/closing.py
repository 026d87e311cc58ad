"""Closing an item, and telling whoever asked for it."""

from collections.abc import Sequence

from zhongshu.memory_store.judging.facts import get as stored_fact
from zhongshu.nodes.concern.rights import is_bare_for
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import lifecycle
from zhongshu.policy.sending import messages, wording
from zhongshu.policy.sending.risk import risk_of
from zhongshu.services import cards
from zhongshu.services.env import Job
from zhongshu.state.actions import Permission
from zhongshu.state.cases import Writes
from zhongshu.state.items import Item, ItemState


def close_item(
    job: Job, item: Item, state: ItemState, facts: Sequence[str] = (), *, told: Sequence[str] = ()
) -> Writes:
    """`told` are those who, as the card that is being answered said, would hear the result."""
    # Words that only faintly looked like its end did not count as a touch.
    if item.looks_over and (last := stored_fact(job.tx, item.latest_fact or "")):
        item = item.model_copy(update={"touched_at": max(item.touched_at, last.at)})
    writes = Writes.of("close_concern", lifecycle.closed(job.case, item, state), facts=facts)
    writes += cards.call_off(job, item, f"{item.id} is {state}")
    waiting = _waiting(item) if state in ("done", "cancelled") else ()
    return writes + Writes.joined(_report(job, item, state, name, seen=name in told) for name in waiting)


def will_hear(job: Job, item: Item) -> tuple[str, list[str]]:
    """For a card that may close the item: a sentence that says who would hear of that, and their names."""
    names = [n for n in _waiting(item) if not job.case.tenant.is_owner(n) and is_bare_for(job, item, n)]
    return wording.say(
        item.language, "will_hear", who=wording.listed(item.language, names)
    ) if names else "", names


def _waiting(item: Item) -> list[str]:
    return [name for name in dict.fromkeys((item.asker, item.delegated_by)) if name]


def _report(job: Job, item: Item, state: ItemState, asker: str, *, seen: bool) -> Writes:
    """Tell whoever asked. A colleague who saw it said in their own channel has heard already."""
    case, permissions = job.case, job.tx.find(Permission)
    if case.speaks_for(asker) or item.state == "watching":
        return Writes()
    in_sight = case.fact.channel == item.channel and may_see(case.tenant, (asker,), case.fact.audience)
    if (
        case.fact.kind == "message"
        and in_sight
        and not (asker == item.delegated_by or case.tenant.is_owner(asker))
    ):
        return Writes()
    if (
        case.fact.kind == "answer"
        and not seen
        and risk_of(case, "report", asker, item, permissions) == "high"
    ):
        return Writes()  # answering one card must not make another
    declined = state == "cancelled" and case.fact.kind in ("message", "command") and case.speaks_for(item.who)
    text = wording.report(item, "declined" if declined else state)
    return messages.message(case, "report", asker, text, about=item, permissions=permissions, confirmed=seen)
