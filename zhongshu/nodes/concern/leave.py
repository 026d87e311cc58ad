"""Leave: noting it, handing open items to whoever covers when it begins, and back when it ends."""

from collections.abc import Sequence
from datetime import date

from zhongshu.memory_store.knowledge import entries
from zhongshu.nodes.concern.by_hand import orders
from zhongshu.policy import binding
from zhongshu.policy.audience import may_see
from zhongshu.policy.items.topics import topic
from zhongshu.policy.sending import messages, wording
from zhongshu.services import cards, dates, team
from zhongshu.services.env import Job
from zhongshu.state.actions import Action, Approval
from zhongshu.state.base import zone_named
from zhongshu.state.cases import Writes
from zhongshu.state.commands import handles
from zhongshu.state.commands.team import EndLeave, GoOnLeave, TurnLeave
from zhongshu.state.errors import RefusedError
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.people import Leave, WorkState


def _whose(job: Job, who: str | None) -> str:
    name = binding.resolve(job.case, who or job.case.fact.sender)
    if not (job.case.by_owner or job.case.speaks_for(name)):
        raise RefusedError("only the owner, or the person concerned, may do that")
    return name


def _today(job: Job, state: WorkState) -> date:
    return job.case.now.astimezone(zone_named(state.zone)).date()


@handles
def go(job: Job, command: GoOnLeave) -> Writes:
    case, name = job.case, _whose(job, command.who)
    first, last = dates.stretch(command.start, command.until, case.now, case.tenant)
    cover = command.cover and binding.resolve(case, command.cover)
    if case.tenant.same_person(cover, name):
        raise RefusedError("nobody can cover for themselves")
    if cover and any(s.leave_on(first) for s in team.work_states(job.tx, case.tenant, cover)):
        raise RefusedError(f"{cover} is away then too")
    leave = Leave(first=first, last=last, cover=cover)
    text = wording.say(case.language, "on_leave", days=wording.days(case.language, first, last))
    report: orders.Terms = {
        "text": text,
        "at": case.now,
        "origin": "self_report",
        "audience": case.fact.audience,
    }
    if held := team.work_states(job.tx, case.tenant, name):
        state = case.revise(held[0], live=True, leaves=held[0].booked, away_until=None, **report)
    else:
        state = case.new(WorkState, id=WorkState.id_of(name), person=name, **report)
    writes = booked(job, state, leave) + Writes(reasons=[f"{name} has leave"])
    return writes + orders.welcome(job, name, cover) if command.new else writes


def booked(job: Job, state: WorkState, leave: Leave) -> Writes:
    """`state` is the version to be saved. A leave replaces any that it overlaps, and keeps their cover."""
    apart = [old for old in state.booked if old.last < leave.first or old.first > leave.last]
    replaced = [old for old in state.booked if old not in apart]
    cover = leave.cover or next((old.cover for old in replaced if old.cover), None)
    return _turned(job, state, [*apart, leave.model_copy(update={"cover": cover})])


@handles
def come_back(job: Job, command: EndLeave) -> Writes:
    case, name = job.case, _whose(job, command.who)
    for state in team.work_states(job.tx, case.tenant, name):
        if ahead := [leave for leave in state.booked if leave.last >= _today(job, state)]:
            writes = _turned(job, case.revise(state, text=""), ahead[1:])
            return writes + _unpostponed(job, name) + Writes(reasons=[f"{name} is not away"])
    raise RefusedError(f"{name} has no leave")


def _unpostponed(job: Job, name: str) -> Writes:
    """The nudges that were put off until their return."""
    case = job.case
    theirs = (
        item for item in job.tx.find(Item, state=OPEN_STATES) if case.tenant.same_person(item.who, name)
    )
    late = (i for i in theirs if i.next_action == "nudge" and i.next_at and orders.now_if_overdue(job, i))
    away = team.leave_of(job.tx, case.tenant, name, case.now, live=True)
    return Writes([case.revise(item, next_at=case.now) for item in late if away])


