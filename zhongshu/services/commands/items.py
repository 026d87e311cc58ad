"""The agenda, and the checks before an item is changed."""

from itertools import islice

from zhongshu.memory_store.judging import context, verdicts
from zhongshu.memory_store.provenance import journal
from zhongshu.policy.items import focus
from zhongshu.services import dates, team
from zhongshu.services.commands.steps import prepare, result_of, written
from zhongshu.services.commands.team import as_told
from zhongshu.services.view import View
from zhongshu.state.base import zone_name
from zhongshu.state.commands import handles
from zhongshu.state.commands.items import (
    AddMissed,
    Correct,
    ListItems,
    ListLessons,
    ReadAgenda,
    ReadItem,
    RescheduleItem,
    Respond,
    SnoozeItem,
)
from zhongshu.state.corrections import Correction
from zhongshu.state.errors import InputError
from zhongshu.state.items import OPEN_STATES, Agenda, Item, RecentDecision
from zhongshu.state.reading import LABEL_OF
from zhongshu.state.verdicts import Verdict

RECENT = 10


@handles
def agenda(view: View, query: ReadAgenda) -> Agenda:
    as_of, sees = query.as_of, view.sight()
    now = view.moment(as_of) if as_of else view.now()
    with view.read() as tx:
        items = journal.as_of(tx, Item, now, OPEN_STATES) if as_of else tx.find(Item, state=OPEN_STATES)
        entries = focus.in_focus_order((item for item in items if sees(item.audience)), now)
        recent = (
            RecentDecision(
                fact=fact.id,
                at=fact.at,
                outcomes=tuple(outcome["type"] for outcome in body["outcomes"]),
                reason=body["reason"],
            )
            for fact, body in verdicts.recent(tx, 5 * RECENT)
            if sees(fact.audience) and (as_of is None or fact.at <= now)
        )
        return Agenda(
            focus_queue=tuple(entries),
            watch_items=tuple(entry for entry in entries if entry.kind == "watch"),
            concern_refs=tuple(entry for entry in entries if entry.kind == "concern"),
            recent_decisions=tuple(islice(recent, RECENT)),
        )


@handles
def items(view: View, query: ListItems) -> list[Item]:
    return view.find(Item) if query.closed_too else view.find(Item, state=OPEN_STATES)


@handles
def item(view: View, query: ReadItem) -> Item:
    return view.get(Item, query.id)


@handles
def lessons(view: View, query: ListLessons) -> list[Correction]:
    return view.find(Correction, active=True)


@prepare.register
def _check_date(
    command: SnoozeItem | RescheduleItem | Respond, view: View
) -> SnoozeItem | RescheduleItem | Respond:
    if isinstance(command, Respond) and command.choice != "new_date":
        return command.replacing(when=None)
    match command:
        case SnoozeItem(until=when) | RescheduleItem(due=when) | Respond(when=when) if when is not None:
            item = view.get_unchecked(Item, command.id)
            if isinstance(command, RescheduleItem) and command.misread and dates.gone_by(when, view.now()):
                return command
            if not isinstance(command, SnoozeItem) and (moved := dates.moved(item, when, view.tenant)):
                when = moved.at
                field = "when" if isinstance(command, Respond) else "due"
                command = command.replacing(**{field: when.isoformat(), "timed": moved.timed})
            theirs, hers = item.zone, zone_name(view.now())
            dates.future(
                when, view.now(), view.tenant, hers if view.env.principal.role == "owner" else theirs
            )
            return command
    raise InputError("say which date")


@prepare.register
def _missed_in_message(command: AddMissed, view: View) -> AddMissed:
    return command.replacing(id=_message_of(view, command.id), who=_picked(view, command.who))


@prepare.register
def _correct_message(command: Correct, view: View) -> Correct:
    fact_id = _message_of(view, command.id)
    with view.read() as tx:
        was = context.turn(tx, fact_id)
        opened = {item.id: item.who for item in tx.find(Item, source=fact_id)}
    only = command.id if command.id in opened and len(opened) > 1 else command.only
    act = command.act or (was[0].act if was and LABEL_OF[was[0].act] in ("advance", "close") else "progress")
    if (LABEL_OF[act] in ("advance", "close")) != (command.item is not None):
        raise InputError("news of an item needs that item's id, and no other reading takes one")
    who = _picked(view, command.who)
    shown = {opened.get(only)} if only else set(opened.values())
    if who is None and len(shown) == 1 and act in ("promise", "ask", "delegate"):
        (who,) = shown  # it stays with whoever owed it
    return command.replacing(id=fact_id, act=act, only=only, who=who)


def _picked(view: View, name: str | None) -> str | None:
    return name and team.picker(view, strangers=True).one(name)


def _message_of(view: View, item_or_fact: str) -> str:
    with view.read() as tx:
        record = tx.any_record(item_or_fact)
    return record.source if record else item_or_fact


@result_of.register
def _responded(command: Respond, view: View, verdict: Verdict) -> Item:
    after = written(view, Item, verdict)
    return as_told(view, after, after.who) if after.who else after
