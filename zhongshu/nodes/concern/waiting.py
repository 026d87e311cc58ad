"""Blocked items, and items that wait on others."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from zhongshu.memory_store.judging import team as stored
from zhongshu.nodes.concern.by_hand import orders
from zhongshu.nodes.concern.rights import actor, open_item, own_item
from zhongshu.nodes.concern.timers import chasing
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import lifecycle
from zhongshu.services import team
from zhongshu.services.env import Job
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.team import BlockItem, DependOn, UnblockItem
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item


def _news(job: Job, item: Item, act: str, text: str | None) -> orders.Terms:
    """Words said in private stay off an item that others can see."""
    shared = text if may_see(job.case.tenant, item.audience, job.case.fact.audience) else None
    return {"latest": shared, "latest_act": act, "latest_fact": job.case.fact.id, "touched_at": job.case.now}


@handles
def block(job: Job, command: BlockItem) -> Writes:
    item = own_item(job, command.id)
    news = _news(job, item, "block", command.reason)
    return orders.restart(job, item, f"{actor(job)} marked it blocked", state="blocked", **news)


@handles
def unblock(job: Job, command: UnblockItem) -> Writes:
    item = own_item(job, command.id)
    news = _news(job, item, "progress", command.reason)
    if item.state != "blocked" and not item.waits_on and item.latest_act != "block":
        raise RefusedError("that item is not blocked")
    return orders.restart(job, item, f"{actor(job)} unblocked it", state="underway", waits_on=(), **news)


@handles
def depend(job: Job, command: DependOn) -> Writes:
    case, item = job.case, own_item(job, command.id)
    rest = tuple(other for other in item.waits_on if other != command.on)
    if not command.waits:
        if rest == item.waits_on:
            raise RefusedError("that item does not wait on the other")
        return orders.restart(job, item, "it no longer waits on another item", **_waiting_on(item, rest))
    first = open_item(job, command.on)
    if not may_see(case.tenant, (case.fact.sender,), first.audience):
        raise RefusedError("an item can wait only on one that you may see")
    check_no_cycle(job, {item.id}, [first.id])
    return orders.restart(job, item, "it waits on another item", **_waiting_on(item, (*rest, first.id)))


def _waiting_on(item: Item, ids: tuple[str, ...]) -> orders.Terms:
    """An item that was also blocked by something else stays so."""
    return {"waits_on": ids, "state": "blocked" if ids or item.latest_act == "block" else "underway"}


def check_no_cycle(job: Job, items: Collection[str], first: Iterable[str]) -> None:
    """Refuse to let these items wait on `first`, if any of those waits on them."""
    edges = {item.id: item.waits_on for item in stored.waiting(job.tx)}
    ahead = list(first)
    while ahead:
        if (one := ahead.pop()) in items:
            raise RefusedError("those items would wait on each other, so neither could start")
        ahead += edges.pop(one, ())


def repointed(job: Job, old: Collection[str], new: tuple[str, ...]) -> Writes:
    """Whatever waited on the items that were split or merged now waits on what became of them."""
    writes = Writes()
    for item in stored.waiting(job.tx):
        if item.id not in (*old, *new) and any(other in old for other in item.waits_on):
            ids = dict.fromkeys((*(other for other in item.waits_on if other not in old), *new))
            writes.records.append(job.case.revise(item, waits_on=tuple(ids)))
    return writes


def release(job: Job, writes: Writes) -> Writes:
    """However an item closes, those that waited only on it are free, and their debtors are told."""
    written = {record.id: record for record in writes.records if isinstance(record, Item)}
    closed = {item.id for item in written.values() if not item.is_open}
    for held in stored.waiting(job.tx) if closed else ():
        item = written.get(held.id) or job.case.revise(held)
        if not (item.is_open and closed.intersection(item.waits_on)):
            continue
        rest = tuple(other.id for other in team.prerequisites(job.tx, item) if other.id not in closed)
        after = item.model_copy(update=_waiting_on(item, rest))
        after = after if rest else lifecycle.restarted(job.case, after, job.case.now)
        writes = replace(writes, records=[*(r for r in writes.records if r is not item), after])
        if not rest:
            # Whoever set the dependency, the owner or the debtor, asked for this message.
            names = chasing.reachable(job, after, job.case.fact.sender)
            writes += chasing.nudges(job, after, names, "freed", ordered=True, kind="report")
            writes += Writes(reasons=["an item that waited on it is free"])
    return writes
