"""The times that chat apps write beside a message, in any locale, and what a partial one means."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from zhongshu.connectors.files.entries import Options
from zhongshu.state.errors import InputError

# Each word for a part of the day, under the hour in its middle: a time is the reading nearest to that.
_PERIODS = {
    6: "am a.m. a.m 上午 早上 清晨 凌晨 午前 오전 ص vorm. morgens vormittags öö π.μ. sa pg inthemorning"
    " damanhã damadrugada delamañana delamadrugada",
    12: "中午 mittags noon meio-dia delmediodía",
    18: "pm p.m. p.m 下午 傍晚 午後 오후 م nachm. nachmittags abends ös μ.μ. ch ptg intheafternoon"
    " intheevening datarde delatarde",
    24: "晚上 半夜 午夜 nachts atnight midnight danoite delanoche",
}
_MIDDLE = {word: hour for hour, words in _PERIODS.items() for word in words.split()}
_PERIOD = "|".join(" ?".join(map(re.escape, word)) for word in sorted(_MIDDLE, key=len, reverse=True))
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905 - one line
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAYS_AGO = {"今天": 0, "today": 0, "昨天": 1, "yesterday": 1, "前天": 2}
_WEEKDAY = r"(?: ?[(（]?(?:星期|周|週)[一二三四五六日天][)）]?)?"
DATE = (
    r"(?:(?:\d{4} ?年 ?)?\d{1,2} ?月 ?\d{1,2} ?[日号]"
    r"|\d{1,4}(?:[/-]|\. ?)\d{1,2}(?:[/-]|\. ?)\d{1,4}\.?(?: г\.)?|\d{1,2}[/-]\d{1,2}"
    rf"|{_MONTH} \d{{1,2}}(?:,? \d{{4}})?|\d{{1,2}} {_MONTH}(?:,? \d{{4}})?|{'|'.join(_DAYS_AGO)}){_WEEKDAY}"
)


def _time(separator: str) -> str:
    clock = rf"\d{{1,2}}{separator}\d\d(?:{separator}\d\d)?"
    return rf"(?:(?:{_PERIOD}) ?{clock}|{clock}(?: ?(?:{_PERIOD})(?![^\W\d])| ч\.| uhr)?)"


_TIME, _DATED_TIME = _time("[:：]"), _time("(?:[:：.]| h )")
STAMP = (
    rf"(?:{DATE}(?:[,،]? {{1,3}}(?:(?:klo|kl\.|at|à|às|um) )?|T|(?<=[日号天]))(?:{_DATED_TIME})"
    rf"|{_TIME}(?:, {DATE})?)"
)
_CLOCK = re.compile(
    r"(?<!\d)(\d{1,2})(?:[:：]| h )(\d\d)(?:[:：](\d\d))?|(?<![\d.])(\d{1,2})\.(\d\d)(?:\.(\d\d))?(?=\D*$)"
)
_PERIOD_IN = re.compile(rf"(?<![a-z])(?:{_PERIOD})(?![a-z])")
_ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}
_BUDDHIST_YEARS = 543
MORNING = time(9)
"""Stands for the time of a meeting of which only the day is known."""


class Stamp(NamedTuple):
    written: str
    day: tuple[int, ...]
    """Its numbers as they stand: three, two without a year, or none."""
    order: str | None
    """The order of those numbers, if their form shows it."""
    days_ago: int | None
    clock: tuple[int, ...]
    period: int | None

    @classmethod
    def of(cls, written: str) -> "Stamp":
        rest = written.lower()
        found = list(_CLOCK.finditer(rest)) if not re.fullmatch(DATE, rest) else []
        clock = tuple(int(part) for part in found[-1].groups() if part) if found else ()
        rest = rest.replace(found[-1][0], " ") if found else rest
        word, month = _PERIOD_IN.search(rest), re.search(_MONTH, rest)
        period = _MIDDLE[word[0].replace(" ", "")] if word else None
        numbers = re.findall(r"\d+", rest)
        day = tuple(map(int, numbers))
        order = "ymd" if "月" in rest or (numbers and len(numbers[0]) == 4) else None
        if month and day:
            day, order = (*day[1:], _MONTHS.index(month[0][:3]) + 1, day[0]), "ymd"
        ago = next((days for name, days in _DAYS_AGO.items() if name in rest), None)
        return cls(written, day, order, ago, clock, period)

    @property
    def time(self) -> time:
        if not self.clock:
            return MORNING
        hour = self.clock[0]
        if self.period and hour <= 12:
            hour = hour % 12 + (12 if 6 < (hour % 12 + 0.5 - self.period) % 24 < 18 else 0)
        return time(hour, self.clock[1], sum(self.clock[2:]))


def _date(day: tuple[int, ...], order: str, year: int = 2000) -> date:
    """`year` is for a day that has none."""
    if len(day) == 2:
        day = (year, *day) if order == "ymd" else (*day, year)
    year, month, number = (day[place] for place in _ORDERS[order])
    return date(year + 2000 if year < 100 else year - _BUDDHIST_YEARS if year > 2400 else year, month, number)


def order_of(stamps: Iterable[Stamp], options: Options, *, yearless: str | None) -> str:
    """The order of day and month: as told, or the one in which the dates exist and run forwards."""
    open_ = list({stamp.day: stamp for stamp in stamps if stamp.day and not stamp.order}.values())
    if options.date_order or not open_:
        return options.date_order or "dmy"
    days = [stamp.day for stamp in open_]
    # 27/3/10 and then 27/3/11 are a day apart, not a year.
    if len({day[0] for day in days}) == 1 < len({day[2:] for day in days}) and 12 < days[0][0] < 100:
        return "ymd"
    # Chinese locales put a short year first or last. One of the two readings is years off.
    first, last, year = days[-1][0], days[-1][-1], options.now.year % 100
    if (
        len(days[-1]) == 3
        and re.search("[午晚晨]", open_[-1].written)
        and abs(first - year) < abs(last % 100 - year)
    ):
        return "ymd"
    read: dict[str, list[date]] = {"dmy": [], "mdy": []}
    for order, dates in read.items():
        for day in days:
            with suppress(ValueError):
                dates.append(_date(day, order))
    fitting = [order for order, dates in read.items() if len(dates) == max(map(len, read.values()))]
    forwards = [order for order in fitting if all(a <= b for a, b in pairwise(read[order]))] or fitting
    if len(forwards) == 1 or read["dmy"] == read["mdy"]:
        return forwards[0]
    if yearless and all(len(day) == 2 for day in days):
        return yearless
    if re.match(r"\d+\. ?\d+\.", open_[0].written):  # no locale puts the month first with dots
        return "dmy"
    doubtful = next(stamp for stamp in open_ if stamp.day[0] != stamp.day[1])
    raise InputError(f"{doubtful.written!r} may put the day or the month first; give --date-order dmy or mdy")


class NoStartError(InputError):
    """It stops the whole file, since every message after it would say the same."""

    def __init__(self, lack: str, now: datetime, *, wanted: str = "when it began") -> None:
        super().__init__(
            f"{lack}, and words such as Friday depend on it; say {wanted}, as in --start {now:%Y-%m-%dT%H:00}"
        )


def _is_offset(first: Stamp, start: datetime) -> bool:
    """A recording counts from about zero. Nobody's chat begins then, or well before its own start."""
    if first.days_ago is not None or first.period is not None:
        return False
    hour, minute = first.clock[:2]
    early = len(first.clock) == 2 and (hour + 1, minute) < (start.hour, start.minute)
    # A start that gave only the day does not rule out 07:30.
    return not 5 <= hour < 24 or (early and not (start.time() == MORNING and first.written[0] == "0"))


