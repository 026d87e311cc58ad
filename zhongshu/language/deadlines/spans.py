"""Lengths of time that stand alone: by how much a date moves, and how early a reminder comes."""

from datetime import UTC, datetime, timedelta
from re import Match
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from zhongshu.language.deadlines import chinese_times, english_times
from zhongshu.language.deadlines.text import Pattern, normalise
from zhongshu.language.workdays import WorkCalendar

_MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 10080}
_ENGLISH, _CHINESE = Pattern(rf"\b{english_times.LENGTH}"), Pattern(chinese_times.LENGTH)
_EARLIER = Pattern(r"\b(?:earlier|sooner|early|forward|up|ahead|pull\w*)\b|^-|[提往向]前|早")
_AGAIN = Pattern("再[给要]|多[给要]")
_AROUND_A_MOVE = Pattern(
    r"(?:\b(?:(?:push|slip|delay|postpon|extend|mov|bump|bring|pull|shift|snooz|defer)\w*|it|by|for|and|back|"
    r"out|later|extra|earlier|sooner|early|forward|up|ahead|please)\b|[提往向]前|[往向推延]后|推迟|延期|顺延|"
    r"延[迟长]|宽限|多给|[再了吧推挪延移晚早迟加零 ,.。+-])*"
)


class Span(NamedTuple):
    count: float  # type: ignore[assignment]
    unit: str

    @property
    def length(self) -> timedelta | None:
        """None for months and working days, whose length depends on the date."""
        return timedelta(minutes=self.count * _MINUTES[self.unit]) if self.unit in _MINUTES else None


def spans_in(plain: str) -> list[tuple[Match[str], Span]]:
    english = [(found, english_times.length_of(found)) for found in _ENGLISH.regex.finditer(plain)]
    chinese = [(found, chinese_times.length_of(found)) for found in _CHINESE.regex.finditer(plain)]
    chinese = [one for one in chinese if not one[0][0].isascii()]  # Both read "2h".
    return [(found, Span(*read[:2])) for found, read in (*english, *chinese) if read]


def move_in(words: str) -> list[Span]:
    """The spans of words that say only by how much to move: "by two days", 提前两天. Earlier is negative."""
    plain = normalise(words).strip()[:200].replace("another ", "a ").replace("an extra ", "a ")
    rest, found = plain, spans_in(plain)
    for match, _ in found:
        rest = rest.replace(match[0], " ", 1)
    if _AROUND_A_MOVE.regex.sub("", rest):
        return []
    sign = -1 if _EARLIER.within(rest) else 1
    return [Span(sign * span.count, span.unit) for _, span in found]


def extension_in(text: str) -> list[Span]:
    """The span of "two more days" or 再给两天, which counts from a deadline and not from now."""
    plain = normalise(text)[:500].replace("another ", "a more ").replace("an extra ", "a more ")
    return [
        span
        for found, span in spans_in(plain)
        if " more" in found[0] or _AGAIN.within(plain[: found.start()][-3:])
    ][:1]


def moved(at: datetime, spans: list[Span], calendar: WorkCalendar) -> datetime:
    """Days keep the time on the clock, and hours are real hours, on the night the clocks change too."""
    for span in spans:
        if span.unit == "workday":
            at = datetime.combine(calendar.add_working_days(at.date(), int(span.count)), at.timetz())
        elif span.length is None:
            months = span.count * (12 if span.unit == "year" else 1)
            at += relativedelta(months=int(months), days=round(30 * (months - int(months))))
        elif span.unit in ("day", "week"):
            at += span.length
        else:
            at = (at.astimezone(UTC) + span.length).astimezone(at.tzinfo)
    return at


def is_earlier(words: str) -> bool:
    return bool(_EARLIER.within(normalise(words)))
