"""The time or rule of a reminder, read from words as people type them."""

from datetime import UTC, datetime, time
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr

from zhongshu.language.deadlines.timings import firings, in_words, read_timing
from zhongshu.language.deadlines.timings.firings import rrule_of
from zhongshu.language.workdays import WorkCalendar
from zhongshu.state.errors import InputError

NOW = datetime(2027, 3, 10, 10, 0, 17, tzinfo=ZoneInfo("Asia/Shanghai"))
CHINA = WorkCalendar("CN")
LINES = Path(__file__).with_name("timings.txt").read_text("utf-8").splitlines()

# A reminder, the words that change it, and its firings then.
CHANGES = """
every other Thursday at 11 starting March 18 | except March 18 | 04-01 11:00, 04-15 11:00
every day at 7am | 6:30 | 03-11 06:30
every day at 8pm | 9 | 03-10 21:00
every Mon and Thu at 9 until March 16 | 5pm | 03-11 17:00, 03-15 17:00, .
every other Friday at 4pm | Monday | 03-15 16:00, 03-29 16:00
every other Friday at 4pm | 改到下午5点 | 03-12 17:00, 03-26 17:00
every day at 4pm | weekdays | 03-10 16:00, 03-11 16:00, 03-12 16:00, 03-15 16:00
every day at 4pm | every Friday | 03-12 16:00, 03-19 16:00
every day at 4pm | except tomorrow | 03-10 16:00, 03-12 16:00
every day at 4pm | until tomorrow | 03-10 16:00, 03-11 16:00, .
every day at 4pm | half an hour earlier | 03-10 15:30, 03-11 15:30
every day at 4pm | only once tomorrow | 03-11 16:00, .
every day at 4pm | tomorrow | InputError
每月5号10点 | 20号 | 03-20 10:00, 04-20 10:00
每年农历八月十五 | 晚上8点 | 09-15 20:00, 2028-10-03 20:00
every 2 hours from 9 to 5 | every 4 hours | 03-10 13:00, 03-10 17:00, 03-11 09:00
Friday 3pm | 5pm | 03-12 17:00, .
Friday 3pm | next Monday | 03-15 15:00, .
Friday 3pm | 推迟一天 | 03-13 15:00, .
Friday 3pm | every Friday | 03-12 15:00, 03-19 15:00
3pm | 8am | PastTimeError
"""


def outcome(words, expected, like=None):
    try:
        timing = read_timing(words, NOW, CHINA, like=like)
    except InputError as error:
        return type(error).__name__
    assert in_words(timing, "en", NOW).isascii() and not in_words(timing, "zh", NOW).isascii()
    count = len(expected.split(", "))
    coming = list(islice(firings(timing, CHINA, NOW), count))
    by_rule = not (timing.skipped or timing.lead or timing.count or timing.skips_holidays or timing.step)
    if by_rule and not timing.working and (rule := rrule_of(timing)):
        start = datetime.combine(timing.start, time(), NOW.tzinfo)
        assert list(rrulestr(rule, dtstart=start).xafter(NOW, count)) == coming
    shown = [f"{at.astimezone(NOW.tzinfo):%Y-%m-%d %H:%M}".removeprefix("2027-") for at in coming]
    return ", ".join(shown + ["."] * (len(coming) < count))


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_words_fire_as_meant_and_agree_with_their_rrule(line):
    words, expected = line.split(" | ")
    assert outcome(words, expected) == expected


@pytest.mark.parametrize("line", CHANGES.strip().splitlines())
def test_a_change_keeps_what_it_does_not_name(line):
    before, words, expected = line.split(" | ")
    assert outcome(words, expected, read_timing(before, NOW, CHINA)) == expected


@pytest.mark.parametrize(
    ("words", "day", "expected"),
    [
        ("every day at 9am", (3, 13), ["13 14:00", "14 13:00"]),
        ("every day at 2:30am", (3, 13), ["13 07:30", "14 07:30", "15 06:30"]),
        ("every day at 1:30am", (11, 7), ["07 05:30", "08 06:30"]),
        ("every hour", (3, 14), ["14 06:00", "14 07:00", "14 08:00"]),
        ("in 2 hours", (11, 7), ["07 06:00"]),
    ],
)
def test_it_fires_once_when_the_clocks_change(words, day, expected):
    at = datetime(2027, *day, tzinfo=ZoneInfo("America/New_York"))
    timing, fired = read_timing(words, at, CHINA), []
    for _ in expected:
        at = next(firings(timing, CHINA, at))
        fired.append(f"{at.astimezone(UTC):%d %H:%M}")
    assert fired == expected


def test_every_qualifier_is_put_in_words():
    words = "every other Monday at 9 and 5 from March 22 until June 30 except holidays and April 19"
    timing = read_timing(words, NOW, CHINA, lead="10 min")
    english, chinese = (in_words(timing, language, NOW) for language in ("en", "zh"))
    for part in ("2 weeks", "Mon", "09:00", "17:00", "22 Mar", "30 Jun", "holidays", "19 Apr", "10 minutes"):
        assert part in english
    for part in ("每2周", "周一", "17:00", "3月22日", "6月30日", "节假日", "4月19日", "提前10分钟"):
        assert part in chinese
