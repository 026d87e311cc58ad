"""Chinese words for times of day and lengths of time."""

from datetime import time
from itertools import pairwise
from re import Match

from zhongshu.language.deadlines.parts import END_OF_DAY, Daypart, Now, Parts, clock_of, rule
from zhongshu.language.deadlines.text import Pattern
from zhongshu.language.numerals import ZH_NUMBER, ZH_START, number

_UNITS = {
    "分钟": "minute",
    "刻钟": "quarter",
    "小时": "hour",
    "钟头": "hour",
    "h": "hour",
    "工作日": "workday",
    "工作天": "workday",
    "自然日": "day",
    "天": "day",
    "日": "day",
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "月": "month",
    "年": "year",
}
_UNIT_KEYS = "钟 时 h 日 天 周 期 拜 月 年"
LENGTH = (
    rf"{ZH_START}(?P<range>{ZH_NUMBER}[-~到至]|[一两二三四五六七八](?=[两三四五六七八九](?!十)))?"
    rf"(?P<count>\d{{1,2}}\.\d|{ZH_NUMBER}|半|几|俩) ?(?P<each>个)?(?P<half>半)?多?"
    rf"(?P<unit>{'|'.join(_UNITS)})"
    r"(?P<and_half>半)?"
)
_DAYPARTS = {
    "凌晨": Daypart.SMALL_HOURS,
    "一大早": Daypart.FIRST_THING,
    "一早": Daypart.FIRST_THING,
    "一上班": Daypart.FIRST_THING,
    "上班前": Daypart.FIRST_THING,
    "清晨": Daypart.FIRST_THING,
    "早上": Daypart.EARLY_MORNING,
    "早晨": Daypart.EARLY_MORNING,
    "上午": Daypart.MORNING,
    "午饭后": Daypart.AFTER_LUNCH,
    "午休后": Daypart.AFTER_LUNCH,
    "中午": Daypart.LUNCH,
    "午饭前": Daypart.LUNCH,
    "下午": Daypart.AFTERNOON,
    "午后": Daypart.AFTERNOON,
    "傍晚": Daypart.AFTERNOON,
    "晚饭前": Daypart.AFTERNOON,
    "晚上": Daypart.EVENING,
    "晚间": Daypart.EVENING,
    "夜里": Daypart.EVENING,
    "半夜": Daypart.EVENING,
    "睡前": Daypart.EVENING,
    "下班后": Daypart.EVENING,
}
# 点 is also "a point" (两点建议) and "a little" (快一点, 一点问题).
_POINTS = Pattern(
    r"建议|意见|要求|想法|原因|问题|看法|说明|补充|注意|共识|理由|需要注意|不同|区别|变化|改动|感受|体会|"
    r"内容|结论|"
    r"点|儿|档|方向|都|也|水|式|一线|[\d一二三四五六七八九]?(?:个百分|[%倍万亿折米元块版])"
)
_BEFORE_POINTS = Pattern(r"(?:这|那|有|下面|以下|如下|上述|以上|提|讲|补充|总结|强调|[涨跌降]了?)$")
_BEFORE_A_LITTLE = Pattern(r"(?:[午晨]|晚上|夜里|半夜|今晚|明晚)$")
# 七八点 is "seven or eight".
_NEXT_HOUR = "|".join(f"{one}(?={other}点)" for one, other in pairwise("一两三四五六七八九"))
_BEFORE_ONE_OCLOCK = Pattern(r"(?:^|[\s,。天日号在到]|[周期拜][一二三四五六])$")


def length_of(found: Match[str]) -> tuple[float, str, bool] | None:
    """The count and unit that LENGTH matched, and whether they are only rough."""
    words, unit = found["count"], _UNITS[found["unit"]]
    if unit == "month" and not found["each"]:
        return None
    count = {"半": 0.5, "几": 3}.get(words) or (float(words) if "." in words else number(words))
    count += 0.5 if found["half"] or found["and_half"] else 0
    if unit == "quarter":
        count, unit = count * 15, "minute"
    return count, unit, bool(found["range"]) or words == "几"


@rule(
    r"(?P<lead>(?<![不超经通难错])过|再?给我|再给|[还再]?需要|[还再][要得等需]|再有|等我|预计|大概|最多|"
    r"最快|最迟|最晚|未来|接下来|这)?"
    rf" ?{LENGTH}(?:(?P<minutes>{ZH_NUMBER})分钟?)?(?:的?时间|左右)? ?"
    r"(?P<tail>[之以]?[内后](?!台|端|部|容)|[之以]?前|(?=就?[能可]?以?(?:给你|搞定|交付|完成|出结果|答复|"
    r"回复)))?",
    _UNIT_KEYS,
)
def wait(found: Match[str], now: Now) -> Parts | None:
    length, lead, tail = length_of(found), found["lead"], found["tail"]
    if length is None:
        return None
    count, unit, rough = length
    if lead is None and tail is None and unit != "workday":
        return None
    # 15日前 and 15日后 are dates, while 15日内 is a length.
    if found["unit"] == "日" and "内" not in (tail or "") and (count > 7 or "后" not in (tail or "")):
        return None
    if "前" in (tail or ""):
        return Parts(day=now.in_days(-1))
    if lead == "这" and (unit != "day" or count > 3):
        return None
    if found["minutes"] and unit == "hour":
        count += number(found["minutes"]) / 60
    parts = now.after(count, unit)
    # 过两天 and 这两天 mean "in a day or so", not two days.
    loose = lead in ("过", "这") and found["count"] == "两" and unit == "day"
    return parts._replace(
        assumed=parts.assumed or rough or loose or lead in ("这", "大概"), counted=lead != "这"
    )