class Clock:
    """Completes a conversation's stamps, in the order in which they stand."""

    def __init__(self, options: Options, order: str = "dmy") -> None:
        self._now, self._order = options.now.astimezone(options.zone), order
        self.start = options.start
        self._told = options.start
        self._day: date | None = None
        self._last: datetime | None = None
        self._elapsed: bool | None = None
        self._last_dated: datetime | None = None

    def begins(self, stamp: Stamp) -> None:
        """A time in the file's heading. `--start` wins over it."""
        self.start, self._last_dated = self.start or self.read(stamp), None

    def turns_to(self, stamp: Stamp) -> None:
        """A line that only gives the day of the messages under it."""
        self._day, self._last = self.read(stamp).date(), None

    def read(self, stamp: Stamp) -> datetime:
        try:
            if stamp.day:
                self._last_dated = datetime.combine(self._dated(stamp), stamp.time)
                return self._last_dated
            return self._undated(stamp)
        except InputError:
            raise
        except (ValueError, IndexError, OverflowError) as error:
            raise InputError(f"{stamp.written!r} is no date and time") from error

    def _dated(self, stamp: Stamp) -> date:
        order = stamp.order or self._order
        if len(stamp.day) == 3:
            return _date(stamp.day, order)
        # With no year it is the first such day from the start on, or else the latest that has come.
        latest = self._now.date() + timedelta(days=1)
        if self._told:
            year_on = self._told.date() + timedelta(days=364)
            latest = min(latest, year_on) if self._told.date() < latest else year_on
        for year in range(latest.year, latest.year - 5, -1):
            with suppress(ValueError):
                if (day := _date(stamp.day, order, year)) <= latest:
                    return day
        raise ValueError(stamp.written)

    def _undated(self, stamp: Stamp) -> datetime:
        if self._day and stamp.days_ago is None:
            return datetime.combine(self._day, stamp.time)
        if self._last_dated or stamp.days_ago is not None:
            return self._recent(stamp)
        if self.start is None:
            raise NoStartError(f"{stamp.written!r} has no date", self._now)
        if self._elapsed is None:
            self._elapsed = _is_offset(stamp, self.start)
        if self._elapsed:
            hours, minutes, seconds = (0, *stamp.clock)[-3:]
            return self.start + timedelta(hours=hours, minutes=minutes, seconds=seconds)
        at = datetime.combine(self.start.date(), stamp.time, self.start.tzinfo)
        while self._last and at < self._last - timedelta(hours=1):
            at += timedelta(days=1)
        self._last = at
        return at

    def _recent(self, stamp: Stamp) -> datetime:
        """An app that dates older messages writes "yesterday", or just the time, by the day of the copy."""
        lack, self._elapsed = f"{stamp.written!r} has no date", False
        if self.start:
            at = datetime.combine(self.start.date() - timedelta(stamp.days_ago or 0), stamp.time)
            if self._last_dated is None or at >= self._last_dated - timedelta(hours=1):
                return at.replace(tzinfo=self.start.tzinfo)
            lack = f"by that start, {stamp.written!r} would come before the message above it"
        raise NoStartError(lack, self._now, wanted="on which day the chat was copied")
