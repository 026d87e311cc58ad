"""The dates that commands name."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from zhongshu.language.deadlines import find_deadline, find_first_day, find_last_day, spans, stated
from zhongshu.language.deadlines.periods import named_in
from zhongshu.language.deadlines.text import normalise
from zhongshu.policy.sending.hours import calendar_of
from zhongshu.state.base import zone_name, zone_named
from zhongshu.state.errors import InputError
from zhongshu.state.items import Item
from zhongshu.state.tenants import Tenant


class Future(NamedTuple):
    at: datetime
    timed: bool
    """Whether the hour was named, and not only the day."""


def future(when: datetime | str, now: datetime, tenant: Tenant, zone: str) -> Future:
    """A time, or words such as "next Friday" said at `now` in that zone. Raises InputError if it is past."""

    now = now.astimezone(zone_named(zone))
    if isinstance(when, str) and "T" in when:
        with suppress(ValueError):
            when = datetime.fromisoformat(when)
    if isinstance(when, datetime):
        read = Future(when if when.tzinfo else when.replace(tzinfo=now.tzinfo), timed=True)
    elif found := find_deadline(when, now, calendar_of(tenant, zone)):
        read = Future(found.at, found.timed)
    else:
        raise InputError(f"{when!r:.60} names no future time; try 2027-03-20, 'Friday 3pm' or '下周三'")
    if read.at <= now:
        raise InputError(f"{read.at:%Y-%m-%d %H:%M} has already passed")
    return read


def past(when: datetime | str, now: datetime) -> datetime:
    """A time that has come, or words such as "yesterday". A day alone stands for its noon."""
    if isinstance(when, str) and "T" in when:
        with suppress(ValueError):
            when = datetime.fromisoformat(when)
    if isinstance(when, datetime):
        at = when if when.tzinfo else when.replace(tzinfo=now.tzinfo)
    elif day := past_day(when, now) or last_weekday(when, now.date()):
        return min(datetime.combine(day, time(12), now.tzinfo), now)
    else:
        raise InputError(f"{when!r:.60} names no day that has come; try 2027-03-20 or 'yesterday'")
    if at > now:
        raise InputError(f"{at:%Y-%m-%d} has not come yet")
    return at


def gone_by(when: datetime | str, now: datetime) -> datetime | None:
    """The end of a working day of the last two months, if the words name one by its date."""
    day = past_day(when, now) if isinstance(when, str) else when.date()
    recent = day is not None and timedelta() < now.date() - day < timedelta(days=62)
    return datetime.combine(day, time(18), now.tzinfo) if day and recent else None


def past_day(words: str, now: datetime) -> date | None:
    """The one day, in the last half year unless its year is named."""
    today = now.date()
    years = dict.fromkeys((today.year, (today - timedelta(180)).year))
    days = (first for first, end in named_in(words, today, years) if (end - first).days == 1)
    return next((day for day in days if day <= today), None)


def last_weekday(words: str, today: date) -> date | None:
    named = [days[0] for _, _, days in stated.weekdays(normalise(words), lists=False)]
    is_bare = len(named) == 1 and not any(word in words.lower() for word in ("next", "下"))
    return today - timedelta((today.weekday() - named[0]) % 7) if is_bare else None


def moved(item: Item, when: datetime | str, tenant: Tenant) -> Future | None:
    """Its deadline moved by a span such as "by two days" or 提前一周. None if the words are no span."""
    by = spans.move_in(when) if isinstance(when, str) else []
    if not by:
        return None
    if item.due is None:
        raise InputError(f"{item.id} has no deadline to move; name a date")
    at = spans.moved(item.due.astimezone(zone_named(item.zone)), by, calendar_of(tenant, item.zone))
    return Future(at, item.timed or any(span.unit in ("minute", "hour") for span in by))


def deadline(
    when: datetime | str, now: datetime, tenant: Tenant, zone: str, theirs: str
) -> tuple[Future, datetime | None]:
    """A deadline said in `zone` for a debtor in the zone `theirs`, and when to chase it if that is later.

    A day alone must be that day for both, so it ends where it ends first. It is chased once theirs has.
    """
    read = future(when, now, tenant, zone)
    there = read.at.replace(tzinfo=zone_named(theirs))
    if read.timed or there <= now:
        return read, None
    return Future(min(read.at, there), timed=False), there if there > read.at else None


def stretch(start: date | str | None, until: date | str, now: datetime, tenant: Tenant) -> tuple[date, date]:
    """The first and last day of a leave. With no `start`, it is from today unless `until` names a stretch."""
    calendar = calendar_of(tenant, zone_name(now))

    def ends(words: date | str, since: date) -> tuple[date, date]:
        with suppress(ValueError):
            day = date.fromisoformat(str(words))
            return day, day
        # A bare weekday is the first one on or after the start.
        first, last = (find(str(words), now, calendar) for find in (find_first_day, find_last_day))
        if last and last < since:
            last = find_last_day(str(words), datetime.combine(since, now.timetz()), calendar)
        if last is None:
            raise InputError(f"{words!r:.60} names no future time; try 2027-03-20, 'Friday 3pm' or '下周三'")
        return first or last, last

    today = now.date()
    since = today if start is None else ends(start, today)[0]
    first, last = ends(until, since)
    since = first if start is None and first < last else since
    if last < max(since, today):
        raise InputError("a leave cannot end before it starts, or in the past")
    return since, last