@handles
def turn(job: Job, command: TurnLeave) -> Writes:
    state = job.tx.need(WorkState, command.id)
    return _turned(job, job.case.revise(state), state.booked) + Writes(reasons=["a leave begins or ends"])


def after_undo(job: Job, writes: Writes) -> Writes:
    """A leave that is undone or corrected away gives back what its timer has handed over since."""
    order, touched = job.case.fact.order, {record.id for record in writes.records}
    for state in [r for r in writes.records if isinstance(r, WorkState)] if order else ():
        if not any(leave.begun and leave.cover for leave in state.leaves):
            lent = job.tx.find(Item, state=OPEN_STATES, covering_for=state.person)
            left = [item for item in lent if item.id not in touched and (state.live or not item.live)]
            writes += _moved(job, state, left, state.person, "handed_back", covering_for=None)
    return writes


def _turned(job: Job, state: WorkState, leaves: Sequence[Leave]) -> Writes:
    """Save these leaves, and put the person's items in the right hands for today."""
    today = _today(job, state)
    ahead = sorted((leave for leave in leaves if leave.last >= today), key=lambda leave: leave.first)
    kept = tuple(leave.model_copy(update={"begun": leave.first <= today}) for leave in ahead)
    after = state.model_copy(update={"leaves": kept, "away_until": kept[0].last if kept else None})
    cover = next((leave.cover for leave in kept if leave.begun), None)
    ended = cover is None and any(leave.begun and leave.cover for leave in state.booked)
    unannounced = _unannounced(job, state) if ended else Writes()
    return Writes.of("person_update", after) + unannounced + _handed(job, after, cover)


def _handed(job: Job, state: WorkState, cover: str | None) -> Writes:
    """An item stays if it is a reminder, doubtful, perhaps over, or hidden from the cover."""
    tenant, person = job.case.tenant, state.person
    items = [item for item in job.tx.find(Item, state=OPEN_STATES) if state.live or not item.live]
    lent = [item for item in items if tenant.same_person(item.covering_for, person)]
    if cover is None:
        return _moved(job, state, lent, person, "handed_back", covering_for=None)
    own = [
        i
        for i in items
        if tenant.same_person(i.who, person) and i.state != "watching" and i.act != "remind"
        if i.next_action != "check" and not i.looks_over
    ]
    going = [i for i in (*lent, *own) if i.who != cover and may_see(tenant, (cover,), i.audience)]
    return _moved(job, state, going, cover, "handed_over", covering_for=person)


def _unannounced(job: Job, state: WorkState) -> Writes:
    """Take back the word of a hand-over that the owner never approved, now that it is over."""
    notices = tuple(entries.citing(job.tx, state.id, Action.KIND))
    stale = job.tx.find(Approval, subject=notices, state="waiting") if notices else []
    return Writes.joined(cards.withdraw(job, card, "it is no longer needed") for card in stale)


def _moved(
    job: Job, state: WorkState, items: list[Item], to: str, line: str, *, covering_for: str | None
) -> Writes:
    """The owner is told, and a colleague once she has approved the list."""
    case, writes = job.case, Writes()
    reason = f"it passes to {to} over a leave"
    for item in items:
        # What the absent were only covering goes back to its first debtor, in that one's own time.
        lender = covering_for and (item.covering_for or covering_for)
        lender = None if case.tenant.same_person(lender, to) else lender
        writes += orders.restart(job, item, reason, who=to, covering_for=lender, owner_asked=False)
    shared = [item for item in items if may_see(case.tenant, (case.owner, to), item.audience)]
    if not shared or (case.by_owner and case.speaks_for(to)):
        return writes
    language = shared[0].language
    lines = [f"· {topic(item)} ({wording.when(language, item.due, timed=item.timed)})" for item in shared]
    text = "\n".join([wording.say(language, line, who=state.person, to=to), *lines])
    audience = None if all(item.audience is None for item in shared) else (case.owner, to)
    like = state.model_copy(update={"language": language, "live": any(item.live for item in shared)})
    return writes + messages.message(case, "notice", to, text, about=like, audience=audience)
