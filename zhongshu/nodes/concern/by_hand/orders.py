"""What the owner can do to any item by hand, and a member to their own."""

from datetime import datetime
from typing import Any

from zhongshu.language.text import conversation_language
from zhongshu.memory_store.judging import facts, verdicts
from zhongshu.nodes.concern import groups
from zhongshu.nodes.concern.closing import close_item
from zhongshu.nodes.concern.rights import actor, check_own, open_item, own_item, tell
from zhongshu.policy import binding
from zhongshu.policy.audience import may_see
from zhongshu.policy.items import lifecycle
from zhongshu.services import cards, dates, viewing
from zhongshu.services.env import Job
from zhongshu.state.actions import Action
from zhongshu.state.base import zone_name
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import (
    AddItem,
    AdoptItem,
    CloseItem,
    PinItem,
    ReassignItem,
    RenameItem,
    RescheduleItem,
    SnoozeItem,
)
from zhongshu.state.commands.team import DismissItem, ReopenItem, TakeItem
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import OPEN_STATES, Item, ItemState
from zhongshu.state.people import Person, person_id
from zhongshu.state.verdicts import Scores

Terms = dict[str, Any]
"""Fields of an item."""
_ADDED_BY_HAND = Scores(impact=0.5, urgency=0.5, continuity=1, confidence=1, scope=0.3)


def restart(job: Job, item: Item, reason: str, *, at: datetime | None = None, **fields: Any) -> Writes:
    """Change an item's terms. Such attention also promotes a watch item."""
    case, promoted = job.case, item.state == "watching"
    state = "requested" if item.state in ("watching", "chased", "escalated", "reminded") else item.state
    fresh: Terms = {"state": state, "flag": None} | ({"latest_act": "progress"} if item.looks_over else {})
    after = lifecycle.restarted(case, case.revise(item, **fresh | fields), case.now)
    if at:
        passed = after.next_action == "heads_up" and after.due is not None and at >= after.due
        after = after.model_copy(update={"next_at": at} | ({"next_action": "nudge"} if passed else {}))
    writes = Writes.of("create_concern" if promoted else "advance_concern", after, reason)
    return writes + cards.call_off(job, item, reason)


def now_if_overdue(job: Job, item: Item) -> datetime | None:
    return job.case.now if item.due is not None and item.due <= job.case.now else None


def item_in(writes: Writes) -> Item:
    return next(record for record in writes.records if isinstance(record, Item))


def owed_by(job: Job, who: str | None, members: tuple[str, ...] | None) -> Terms:
    """One debtor, or with `members` a group."""
    if members is not None:
        return {"who": None, "act": "everyone", "members": members}
    return {"who": binding.resolve(job.case, who or job.case.fact.sender), "members": (), "finished": ()}


def handed_to(job: Job, item: Item, who: str | None, members: tuple[str, ...] | None) -> Terms:
    terms = owed_by(job, who, members) | {"called": None, "covering_for": None}
    # The owner's permission to nudge one person does not pass to whoever a member names.
    terms["owner_asked"] = item.owner_asked and job.case.by_owner
    return ({"act": "ask"} if item.is_group else {}) | terms | _shown_to(job, item, terms)


def _shown_to(job: Job, item: Item, terms: Terms) -> Terms:
    """Whoever the owner gives a private item to sees it, if it quotes nobody. Its private news is dropped."""
    owing = filter(None, (terms["who"], *terms["members"]))
    new = [name for name in owing if not may_see(job.case.tenant, (name,), item.audience)]
    if not (new and item.audience and job.case.by_owner and _was_added(job, item)):
        return {}
    return {"audience": (*item.audience, *new), "latest": None, "latest_act": None, "latest_fact": None}


def _was_added(job: Job, item: Item) -> bool:
    verdict = verdicts.get(job.tx, item.source)
    source = facts.get(job.tx, item.source)
    by_order = verdict is not None and any(order.verb == AddItem.verb for order in verdict.orders)
    return by_order and source is not None and source.authority == "owner"


