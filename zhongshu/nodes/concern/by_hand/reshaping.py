"""Splitting, merging and bulk-editing items. Each is one Fact, so one `undo` takes it back."""

from typing import Any

from zhongshu.nodes.concern import waiting
from zhongshu.nodes.concern.by_hand import orders
from zhongshu.nodes.concern.closing import close_item
from zhongshu.nodes.concern.rights import actor, asked_for, own_item, tell
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import lifecycle
from zhongshu.services.env import Job
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.team import EditItems, MergeItems, SplitItem
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import Item
from zhongshu.state.records import Link

_SHARED_BY_PARTS = (
    "state", "act", "who", "called", "members", "asker", "channel", "due", "assumed", "timed", "scores",
    "pinned", "waits_on", "covering_for", "heads_up",
)  # fmt: skip


@handles
def split(job: Job, command: SplitItem) -> Writes:
    """The whole's words would match news of any part, so each part is known by its title alone."""
    case, whole, (title, *titles) = job.case, own_item(job, command.id), command.titles
    terms: dict[str, Any] = {"act": "ask"} if whole.act == "delegate" else {}
    writes = orders.restart(job, whole, f"{actor(job)} split it", goal=title, words=None, **terms)
    first = orders.item_in(writes)
    shared = {name: getattr(first, name) for name in _SHARED_BY_PARTS}
    for number, goal in enumerate(titles):
        part = case.new(Item, number, like=first, goal=goal, touched_at=case.now, **shared)
        writes += Writes.of("create_concern", lifecycle.restarted(case, part, case.now))
        writes.links.append(Link.between(part, "derived_from", first))
    parts = tuple(outcome.item for outcome in writes.outcomes if outcome.item)
    return writes + waiting.repointed(job, {whole.id}, parts)


@handles
def merge(job: Job, command: MergeItems) -> Writes:
    case, kept = job.case, own_item(job, command.id)
    others = [own_item(job, item_id) for item_id in command.others]
    everyone, gone = (kept, *others), {other.id for other in others}
    if kept.id in gone:
        raise RefusedError("an item cannot be merged into itself")
    if not all(may_see(case.tenant, kept.audience, other.audience) for other in others):
        raise RefusedError("a private item cannot be merged into one that more people see")
    if not (case.by_owner or all(one.asker in (None, kept.asker) or asked_for(job, one) for one in others)):
        raise RefusedError("different people asked for those, so only the owner may merge them")
    dated = (
        kept
        if kept.due
        else min((one for one in others if one.due), key=lambda one: one.due or case.now, default=kept)
    )
    owed = next((one for one in everyone if one.who or one.is_group), kept)
    ids = {kept.id, *gone}
    terms = {
        **dated.model_dump(include={"due", "assumed", "timed"}),
        **({} if owed is kept else owed.model_dump(include={"who", "called", "act", "members", "finished"})),
        **(orders.retitled(kept, command.title) if command.title else {}),
        "asker": next((one.asker for one in everyone if one.asker), None),
        "pinned": any(one.pinned for one in everyone),
        "refs": tuple(dict.fromkeys(ref for one in everyone for ref in one.refs))[:20],
        "waits_on": tuple(dict.fromkeys(i for one in everyone for i in one.waits_on if i not in ids)),
    }
    waiting.check_no_cycle(job, ids, terms["waits_on"])
    at = orders.now_if_overdue(job, dated)
    writes = orders.restart(job, kept, f"{actor(job)} merged them", at=at, **terms)
    writes += Writes.joined(close_item(job, other, "dismissed") for other in others)
    writes.links += [Link.between(kept, "supersedes", other) for other in others]
    return writes + waiting.repointed(job, gone, (kept.id,))


@handles
def edit(job: Job, command: EditItems) -> Writes:
    if state := command.state:
        return Writes.joined(orders.end(job, item_id, state) for item_id in command.ids)
    if command.pinned is not None and not job.case.by_owner:
        raise RefusedError("only the owner may pin an item")
    writes = Writes.joined(_edited(job, own_item(job, item_id), command) for item_id in command.ids)
    one = orders.item_in(writes)
    return writes + orders.welcome(job, one.who, *one.members) if command.new else writes


def _edited(job: Job, item: Item, command: EditItems) -> Writes:
    reason = f"{actor(job)} changed several items"
    terms: orders.Terms = {} if command.pinned is None else {"pinned": command.pinned}
    if not (command.who or command.due or command.snooze):
        return Writes.of("advance_concern", job.case.revise(item, **terms), reason)
    terms |= orders.handed_to(job, item, command.who, command.members) if command.who else {}
    terms |= orders.dated(job, item, command.due) if command.due else {}
    terms |= {"at": orders.snoozed(job, item, command.snooze)} if command.snooze else {}
    writes = orders.restart(job, item, reason, **terms)
    after = orders.item_in(writes)
    writes += tell(job, after, "member_handed", owner_too=True) if command.who else Writes()
    return writes + tell(job, after, "member_moved") if command.due and after.due != item.due else writes
