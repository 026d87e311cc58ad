"""Calendar dates, digital clock times and time zones, in either language."""

from datetime import date, datetime, timedelta, timezone
from re import Match
from zoneinfo import ZoneInfo

from zhongshu.language.deadlines.parts import NOT_A_TIME, Now, Parts, clock_of, rule
from zhongshu.language.deadlines.text import Pattern, words_after, words_before
from zhongshu.language.deadlines.vocabulary import EN_MONTH, MONTH_WORDS, month_of
from zhongshu.language.numerals import EN_ORDINAL, number

_MONTH_FIRST = ("US", "CA", "PH", "CN", "TW", "JP", "KR")
_DAY = rf"(?:{EN_ORDINAL}|\d{{1,2}})"
_YEAR = r"(?:(?:,? ?| of | in |[-/])(?P<year>(?:19|20)\d\d|'\d\d|(?:next|this) year)\b(?!:| ?(?:hrs|units)))?"
_START = r"(?<![\w./:#$€£¥!-])"
_QUANTITY = Pattern(
    r" ?(?:%|[万千亿元块折倍个件人米吨斤版分秒天周]|小时|(?:of|done|complete|pass\w*|fail\w*|tests?|"
    r"inch\w*|in\b\.|cups?|"
    r"split|stars?|k|x|mm|cm|kg|ms|lbs?|hours?|hrs?|days?|weeks?|min\w*|people|units?|ratio|scale|odds|"
    r"percent)\b)"
)
_RATIO = Pattern(
    r"(?:ratio|scale|scored?|odds|won|lost|john|psalm|verse|比例|比分|比|配比)(?: of| is|是|为)? ?$"
)
_NOT_A_DATE = Pattern(
    r"(?:scored?|rated|got|passed|version|release|python|ios|upgrad\w+|bump\w*|section|版本|升级?|涨|降|"
    r"价)(?: it)?(?: to|到|至)? ?$"
)
_CHANGES_AN_AMOUNT = Pattern(
    r"\b(?:cut|reduc|lower|rais|increas|decreas|shr[aiu]nk|gr[eo]w|drop|fell|rose|trim|slash)\w* [^,.;]*$"
)


def _prefers_day_first(now: Now) -> bool:
    if now.calendar.country:
        return not now.calendar.country.upper().startswith(_MONTH_FIRST)
    hours = (now.at.utcoffset() or timedelta()) / timedelta(hours=1)
    return 0 < hours < 8 or hours > 9


def _parse(words: str, *, day_first: bool = False) -> datetime:
    from dateutil import parser  # Few messages need it, and it would double the import time.

    return parser.parse(words, dayfirst=day_first)


@rule(
    rf"{_START}(?:19|20)\d\d([-/.])(?:\d{{1,2}}|{EN_MONTH})\1\d{{1,2}}"
    rf"(?:t\d\d:\d\d(?::\d\d(?:\.\d{{1,6}})?)?(?:z|[+-]\d\d:?\d\d)?)?(?![\w/]|[.-]\w)",
    "0",
)
def iso_date(found: Match[str], now: Now) -> Parts:
    at = _parse(found[0].upper())
    clock = at.time().replace(microsecond=0) if ":" in found[0] else None
    offset = at.utcoffset()
    zone = None if offset is None else timezone(offset)
    return Parts(year=at.year, month=at.month, monthday=at.day, clock=clock, zone=zone)


@rule(
    rf"{_START}(?:\d{{1,2}}(?:/\d{{1,2}}/(?:20)?|([-.])\d{{1,2}}\1(?:20))|\d{{1,2}}-{EN_MONTH}-"
    r"(?:20)?)\d\d(?![\w/]|[.-]\d)",
    "0",
)
def full_date(found: Match[str], now: Now) -> Parts:
    at = _parse(found[0], day_first=found[1] == "." or _prefers_day_first(now))
    return Parts(year=at.year, month=at.month, monthday=at.day)


@rule(rf"{_START}(\d{{1,2}})([/.-])(\d{{1,2}})(?:( ?[号日])|(?![\w/:]|[.-]\d))", "0")
def short_date(found: Match[str], now: Now) -> Parts | None:
    first, mark, second = int(found[1]), found[2], int(found[3])
    if found[0] == "24/7" or _QUANTITY.starts(words_after(found)) or _NOT_A_DATE.within(words_before(found)):
        return None
    if found[4] and mark == "-" and first < second and not found[1].startswith("0"):
        return Parts(monthday=second)  # 10-12号 is a run of days.
    chinese = not found.string.isascii() and any(
        "一" <= char <= "龥" for char in words_before(found) + words_after(found)
    )
    due = words_before(found).endswith(("by ", "due ")) and second > 12
    if mark != "/" and not chinese and not (mark == "-" and (due or found[0][0] == "0")):
        return None
    orders = [(first, second)] if mark != "/" else [(first, second), (second, first)]
    if _prefers_day_first(now) and not chinese:
        orders.reverse()
    days = [date(now.year_of(m), m, d) for m, d in orders if 1 <= m <= 12 and 1 <= d <= _LONGEST[m - 1]]
    if not days:
        return None
    # The other order wins only when the usual one is not in the coming months and it is.
    near = [day for day in days if 0 <= (day - now.today).days <= 90]
    fraction = mark == "/" and first < second <= 10 and words_before(found).endswith("by ")
    if fraction and (not near or _CHANGES_AN_AMOUNT.within(words_before(found))):
        return None
    day = days[0] if chinese or not near else near[0]
    sure = bool(found[4]) or (
        mark == "/" and max(first, second) > 12 and bool(near) and (chinese or first != second)
    )
    return Parts(month=day.month, monthday=day.day, assumed=day != days[0], weak=not sure)