def welcome(job: Job, *names: str | None) -> Writes:
    """Make a person of each name that is nobody's."""
    case = job.case
    fresh = (name for name in names if name and not binding.is_member(case, name))
    return Writes([case.new(Person, id=person_id(name), name=name, audience=None) for name in fresh])


def dated(job: Job, item: Item, when: datetime | str, timed: bool | None = None) -> Terms:
    """The arguments of `restart` for a new deadline."""
    case = job.case
    due, theirs = dates.deadline(when, case.fact.at, case.tenant, _zone_of_speaker(job, item), item.zone)
    return {"due": due.at, "assumed": False, "timed": due.timed if timed is None else timed, "at": theirs}


def snoozed(job: Job, item: Item, until: datetime | str) -> datetime:
    at = dates.future(until, job.case.fact.at, job.case.tenant, _zone_of_speaker(job, item)).at
    return max(at, item.next_at) if item.next_at and item.next_action != "expire" else at


def _zone_of_speaker(job: Job, item: Item) -> str:
    return zone_name(job.case.fact.at) if job.case.by_owner else item.zone


@handles
def add(job: Job, command: AddItem) -> Writes:
    case, terms = job.case, owed_by(job, command.who, command.members)
    own = case.speaks_for(terms["who"])
    if not (own or case.by_owner):
        raise RefusedError("a member adds items only for themselves; ask the other person in chat")
    terms.setdefault("act", "promise" if own else "ask")
    if command.shown_to_debtor and case.fact.audience is not None:
        owing = filter(None, (terms["who"], *terms["members"]))
        terms["audience"] = tuple(dict.fromkeys((*case.fact.audience, *owing)))
    zone = zone_name(case.fact.at)
    due = None if command.due is None else dates.future(command.due, case.fact.at, case.tenant, zone)
    item = case.new(
        Item,
        command.title,
        state="underway" if own else "requested",
        goal=command.title,
        asker=None if own else case.owner,
        channel=case.fact.channel,
        due=due.at if due else None,
        timed=bool(due and due.timed),
        scores=_ADDED_BY_HAND,
        touched_at=case.now,
        language=conversation_language(command.title, case.fact.sender),
        **terms,
    )
    writes = Writes.of("create_concern", lifecycle.restarted(case, item, case.now), f"{actor(job)} added it")
    return writes + welcome(job, item.who, *item.members) if command.new else writes


def retitled(item: Item, title: str) -> Terms:
    """What was said in chat stays with the item, because later news is matched against it."""
    return {"goal": title, "words": None if item.by_hand else item.said}


@handles
def rename(job: Job, command: RenameItem) -> Writes:
    check_own(job, item := job.tx.need(Item, command.id))
    viewing.check_in_sight(job, item.id)  # a finished one is still in the report
    renamed = job.case.revise(item, **retitled(item, command.title))
    return Writes.of("advance_concern", renamed, f"{actor(job)} renamed it")


@handles
def close(job: Job, command: CloseItem) -> Writes:
    if command.on is None:
        return end(job, command.id, command.state)
    case, item = job.case, job.tx.need(Item, command.id)
    if not case.by_owner:
        raise RefusedError("only the owner may say that it ended earlier")
    at = dates.past(command.on, case.fact.at)
    if item.state == command.state:
        viewing.check_in_sight(job, item.id)
        return Writes.of("close_concern", case.revise(item, touched_at=at), "the owner said when it ended")
    writes = end(job, command.id, command.state)
    writes.records = [
        r.model_copy(update={"touched_at": at}) if r.id == item.id else r for r in writes.records
    ]
    return writes


def end(job: Job, item_id: str, state: ItemState) -> Writes:
    """A group's member who says "done" speaks only for their own part."""
    case, item = job.case, open_item(job, item_id)
    if state == "done" and not case.by_owner and groups.is_pending(job, item, case.fact.sender):
        return groups.ticked(job, item, case.fact.sender)
    check_own(job, item, asker_too=True)
    if state == "dismissed":
        _check_doubtful(item)
    writes = close_item(job, item, state) + Writes(reasons=[f"{actor(job)} marked it {state}"])
    reported = any(isinstance(record, Action) and record.version == 1 for record in writes.records)
    return writes + tell(job, item, "member_dropped") if state == "cancelled" and not reported else writes


