"""The filtered list, the morning brief, the report and the 1:1. `policy/week/` words them."""

from datetime import datetime, time, timedelta
from typing import Any

from zhongshu.memory_store import browsing, listing
from zhongshu.memory_store.listing import DONE, FOLLOWED, LOOKS_OVER, REMINDER, Condition, column
from zhongshu.policy.sending.hours import calendar_of
from zhongshu.services.commands.steps import prepare
from zhongshu.services.listing import LATEST_FIRST, Finder
from zhongshu.services.view import View
from zhongshu.state.actions import Approval, Schedule
from zhongshu.state.browsing import Window
from zhongshu.state.commands import handles
from zhongshu.state.commands.week import FindItems, ReadBrief, ReadOneOnOne, ReadReport, SetBrief
from zhongshu.state.errors import InputError
from zhongshu.state.week import Brief, Listed, OneOnOne, Report

REPORTED = timedelta(days=7)
BETWEEN_ONE_ON_ONES = timedelta(days=30)
_BLOCKED = column.state == "blocked"


@handles
def find(view: View, query: FindItems) -> list[Listed]:
    with view.read() as tx:
        return list(Finder(view, tx).filtered(query).rows)


@handles
def today(view: View, query: ReadBrief) -> Brief:
    principal = view.env.principal
    with view.read() as tx:
        who = query.who or (principal.name if principal.role == "member" else None)
        return brief(Finder(view, tx), who, query.most, with_cards=principal.role == "owner" and not who)


def brief(
    finder: Finder, who: str | None, most: int | None, *, with_cards: bool = False, live_only: bool = False
) -> Brief:
    tenant, now = finder.tenant, finder.now
    names = finder.names_of(who) if who else ()
    scope = [*([finder.owed_by(names)] if who else []), *([column.live] if live_only else [])]
    start, end = (datetime.combine(now.date(), edge, now.tzinfo) for edge in (time.min, time.max))
    last_day = calendar_of(tenant, tenant.zone).add_working_days(now.date(), -1)
    last_brief = datetime.combine(last_day, tenant.preferences.digest_at, now.tzinfo)
    late, is_today = listing.late(now), column.due.is_not(None) & column.due.between(start, end)
    moving = FOLLOWED & ~LOOKS_OVER & ~_BLOCKED
    sections: dict[str, Condition] = {
        "due_today": moving & is_today & ~late,
        "overdue": moving & late,
        "looks_done": FOLLOWED & LOOKS_OVER,
        "blocked": FOLLOWED & _BLOCKED & ~LOOKS_OVER,
        "new": moving & ~is_today & ~late & column.created_at.between(last_brief, now),
        "reminders": listing.standing("open", now) & REMINDER & is_today,
    }
    # What has just become late can still be saved, so it comes first.
    lists = _lists(
        {
            name: finder.window(one, *scope, order=("-due",) if name == "overdue" else ("due",), most=most)
            for name, one in sections.items()
        }
    )
    repeating = [
        one
        for one in finder.tx.find(Schedule)
        if one.next_at and start <= one.next_at <= end and finder.sees(one.audience)
        if (one.live or not live_only) and any(tenant.same_person(one.to, n) for n in names or tenant.owners)
    ]
    cards: Window[Approval] = Window([], 0)
    if with_cards:
        order = ("-urgent", "created_at")
        cards = browsing.window(finder.tx, Approval, finder.sees, order, 0, most, {"state": "waiting"})
    lists["totals"]["waiting"] = cards.total
    return Brief(
        at=now, who=next(iter(names), None), repeating=tuple(repeating), waiting=tuple(cards.rows), **lists
    )


@handles
def report(view: View, query: ReadReport) -> Report:
    with view.read() as tx:
        finder = Finder(view, tx)
        since, most = _since(finder, query.since, REPORTED), query.most
        scope = list(finder.narrowed(FindItems(who=query.who, channel=query.channel)))
        until = finder.moment(query.until, time.max) if query.until else None
        until = until if until and until < finder.now else None
        if until and until < since:
            raise InputError("the report ends before it starts")
        done = DONE & (column.touched_at.between(since, until) if until else column.touched_at >= since)
        left_out = 0
        if not query.private_too:
            private = (*scope, column.audience.is_not(None))
            left_out = sum(finder.window(one, *private, most=0).total for one in (FOLLOWED, done))
            scope.append(column.audience.is_(None))
        late = listing.late(finder.now)
        sections = {
            "done": finder.window(done, *scope, order=LATEST_FIRST, most=most),
            "slipped": _slipped(finder, since, scope, most, until),
            "overdue": finder.window(FOLLOWED, late, *scope, most=most),
            "blocked": finder.window(FOLLOWED, _BLOCKED, *scope, most=most),
            "next": finder.window(FOLLOWED, ~late, ~_BLOCKED, *scope, most=most),
        }
        who = finder.names_of(query.who)[0] if query.who else None
    return Report(at=finder.now, since=since, until=until, who=who, left_out=left_out, **_lists(sections))


@handles
def one_on_one(view: View, query: ReadOneOnOne) -> OneOnOne:
    with view.read() as tx:
        finder = Finder(view, tx)
        names, since = finder.names_of(query.who), _since(finder, query.since, BETWEEN_ONE_ON_ONES)
        theirs, asked, most = finder.owed_by(names), listing.named("asker", names), query.most
        lent = listing.named("covering_for", names)
        sections = {
            "owes": finder.window(FOLLOWED, theirs, most=most),
            "kept": finder.window(DONE, theirs, column.touched_at >= since, order=LATEST_FIRST, most=most),
            "slipped": _slipped(finder, since, [(theirs & column.covering_for.is_(None)) | lent], most),
            "waits_on": finder.window(FOLLOWED, (asked & ~theirs) | (theirs & _BLOCKED), most=most),
        }
    return OneOnOne(at=finder.now, since=since, who=names[0], **_lists(sections))


@prepare.register
def _whose_brief(command: SetBrief, view: View) -> SetBrief:
    if command.at and command.at.tzinfo:
        raise InputError("a brief's time takes no zone; write it as 08:30")
    with view.read() as tx:
        return command.replacing(who=command.who and Finder(view, tx).names_of(command.who)[0])


def _since(finder: Finder, given: datetime | str | None, usual: timedelta) -> datetime:
    since = finder.moment(given, time.min) if given else finder.now - usual
    if since > finder.now:
        raise InputError(f"{since:%Y-%m-%d} has not come yet")
    return since


def _slipped(
    finder: Finder, since: datetime, scope: list[Condition], most: int | None, until: datetime | None = None
) -> Window[Listed]:
    was_due: dict[str, datetime] = {}
    for among in (FOLLOWED, DONE & (column.touched_at >= since)):
        was_due |= listing.slips(finder.tx, since, until, among, *scope)
    return finder.window(column.id.in_(list(was_due)), most=most, was_due=was_due)


def _lists(sections: dict[str, Window[Listed]]) -> dict[str, Any]:
    totals = {name: found.total for name, found in sections.items()}
    return {name: tuple(found.rows) for name, found in sections.items()} | {"totals": totals}
