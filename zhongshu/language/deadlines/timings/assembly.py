"""Makes one Timing of what the readers heard, filling in what was left unsaid."""

from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import takewhile
from typing import Any, NamedTuple

from zhongshu.language.deadlines.spans import Span, moved
from zhongshu.language.deadlines.timings import clocks
from zhongshu.language.deadlines.timings.bounds import Stretch
from zhongshu.language.deadlines.timings.firings import firings
from zhongshu.language.deadlines.timings.words import Words, missing_time, unread_time
from zhongshu.state.base import zone_name, zone_named
from zhongshu.state.errors import InputError
from zhongshu.state.reminders import DAY_MINUTES, Timing

Fields = dict[str, Any]
_DAY, _NOON = timedelta(days=1), 12 * 60
_WITHIN_A_CYCLE = ("months", "monthdays", "weekdays", "nth", "working")
_LEAP_YEAR = 2000
_NEARBY = 3 * 60
_SAME_DAYS = {"minutes", "skipped", "lead"}
"""A change of only these leaves a cycle where it was."""


class Heard(NamedTuple):
    words: Words
    dates: list[Stretch]
    """The days that are no start, end or exception."""
    wait: timedelta | None
    length: Span | None
    zone: tzinfo | None
    half_unsaid: bool
    repeats: bool
    clocked: bool
    """A time on the clock was stated, and not only a part of the day."""


def assembled(heard: Heard, like: Timing | None) -> Timing:
    said, now = dict(heard.words.said), heard.words.now.at
    if not (said.keys() - {"lead"} or heard.dates or heard.wait or heard.length or like):
        raise missing_time()
    if said.pop("needs_country", False) and not heard.words.now.calendar.country:
        raise InputError("no holidays are known for this team; set its country with `config country=US`")
    if said.pop("daily", None) not in (None, len(said.get("minutes", ()))):
        raise missing_time()
    zone = heard.zone or (zone_named(like.zone) if like and "minutes" not in said else now.tzinfo)
    now = now.astimezone(zone)
    base: Fields = {"zone": zone_name(now), "since": now, "start": now.date()}
    if heard.wait:
        if (heard.dates and heard.dates[0].first != now.date()) or said.keys() - {"lead"}:
            raise unread_time([heard.words.given])
        at = now.astimezone(UTC) + heard.wait - said.get("lead", timedelta())
        return Timing(**base, at=at.astimezone(zone))
    held = _kept(like, said, heard, now) if like else {}
    was = () if like is None else (_minute(like.at.astimezone(zone)),) if like.at else like.minutes
    if heard.half_unsaid and len(said.get("minutes", ())) == len(was) == 1:
        # Moved from 7:00, "6:30" is in the morning too.
        other = (said["minutes"][0] + _NOON) % DAY_MINUTES
        said["minutes"] = (other,) if abs(other - was[0]) <= _NEARBY else said["minutes"]
    fields = (
        _repeating(heard, base | held, said, now) if heard.repeats else _listed(heard, base, held, said, now)
    )
    return Timing(**fields)


def _kept(like: Timing, said: Fields, heard: Heard, now: datetime) -> Fields:
    """What a change leaves alone. New times replace the lead too, so that it fires at the time stated."""
    if like.at:
        at = like.at.astimezone(now.tzinfo)
        return {"minutes": (_minute(at),)} | ({} if heard.repeats else {"dates": (at.date(),)})
    held = like.model_dump(exclude={"zone", "since"}, exclude_defaults=True)
    if like.count:
        fired = firings(like, heard.words.now.calendar, like.since)
        held["count"] -= sum(1 for _ in takewhile(lambda at: at <= now, fired))
    dropped: list[str] = []
    if "minutes" in said or "step" in said:
        keeps_range = "minutes" not in said and like.step and len(like.minutes) == 2
        dropped += ["step", "lead"] if keeps_range else ["minutes", "step", "lead"]
    if "every" in said or not heard.repeats or any(name in said for name in _WITHIN_A_CYCLE):
        same_days = said.get("every") == like.every and not any(name in said for name in _WITHIN_A_CYCLE)
        same_month = like.every in ("month", "year") and "every" not in said and "months" not in said
        dropped += [name for name in _WITHIN_A_CYCLE if not (same_days or (same_month and name == "months"))]
        dropped += ["skipped_weekdays", "dates"] + (
            ["start"] if like.start < now.date() or like.interval == 1 else []
        )
        if "every" in said or (
            like.every in ("day", "month", "year") and "weekdays" in said and "nth" not in said
        ):
            dropped += ["every", "interval", "lunar"]
    if "until" in said or "count" in said or heard.length:
        dropped += ["until", "count"]
    for name in ("skipped", "skipped_months", "skipped_weekdays"):
        if name in said and name not in dropped:
            said[name] = tuple(sorted({*said[name], *getattr(like, name)}))
    return {name: value for name, value in held.items() if name not in dropped}