_LONGEST = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def _named_date(found: Match[str], now: Now) -> Parts | None:
    if _QUANTITY.starts(words_after(found)) and not found["year"]:
        return None
    words, year = found["year"], None
    if words and words.endswith("year"):
        year = now.today.year + words.startswith("next")
    elif words:
        year = int(words.replace("'", "20"))
    return Parts(year=year, month=month_of(found["month"]), monthday=number(found["day"]))


@rule(
    rf"\b(?P<month>{EN_MONTH})(?:[.,]? ?|[-/])(?:the )?(?:\d{{1,2}} ?- ?)?(?P<day>{_DAY})\b"
    rf"(?![:.]\d| ?[ap]m\b){_YEAR}",
    MONTH_WORDS,
)
def month_then_day(found: Match[str], now: Now) -> Parts | None:
    # "We may first ask" and "I may second that".
    return (
        None
        if found["month"] == "may"
        and found["day"] in ("first", "second")
        and _VERB_NEXT.starts(words_after(found))
        else _named_date(found, now)
    )


@rule(
    rf"(?<![\w.:$#])(?:the )?(?P<day>{_DAY})(?: day)?(?P<of> of |[ /-]?)(?P<month>{EN_MONTH})\b"
    rf"(?! \d{{1,2}}\b(?![:.]\d| ?[ap]m)){_YEAR}",
    MONTH_WORDS,
)
def day_then_month(found: Match[str], now: Now) -> Parts | None:
    # "Step 2 may fail".
    if found["month"] == "may" and found["of"] != " of " and _VERB_NEXT.starts(words_after(found)):
        return None
    return _named_date(found, now)


_VERB_NEXT = Pattern(
    r" (?!(?:at|by|or|and|so|but|to|for|if|is|in|on|please|pls|latest|eod|then|as|i|we)\b)[a-z]"
)


@rule(
    r"(?<![\d.#$])(?<!\d:)(?<![a-z])(?:\d{1,2}:\d\d ?[-~] ?)?(\d{1,2}):([0-5]\d)(?::[0-5]\d)?(?![\d:])", "0"
)
def digital_clock(found: Match[str], now: Now) -> Parts | None:
    if _RATIO.within(words_before(found)) or _IS_RATIO.starts(words_after(found)):
        return NOT_A_TIME
    return clock_of(int(found[1]), int(found[2]), None, padded=found[1].startswith("0"))


_IS_RATIO = Pattern(r" ?(?:ratio|scale|split|dilution|mix|aspect|screen|的?比例|稀释|配比|兑)")

# People write PST all year round, so the region decides the offset and not the letters.
_ZONE_WORDS = {
    "America/Los_Angeles": "pt pst pdt pacific 美西 太平洋 洛杉矶 旧金山 硅谷 西雅图",
    "America/Denver": "mt mst mdt mountain",
    "America/Chicago": "ct cst cdt central chicago 芝加哥",
    "America/New_York": "et est edt eastern ny nyc 美东 纽约",
    "UTC": "utc gmt zulu",
    "Europe/London": "bst uk london 伦敦 英国",
    "Europe/Berlin": "cet cest berlin paris 柏林 德国 巴黎 法国 中欧",
    "Asia/Kolkata": "ist india 印度",
    "Asia/Dubai": "dubai 迪拜",
    "Asia/Shanghai": "beijing shanghai china bjt 北京 上海 中国 国内",
    "Asia/Hong_Kong": "hkt hk 香港",
    "Asia/Taipei": "taipei 台北 台湾",
    "Asia/Singapore": "sgt singapore 新加坡",
    "Asia/Tokyo": "jst tokyo japan 东京 日本",
    "Asia/Seoul": "kst seoul 首尔 韩国",
    "Australia/Sydney": "aest aedt aet sydney 悉尼",
    "Pacific/Auckland": "nzst nzdt nzt",
}
_ZONES = {word: name for name, words in _ZONE_WORDS.items() for word in words.split()} | {
    "new york": "America/New_York",
    "hong kong": "Asia/Hong_Kong",
}
_CLOCK_END = Pattern(r"(?:\d|[ap]\.?m\.?|noon|midnight|eod|cob|clock)[ ,(]*$")
_LATIN = [word for word in _ZONES if word.isascii()]


@rule(
    rf"\b(?:utc|gmt) ?([+-])(\d{{1,2}})(?::?([03]0|45))?\b|\b(?:us )?({'|'.join(_LATIN)})"
    r"(?: (?:standard )?time)?\b"
    rf"|({'|'.join(word for word in _ZONES if not word.isascii())})时间",
    " ".join(_LATIN) + " 间",
)
def zone(found: Match[str], now: Now) -> Parts | None:
    if found[1]:
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return Parts(zone=timezone(offset if found[1] == "+" else -offset), weak=True)
    word = found[4] or found[5]
    after_a_clock = _CLOCK_END.within(found.string[max(found.start() - 12, 0) : found.start()])
    if len(found[4] or "") > 4 and not (found[0].endswith("time") or after_a_clock):
        return None  # "fly to Berlin on Monday" names a place
    in_china = word == "cst" and now.at.utcoffset() == timedelta(hours=8)
    return Parts(zone=ZoneInfo("Asia/Shanghai" if in_china else _ZONES[word]), weak=True)


RULES = (iso_date, full_date, short_date, month_then_day, day_then_month, digital_clock, zone)