@handles
def reopen(job: Job, command: ReopenItem) -> Writes:
    case, item = job.case, job.tx.need(Item, command.id)
    viewing.check_in_sight(job, item.id)
    check_own(job, item, asker_too=True)
    if item.is_open:
        raise RefusedError("that item is still open")
    terms: Terms = {"state": "requested" if item.asker else "underway", "touched_at": case.now}
    terms |= dated(job, item, command.due) if command.due else {}
    terms |= {"latest_act": item.latest_act and "progress"}
    if item.is_group and not groups.pending(job, item):
        terms["finished"] = ()
    reason = f"{actor(job)} reopened it"
    untold = job.tx.find(Action, item=item.id, status="queued", type="report")
    return restart(job, item, reason, **terms) + cards.cancel(job, untold, reason)


@handles
def snooze(job: Job, command: SnoozeItem) -> Writes:
    item = own_item(job, command.id)
    return restart(job, item, f"{actor(job)} snoozed it", at=snoozed(job, item, command.until))


@handles
def reschedule(job: Job, command: RescheduleItem) -> Writes:
    item = own_item(job, command.id)
    if command.misread and not job.case.by_owner:
        raise RefusedError("only the owner may say that a date was misread")
    reason = f"{actor(job)} moved the date"
    if command.misread and (due := dates.gone_by(command.due, job.case.fact.at)):
        return restart(job, item, reason, at=job.case.now, due=due, assumed=False, timed=False)
    return move(job, item, command.due, command.timed, reason)


def move(job: Job, item: Item, when: datetime | str, timed: bool | None, reason: str) -> Writes:
    writes = restart(job, item, reason, **dated(job, item, when, timed))
    return writes + tell(job, after, "member_moved") if (after := item_in(writes)).due != item.due else writes


@handles
def reassign(job: Job, command: ReassignItem) -> Writes:
    item = own_item(job, command.id)
    terms = handed_to(job, item, command.who, command.members)
    writes = restart(job, item, f"{actor(job)} gave it to {terms['who'] or command.who}", **terms)
    after = item_in(writes)
    writes += tell(job, after, "member_handed", owner_too=True)
    return writes + welcome(job, after.who, *after.members) if command.new else writes


@handles
def adopt(job: Job, command: AdoptItem) -> Writes:
    item = open_item(job, command.id)
    if item.next_action == "check":  # nobody is chased until the owner says whether it is over
        return Writes.of("advance_concern", job.case.revise(item, live=True), "the owner adopted it")
    at = now_if_overdue(job, item)
    return restart(job, item, "the owner adopted it", at=at, live=True, latest_act=item.latest_act)


def _check_doubtful(item: Item) -> None:
    if item.state != "watching":
        raise RefusedError("only a doubtful reading is taken or dismissed, and that item is being followed")


@handles
def take(job: Job, command: TakeItem) -> Writes:
    item = open_item(job, command.id)
    _check_doubtful(item)
    return followed(job, item)


def followed(job: Job, item: Item) -> Writes:
    """One from a file is adopted too, if the owner already follows its channel in earnest."""
    live = item.live or bool(job.tx.find(Item, channel=item.channel, live=True, state=OPEN_STATES))
    return restart(job, item, f"“{item.goal}” is now followed", at=now_if_overdue(job, item), live=live)


@handles
def dismiss(job: Job, command: DismissItem) -> Writes:
    return end(job, command.id, "dismissed")


@handles
def pin(job: Job, command: PinItem) -> Writes:
    pinned = command.pinned
    after = job.case.revise(open_item(job, command.id), pinned=pinned)
    return Writes.of("advance_concern", after, "the owner pinned it" if pinned else "the owner unpinned it")