def _minute(at: datetime) -> int:
    return 60 * at.hour + at.minute


def _listed(heard: Heard, base: Fields, held: Fields, said: Fields, now: datetime) -> Fields:
    """One day, or a few."""
    today, minutes = now.date(), said.get("minutes") or held.get("minutes")
    times: tuple[int, ...] = minutes or (clocks.DEFAULT,)
    fields: Fields = base | {"minutes": times, "lead": said.get("lead", timedelta())}
    if said.get("lunar"):
        if heard.dates or not said.get("monthdays"):
            raise unread_time([heard.words.given])
        yearly = Timing(**fields | said, every="year" if "months" in said else "month")
        return fields | {"at": next(firings(yearly, heard.words.now.calendar, now), now)}
    # A week or a weekend stands for its first day that has not gone.
    days = [one.first if one.first >= today else min(today, one.last) for one in heard.dates]
    named = days or list(held.get("dates", ()))
    if named == [today] and not minutes and (_minute(now) >= clocks.DEFAULT or heard.dates[0].last > today):
        raise missing_time()
    over = max(times) <= _minute(now)
    if (
        over
        and heard.half_unsaid
        and named in ([], [today])
        and _minute(now) < times[0] + _NOON < DAY_MINUTES
    ):
        bare_weekday = heard.dates and heard.dates[0].parts.day is None
        if not bare_weekday:  # "At 9", said after lunch, is this evening.
            return fields | {"dates": (today,), "minutes": (times[0] + _NOON,)}
    if over and days == [today] and (parts := heard.dates[0].parts).weekday is not None:
        named = named if parts.week is not None or parts.monthday else [today + 7 * _DAY]
    elif over and days == [today] and heard.dates[0].parts.daypart and not heard.clocked:
        raise missing_time()  # "Tonight", said at nine in the evening.
    return fields | {"dates": tuple(sorted(set(named or [today + over * _DAY])))}


def _repeating(heard: Heard, held: Fields, said: Fields, now: datetime) -> Fields:
    fields, calendar = held | said, heard.words.now.calendar
    chosen = any(name in fields for name in _WITHIN_A_CYCLE)
    cycle = fields.get("every") or _implied_cycle(fields)
    for one in heard.dates:
        if one.first < one.last or ("step" in said and not cycle):
            fields |= {"start": one.first, "until": fields.get("until", one.last)}
        elif ("every" in said or heard.length) and not chosen and "start" not in said:
            fields["start"] = one.first
        elif "every" not in held:
            raise unread_time([heard.words.plain[one.start : one.end]])
        else:
            raise InputError("this reminder repeats: name its new days, or say “only once” with the date")
        if len(heard.dates) > 1:
            raise unread_time([heard.words.plain[one.start : one.end] for one in heard.dates[1:]])
    if "step" in said:
        _fill_range(fields, heard, now, today_only=not (cycle or "until" in fields))
    elif not (cycle or heard.length or "until" in fields or fields.get("dates") or "minutes" in said):
        raise missing_time()
    fields.setdefault("minutes", (clocks.DEFAULT,))
    if fields.get("dates"):
        return fields
    fields |= _whole_cycle(fields, cycle or "day", heard.words.given)
    if fields["every"] != "day" and chosen and fields["start"] >= now.date() and said.keys() - _SAME_DAYS:
        # "Every other Monday" counts from the first Monday to come.
        each = Timing.model_validate(fields | {"interval": 1, "lead": timedelta()})
        first = next(firings(each, calendar, now), None)
        fields["start"] = first.date() if first and fields.get("interval", 1) > 1 else fields["start"]
    if heard.length and heard.length.unit not in ("minute", "hour"):
        fields["until"] = _last_day(heard.length, fields, heard, now)
    elif heard.length and "step" not in said:
        raise unread_time([heard.words.given])
    return fields


