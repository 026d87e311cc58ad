"""Picking the names in an item's commands, and saying what the team's commands did."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import TypeVar

from zhongshu.memory_store.provenance import journal, links
from zhongshu.memory_store.records import Tx
from zhongshu.policy.audience import may_see, narrowest
from zhongshu.policy.items import topics
from zhongshu.policy.people.picking import is_everyone
from zhongshu.policy.sending import wording
from zhongshu.policy.sending.hours import after_quiet_hours
from zhongshu.services import dates, team
from zhongshu.services.commands.steps import prepare, result_of, written
from zhongshu.services.view import View
from zhongshu.state.actions import CHASED_TODAY, NO_CONNECTOR, ONLY_LOCAL, Action, Approval
from zhongshu.state.base import Audience
from zhongshu.state.commands import handles
from zhongshu.state.commands import items as one
from zhongshu.state.commands import team as commands
from zhongshu.state.errors import InputError
from zhongshu.state.items import Item
from zhongshu.state.people import WorkState
from zhongshu.state.team import Chased, Choice, Edited, Fate, LeaveSet, RollCall, Spared
from zhongshu.state.verdicts import Verdict

Naming = TypeVar("Naming", one.AddItem, one.ReassignItem, commands.EditItems)


def _with_debtors(command: Naming, view: View, *, strangers: bool = False) -> Naming:
    if command.who is None:
        return command
    if is_everyone(command.who):
        return command.replacing(members=())
    names = team.picker(view, new=command.new, strangers=strangers).several(command.who)
    return command.replacing(who=", ".join(names)[:200], members=names if len(names) > 1 else None)


def _audience_of(view: View, ids: Iterable[str]) -> Audience:
    return narrowest(view.tenant, (view.get_unchecked(Item, item_id).audience for item_id in ids))


@prepare.register
def _add(command: one.AddItem, view: View) -> one.AddItem:
    return _with_debtors(command, view, strangers=True)


@prepare.register
def _reassign(command: one.ReassignItem, view: View) -> one.ReassignItem:
    return _with_debtors(command, view)


@prepare.register
def _edit(command: commands.EditItems, view: View) -> commands.EditItems:
    changes = [
        value for value in (command.who, command.due, command.snooze, command.pinned) if value is not None
    ]
    if bool(changes) == bool(command.state):
        raise InputError("give a state to close them with, or else a debtor, a date, a snooze or a pin")
    for when in filter(None, (command.due, command.snooze)):
        dates.future(when, view.now(), view.tenant, view.tenant.zone)
    return _with_debtors(command, view).replacing(audience=_audience_of(view, command.ids))


@prepare.register
def _chase(command: commands.ChaseItems, view: View) -> commands.ChaseItems:
    return command.replacing(audience=_audience_of(view, command.ids))


@prepare.register
def _one_person(
    command: commands.TickOff | commands.EndLeave, view: View
) -> commands.TickOff | commands.EndLeave:
    return command.replacing(who=command.who and team.picker(view).one(command.who))


@prepare.register
def _leave(command: commands.GoOnLeave, view: View) -> commands.GoOnLeave:
    pick = team.picker(view, new=command.new).one
    start, until = dates.stretch(command.start, command.until, view.now(), view.tenant)
    names = {"who": command.who and pick(command.who), "cover": command.cover and pick(command.cover)}
    return command.replacing(start=start, until=until, **names)


@handles
def roll_call(view: View, query: commands.ReadRollCall) -> RollCall:
    item = view.get(Item, query.id)
    if not item.is_group:
        raise InputError("that item is not a group task")
    with view.read() as tx:
        return team.roll_call(tx, view.tenant, item)


@handles
def choices(view: View, query: commands.ListChoices) -> list[Choice]:
    card = view.get(Approval, query.id)
    in_words = ("done", "drop", "again", "replace", "both")
    return [
        Choice(
            name=name,
            label=wording.say(card.language, f"choice_{name}"),
            answer=name if name in in_words else None,
        )
        for name in card.choices
    ]


def as_told(view: View, item: Item, name: str) -> Item:
    """Without its words, for someone who owes what was delegated in a conversation that they were not in."""
    if may_see(view.tenant, (name,), item.audience):
        return item
    goal = topics.topic(item) if topics.is_bare(item) else "…"
    return item.model_copy(update={"goal": goal, "words": None, "latest": None})


@result_of.register
def _item(
    command: one.RenameItem | one.CloseItem | one.SnoozeItem | one.RescheduleItem | one.ReassignItem
    | commands.ReopenItem | commands.BlockItem | commands.UnblockItem | commands.DependOn | commands.TickOff,
    view: View,
    verdict: Verdict,
) -> Item:  # fmt: skip
    return as_told(view, written(view, Item, verdict), team.speaker_of(view))


def _items_in(view: View, verdict: Verdict) -> tuple[Item, ...]:
    ids, speaker = dict.fromkeys(o.item for o in verdict.outcomes if o.item), team.speaker_of(view)
    return tuple(as_told(view, view.get_unchecked(Item, item_id), speaker) for item_id in ids)


@result_of.register
def _edited(
    command: commands.SplitItem | commands.MergeItems | commands.EditItems | commands.SetHeadsUpForAll,
    view: View,
    verdict: Verdict,
) -> Edited:
    return Edited(fact=verdict.fact, items=_items_in(view, verdict))


@result_of.register
def _leave_set(command: commands.GoOnLeave | commands.EndLeave, view: View, verdict: Verdict) -> LeaveSet:
    state, now = written(view, WorkState, verdict), view.now()
    if isinstance(command, commands.GoOnLeave):
        _, last = dates.stretch(command.start, command.until, now, view.tenant)
        leave = state.leave_on(last) or state.booked[0]
    else:
        with view.read() as tx:
            (change,) = journal.find(tx, fact=verdict.fact, record=state.id)
        before = WorkState.model_validate(change.before).booked
        leave = next((one for one in before if one.last >= now.date()), before[-1])
    sees = view.sight()
    return LeaveSet(
        fact=verdict.fact,
        items=tuple(item for item in _items_in(view, verdict) if sees(item.audience)),
        who=state.person,
        start=leave.first,
        until=leave.last,
        cover=leave.cover,
        state="over" if isinstance(command, commands.EndLeave) else "away" if leave.begun else "planned",
    )


@result_of.register
def _chased(command: commands.ChaseItems, view: View, verdict: Verdict) -> list[Chased]:
    """Read back from the outbox after it was drained, so it says what happened and not what was meant."""
    tenant, speaker, now = view.tenant, team.speaker_of(view), view.now()
    found: dict[tuple[str | None, Fate | Spared, datetime | None], list[str]] = defaultdict(list)
    texts: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    with view.read() as tx:
        for item in (tx.need(Item, outcome.item) for outcome in verdict.outcomes if outcome.item):
            for nudge in (made := tx.find(Action, item=item.id, source=verdict.fact, type="nudge")):
                went = _carrier(tx, nudge)
                fate = _fate(view, went, now)
                found[
                    went.to,
                    fate,
                    went.at if went.status in ("sent", "queued") and fate != "no_channel" else None,
                ].append(item.id)
                texts[went.to, fate].append(went.text)
            names = team.debtors(tx, tenant, item)
            for name in names:
                if why := team.spared(tx, tenant, item, name, speaker, now):
                    found[name, why, None].append(item.id)
            if not (names or made):
                found[None, "nobody", None].append(item.id)
    return [
        Chased(
            who=who,
            items=tuple(ids),
            status=status,
            at=at,
            text="\n".join(dict.fromkeys(texts[who, status])) or None,
        )
        for (who, status, at), ids in found.items()
    ]


def _carrier(tx: Tx, action: Action) -> Action:
    """The message that it was folded into, or itself."""
    if action.status != "digested":
        return action
    return next((_carrier(tx, one) for one in tx.find(Action, id=links.effects(tx, action.id))), action)


def _fate(view: View, action: Action, now: datetime) -> Fate:
    match action.status:
        case "sent" | "failed" if action.result == ONLY_LOCAL or (action.result or "").startswith(
            NO_CONNECTOR
        ):
            return "no_channel"
        case "sent" | "failed" | "shadowed" | "awaiting_approval":
            return action.status
        case "cancelled":
            return "no_channel" if (action.result or "").startswith(NO_CONNECTOR) else "muted"
        case "queued" if view.tenant.preferences.paused:
            return "paused"
        case "queued" if cause := view.env.held_back(view.tenant):
            return cause  # it will wait for its hour, and then reach nobody
        case "queued" if action.result == CHASED_TODAY:
            return "chased_today"
        case "queued":
            return "quiet_hours" if after_quiet_hours(view.tenant, action.zone, now) > now else "waiting"
    return "unknown"