@rule(rf"(?:(推迟|延期|延后|顺延|推后|往后[推挪延]|宽限)|提前)了?{LENGTH}", _UNIT_KEYS)
def move_by(found: Match[str], now: Now) -> Parts | None:
    count, unit, rough = length_of(found) or (0, "", False)
    if unit not in ("day", "week"):
        return None
    days = round(count * (7 if unit == "week" else 1))
    return Parts(shift=days if found[1] else -days, assumed=rough, moves=True)


@rule(r"(?:下一?个|次一?个?)工作日", "作")
def next_workday(found: Match[str], now: Now) -> Parts:
    return now.after(1, "workday")


@rule(rf"的?(前|后)({ZH_NUMBER})天", "天")
def shift(found: Match[str], now: Now) -> Parts | None:
    # 周五前两天 may be "two days before" or "the first two days"; only 一天 is safe after a bare 前.
    if found[2] not in ("一", "1") and not found[0].startswith("的"):
        return None
    return Parts(shift=number(found[2]) * (1 if found[1] == "后" else -1), weak=True)


@rule(
    rf"(?:(?<=[周期拜][一二三四五六])|{ZH_START}(?<![周期拜]))(?:差(?P<short>一刻钟?|{ZH_NUMBER}分钟?))?"
    rf"(?:{ZH_NUMBER}点?[-~到至]|{_NEXT_HOUR})??"
    rf"(?P<hour>{ZH_NUMBER}) ?(?P<unit>点钟?|时(?![间候期代效长段]))"
    rf"(?:差(?P<lacking>一刻钟?|{ZH_NUMBER}分钟?)|(?P<named>半|整|[一三]刻)|(?P<minute>[0-5]\d(?!\d)|[二三四五]?十[一二三四五六七八九]?|"
    r"零[一二三四五六七八九]|\d(?=分))分?)?",
    "点 时",
)
def clock(found: Match[str], now: Now) -> Parts | None:
    text, hour = found.string, found["hour"]
    before, after = text[max(found.start() - 3, 0) : found.start()], text[found.end() : found.end() + 5]
    short = (found["short"] or found["lacking"] or "").rstrip("分钟")
    exact = short or found["named"] or found["minute"] or found["unit"] == "点钟"
    after_daypart = _BEFORE_A_LITTLE.within(before)
    if not (found["named"] or after_daypart) and (_POINTS.starts(after) or after[:1].isdigit()):
        return None
    if (
        not exact
        and not hour.isdigit()
        and not after.startswith(("前", "之前"))
        and _BEFORE_POINTS.within(before)
    ):
        return None
    one_oclock = exact or (after.startswith(("前", "之前")) and _BEFORE_ONE_OCLOCK.within(before))
    if hour == "一" and not after_daypart and (found["unit"] == "时" or not one_oclock):
        return None
    if after_daypart and hour == "一" and not exact and _POINTS.starts(after):
        return None
    minute = {"半": 30, "一刻": 15, "三刻": 45}.get(found["named"]) or number(found["minute"] or "0")
    parts = clock_of(number(hour), minute, None, padded=hour.startswith("0"))
    if short and parts.clock:
        lacking = 15 if short == "一刻" else number(short)
        parts = parts._replace(clock=time(parts.clock.hour - 1 or 12 * parts.twelve_hour, 60 - lacking))
    return parts._replace(weak=found["unit"] == "时" and not exact)


@rule(
    rf"(?<![一整]个)(?<!一)(?!(?<=[周期拜])一早[上晨])(?:{'|'.join(_DAYPARTS)})(?!茶|好|班)"
    r"|(?<=[周期拜]一)(?:[上中下]午|[早晚]上|早晨)",
    "晨 早 班 午 晚 夜 睡",
)
def daypart(found: Match[str], now: Now) -> Parts:
    return Parts(daypart=_DAYPARTS[found[0]])


@rule(
    r"(?<![最太很])[早晚](?= ?(?:\d|[二两三四五六七八九十]{1,2}点|十一点))|(?<=[一二三四五六日天号])[早晚]"
    r"(?![点些一了餐饭会班])",
    "早 晚",
)
def short_daypart(found: Match[str], now: Now) -> Parts:
    return Parts(daypart=Daypart.EVENING if found[0] == "晚" else Daypart.EARLY_MORNING, weak=True)


@rule(
    r"(?:下班|收工|放学|打烊|闭店|关店|收盘)(?:[之以]?前|时)|(?<=[天日一二三四五六号])下班(?![后了])|午夜",
    "班 工 学 烊 店 盘 夜",
)
def closing(found: Match[str], now: Now) -> Parts:
    return Parts(clock=END_OF_DAY) if found[0] == "午夜" else Parts(closing=True)


RULES = (wait, move_by, next_workday, shift, clock, daypart, short_daypart, closing)