def _implied_cycle(fields: Fields) -> str | None:
    by_part = {"months": "year", "monthdays": "month", "nth": "month", "weekdays": "week", "working": "day"}
    return next((cycle for part, cycle in by_part.items() if part in fields), None)


def _whole_cycle(fields: Fields, cycle: str, given: str) -> Fields:
    """The cycle with its days. Those not named are the start's."""
    start, places = fields["start"], (*fields.get("monthdays", ()), *fields.get("nth", ()))
    whole: Fields = {"every": cycle}
    if cycle == "day" and "weekdays" in fields and fields.get("interval", 1) == 1:
        whole["every"] = "week"
    elif cycle == "week" and "weekdays" not in fields and "working" not in fields:
        whole["weekdays"] = (start.weekday(),)
    elif cycle == "quarter":
        months = (3, 6, 9, 12) if places and max(places) < 0 else (1, 4, 7, 10)
        whole = {"every": "month", "months": months} | ({} if places else {"monthdays": (1,)})
    elif cycle in ("month", "year") and not places and "weekdays" not in fields:
        whole["monthdays"] = (1 if "months" in fields else start.day,)
    if cycle == "year" and "months" not in fields:
        whole["months"] = (start.month,)
    made = fields | whole
    months, longest = made.get("months", ()), 30 if made.get("lunar") else 31
    if cycle == "year" and not made.get("lunar") and all(1 <= month <= 12 for month in months):
        longest = max(monthrange(_LEAP_YEAR, month)[1] for month in months)
    possible = (
        all(1 <= month <= 12 for month in months)
        and all(1 <= abs(day) <= longest for day in made.get("monthdays", ()))
        and all(1 <= abs(nth) <= (23 if made.get("working") else 5) for nth in made.get("nth", ()))
        and 1 <= made.get("interval", 1) <= (1 if cycle == "quarter" or made.get("lunar") else 999)
        and made.get("count", 1) >= 1
        and not (cycle == "quarter" and min(places, default=0) < 0 < max(places))
        and not (made.get("lunar") and ("monthdays" not in fields or cycle not in ("month", "year")))
    )
    if not possible:
        raise InputError("no day fits that rule")
    if cycle in ("month", "quarter", "year") and "weekdays" in fields and not places:
        raise unread_time([given])  # "Monthly on Friday" does not say which.
    return whole


def _fill_range(fields: Fields, heard: Heard, now: datetime, *, today_only: bool) -> None:
    """With no first time, steps count from the present hour, or from the morning of another day."""
    last, length = fields.pop("last_minute", None), heard.length and heard.length.length
    starts_today = fields["start"] == now.date()
    first = fields.get("minutes", (60 * now.hour if starts_today else clocks.DEFAULT,))[0]
    if length and length < _DAY:
        first = first if "minutes" in fields else _minute(now)
        last = first + length // timedelta(minutes=1)
    elif last is not None and not today_only:
        first = clocks.DEFAULT
    if last is not None:
        fields["minutes"] = (first, last if last > first else last + DAY_MINUTES)
        fields |= {"until": fields["start"]} if today_only else {}
    fields.setdefault("minutes", (first,))


def _last_day(length: Span, fields: Fields, heard: Heard, now: datetime) -> date:
    """A length such as "for five days" counts from the first day on which it can fire."""
    gone = fields["start"] <= now.date() and max(fields["minutes"]) <= _minute(now) and "step" not in fields
    first = max(fields["start"], now.date() + gone * _DAY)
    eve = datetime.combine(first - _DAY, time(), UTC)
    return moved(eve, [length], heard.words.now.calendar).date()
