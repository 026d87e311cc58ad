"""The items and reminders that a turn may mean."""

from zhongshu.memory_store import listing
from zhongshu.memory_store.judging import facts
from zhongshu.policy.audience import may_see
from zhongshu.services import history, reminders
from zhongshu.services.dialogue import Turn
from zhongshu.services.listing import LATEST_FIRST, Finder
from zhongshu.services.reminders import Held
from zhongshu.state.actions import Schedule
from zhongshu.state.items import OPEN_STATES, Item

_CLOSED_KEPT = 100


def is_reminder(record: object) -> bool:
    return isinstance(record, Schedule) or (isinstance(record, Item) and record.act == "remind")


def _open(turn: Turn) -> list[Item]:
    found = turn.view.find(Item, state=OPEN_STATES)
    return [item for item in found if history.may_be_news_of(turn.case, item) and not is_reminder(item)]


def followed(turn: Turn) -> list[Item]:
    return [item for item in _open(turn) if item.state != "watching"]


def watched(turn: Turn) -> list[Item]:
    return [item for item in _open(turn) if item.state == "watching"]


def closed(turn: Turn) -> list[Item]:
    ended = listing.column.state.in_(("done", "cancelled"))
    latest = Finder(turn.view, turn.tx).window(ended, order=LATEST_FIRST, most=_CLOSED_KEPT).rows
    ids = (record.id for record in (*turn.tx.planned.records, *latest))
    items = {item.id: item for item in turn.view.find(Item, id=tuple(ids))}
    return [item for item in items.values() if not item.is_open and not is_reminder(item)]


def own_reminders(turn: Turn) -> list[Held]:
    """Those that the speaker set or gets. In a channel, only those that were set in its hearing."""
    case = turn.case

    def is_heard(held: Held) -> bool:
        source = None if turn.sees(held) else facts.get(turn.tx, held.source)
        return may_see(case.tenant, case.viewers, (source or held).audience)

    held: list[Held] = [
        *(one for one in turn.own_view.find(Schedule) if one.next_at),
        *turn.own_view.find(Item, state=OPEN_STATES, act="remind"),
    ]
    theirs = (one for one in held if any(map(case.speaks_for, reminders.parties(one, case.tenant))))
    return sorted(filter(is_heard, theirs), key=lambda one: one.next_at or one.updated_at)
