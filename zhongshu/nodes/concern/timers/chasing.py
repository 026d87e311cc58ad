"""Chasing on someone's order, and the heads-up before a deadline."""

from functools import partial

from zhongshu.memory_store.access import tenants
from zhongshu.nodes.concern.rights import actor, asked_for, is_bare_for, open_item
from zhongshu.policy import binding
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import lifecycle
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards, team
from zhongshu.services.env import Job
from zhongshu.state.actions import ActionType, Permission
from zhongshu.state.cases import Case, Effect, Writes, outcome_on
from zhongshu.state.commands import handles
from zhongshu.state.commands.team import ChaseItems, SetHeadsUp, SetHeadsUpForAll
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import OPEN_STATES, Item


@handles
def chase(job: Job, command: ChaseItems) -> Writes:
    """Each item has its own nudge, so that news can call it off. The outbox folds one person's into one."""
    items = [open_item(job, item_id) for item_id in command.ids]
    if not (job.case.by_owner or all(asked_for(job, item) for item in items)):
        raise RefusedError("a member may have only what they asked for chased")
    return Writes.joined(chase_now(job, item, command.only) for item in items)


def reachable(job: Job, item: Item, asker: str) -> list[str]:
    """Its debtors, without those who are away or cannot act yet."""
    case = job.case
    names = (binding.member_called(case, name) for name in team.debtors(job.tx, case.tenant, item))
    return [name for name in names if not team.spared(job.tx, case.tenant, item, name, asker, case.now)]


def nudges(
    job: Job,
    item: Item,
    names: list[str],
    line: str | None = None,
    *,
    ordered: bool,
    kind: ActionType = "nudge",
) -> Writes:
    """What the owner `ordered` needs no card, unless it would show more than the task."""
    permissions, writes = job.tx.find(Permission), Writes()
    for name in names:
        theirs, approved = item.model_copy(update={"who": name}), ordered and is_bare_for(job, item, name)
        text = wording.about(theirs, line) if line else wording.nudge(theirs)
        writes += messages.message(
            job.case, kind, name, text, about=theirs, permissions=permissions, confirmed=approved
        )
    return writes


def chase_now(job: Job, item: Item, only: tuple[str, ...] = ()) -> Writes:
    """The owner's chase also adopts an item from a file. An overdue item goes up a rung of its ladder."""
    case, ordered = job.case, job.case.by_owner or job.case.fact.kind == "answer"
    item = item.model_copy(update={"live": item.live or ordered})
    names = reachable(job, item, case.fact.sender)
    if only and item.is_group:
        names = [name for name in names if any(case.tenant.same_person(name, one) for one in only)]
    if not names:
        return Writes(outcomes=[outcome_on("record_only", item)], reasons=["there is nobody to chase now"])
    overdue = item.due is not None and item.due <= case.now
    after = item.model_copy(
        update={"flag": None, "latest_act": "progress" if item.looks_over else item.latest_act}
    )
    if item.due and not overdue:
        state = "requested" if item.state in ("watching", "escalated") else item.state
        after = lifecycle.restarted(case, case.revise(after, state=state), case.now)
    else:
        rung = 0 if item.state == "escalated" else item.nudges
        after = lifecycle.climbed(case, after.model_copy(update={"next_action": "nudge", "nudges": rung}))
    reason = f"{actor(job)} ordered a nudge"
    writes = Writes.of("advance_concern", after, reason) + cards.call_off(
        job, item, reason, only_actions=not ordered
    )
    return writes + nudges(job, item, names, None if overdue else "nudge_early", ordered=ordered)


@handles
def heads_up(job: Job, command: SetHeadsUp) -> Writes:
    item = open_item(job, command.id)
    if command.hours and item.due is None:
        raise RefusedError("a heads-up needs a deadline, and that item has none")
    after = _rescheduled(job.case, job.case.revise(item, heads_up=command.hours))
    if command.hours and after.next_action != "heads_up":
        raise RefusedError("the time for that heads-up has passed, or the item has no firm deadline")
    return Writes.of("advance_concern", after, "the owner set the heads-up")


@handles
def heads_up_for_all(job: Job, command: SetHeadsUpForAll) -> Writes:
    tenant = job.case.tenant
    preferences = tenant.preferences.model_copy(update={"heads_up_hours": command.hours})
    tenant = tenant.model_copy(update={"preferences": preferences})
    case = job.case.model_copy(update={"tenant": tenant})
    writes = Writes(
        effects=[Effect("configure", partial(tenants.save, tenant=tenant))],
        reasons=["the owner set the heads-up"],
    )
    for item in job.tx.find(Item, state=OPEN_STATES):
        if may_see(tenant, (case.owner,), item.audience) and (after := _rescheduled(case, item)) != item:
            writes += Writes.of("advance_concern", case.revise(after))
    return writes


def _rescheduled(case: Case, item: Item) -> Item:
    """Only an item that is quietly waiting for its deadline has its next step worked out again."""
    waits = item.next_action == "heads_up" or (item.next_action == "nudge" and item.next_at == item.due)
    return lifecycle.restarted(case, item, case.now) if waits and item.due and item.due > case.now else item
