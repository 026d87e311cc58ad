"""Where apps put a message's sender and time, and cutting a text into messages by that."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import NamedTuple

from zhongshu.connectors.files.chats import zoom
from zhongshu.connectors.files.chats.labels import role_of
from zhongshu.connectors.files.chats.messages import Text, may_be_name, visible
from zhongshu.connectors.files.chats.stamps import DATE, STAMP, Stamp
from zhongshu.state.facts import MAX_TEXT

Form = tuple[int, str | None, int, bool]
HEAD = 300
"""How many lines decide the layout."""
_TOP = 2
MAX_NAMES = 20_000
_WHEN, _WHO = rf"(?P<stamp>{STAMP})", r"(?P<name>\S.{0,99}?)"
_PLAIN = r"[^:：\"“”„«»]"
# A name closes its quotes. A notice's colon stands inside them: changed the subject to "Pay: May".
_THEN = rf"(?:(?P<name>(?:{_PLAIN}|[\"“„«]{_PLAIN}{{1,30}}+[\"”“»]){{1,100}}?) ?[:：] ?)?(?P<words>.*)"
_TO_WHOM = rf"(?P<name>[^:：]{{1,100}}?{zoom.TO}[^:：]{{1,100}}?)"


class Layout(NamedTuple):
    header: re.Pattern[str]
    inline: bool = True
    """The words follow on the header's line."""
    whatsapp: bool = False
    stacked: bool = False
    """The time has a line of its own, under the name."""
    zoom: bool = False
    """The name runs on to the receiver: "Sam to Everyone"."""


def _header(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^ *+{pattern}", re.I)


_NAME_THEN_TIME = _header(rf"{_WHO}[:：,]?(?:[ \t]{{1,40}}+|(?<![!-~])(?=\d{{4}}\D)){_WHEN}[:：]?")
LAYOUTS = (
    Layout(_header(rf"{_WHEN}[ \t]{{1,40}}+(?P<name>[^:：]{{1,200}}+)[:：]\s*(?P<words>.*)"), zoom=True),
    Layout(_header(rf"{_TO_WHOM}[:：]? (?P<words>{zoom.PRIVATE})? ?\(?{_WHEN}\)?"), zoom=True),  # copied
    Layout(_header(rf"{_WHEN} [-–] {_THEN}"), whatsapp=True),  # Android
    Layout(_header(rf"\[{_WHEN}\]:? ?{_THEN}"), whatsapp=True),  # iOS, and what is copied from either
    Layout(_header(rf"{_WHEN}:?[ \t]{{1,40}}+{_WHO} ?(?:：|:(?![/\\\d]))\s*(?P<words>.*)")),
    Layout(_header(rf"{_WHO},? ?[(（\[]{_WHEN}[)）\]] ?(?:[:：]\s*(?P<words>.*))?")),  # Tencent Meeting
    Layout(_header(rf"{_WHO} {{1,40}}+{_WHEN} ?(?:：|: )\s*(?P<words>.+)")),
    Layout(_NAME_THEN_TIME, inline=False),  # WeChat's mail, WeCom, DingTalk, Feishu, Feishu Minutes
    Layout(_header(rf"(?=\[|{DATE}|\d+:\d+:)\[?{_WHEN}\]?[ \t]{{1,40}}+{_WHO}"), inline=False),  # QQ's export
    Layout(_NAME_THEN_TIME, inline=False, stacked=True),  # WeChat on a computer
    Layout(_header(rf"{_WHO}[ \t]{{1,40}}+(?={DATE}){_WHEN}[ \t]{{1,40}}+(?P<words>.+)")),
)
_LONE_STAMP = re.compile(rf"^ *{STAMP}", re.I)
_ANY_NAME = re.compile(r"[^\t:：]{1,60}")
_NAMES_A_TIME = re.compile(r"(?:时间|時間|日期|\b(?:time|date))$", re.I)
_OF_A_LOG = re.compile(r"[-–] |\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|TRACE|CRITICAL)\b")
"""What follows a time in a pasted log, or in WhatsApp's header. It starts nobody's name."""
_HAS_CLOCK = re.compile(r"\d(?:[:：.]| h )\d\d")
_EDITED = re.compile(r"(?:(?<=:\d\d)|(?<=\d [AP]M)) *[(（]?(?:已编辑|edited)[)）]?$", re.I)
_DAY = re.compile(rf"(?P<rule>[-—–=_* ]{{0,60}})(?P<day>{DATE})[-—–=_* ]{{0,60}}", re.I)
_QQ_HEADING = re.compile(r"={20,}|消息分组[:：].*|消息记录（此消息记录为文本格式.*|消息对象[:：](?P<chat>.+)")


class Line(NamedTuple):
    number: int
    raw: str
    shown: str
    after_blank: bool
    stacked: str = ""
    """The two lines as they stood, if `shown` joins a name and a time."""


@dataclass
class Turn:
    """A message; or, with no stamp, a line that stands outside any."""

    line: Line
    stamp: Stamp | None = None
    name: str = ""
    body: list[str] = field(default_factory=list)
    day: Stamp | None = None
    """The day, or the chat, of the messages that follow."""
    chat: str | None = None
    doubtful: bool = False
    """Its header may be a line of the message before, such as "moved to 15:00"."""
    lone: bool = False
    """Its name heads no other message, and no gap sets it apart."""
    leaps: bool = False
    """It may be a line of the message before, and is on another day than that."""
    out_of_order: bool = False
    """Its time does not fit between its neighbours', as that of a meeting which is being announced."""
    size: int = 0

    def add(self, line: str) -> None:
        self.size += len(line) + 1
        if self.size - len(line) <= MAX_TEXT:
            self.body.append(line)

    @property
    def words(self) -> str:
        return "\n".join(self.body).strip()


def divider(line: str) -> Stamp | None:
    """The day or the time of a line that holds nothing else, if it has its year first."""
    bare = line.strip("-—–=_* ")
    stamp = Stamp.of(bare) if _DAY.fullmatch(bare) or _LONE_STAMP.fullmatch(bare) else None
    return stamp if stamp and stamp.order and len(stamp.day) == 3 else None


def _lines(text: Text, layout: Layout) -> Iterator[Line]:
    held: Line | None = None
    for number, raw in text.lines():
        shown = visible(raw) if layout.inline else _EDITED.sub("", visible(raw))
        line = Line(number, raw, shown, held is None or not held.shown)
        if (
            held
            and layout.stacked
            and (may_be_name(held.shown) or held.after_blank)
            and held.shown
            and not held.stacked
            and _LONE_STAMP.fullmatch(line.shown)
        ):
            line = held._replace(
                shown=f"{held.shown} {line.shown.strip()}", stacked=f"{held.shown}\n{line.shown}"
            )
        elif held:
            yield held
        held = line
    if held:
        yield held


def _match(layout: Layout, line: Line) -> re.Match[str] | None:
    found = layout.header.fullmatch(line.shown) if _HAS_CLOCK.search(line.shown, 0, 200) else None
    if found is None or layout.whatsapp or layout.zoom:
        return found
    name = found["name"].strip()
    if _OF_A_LOG.match(name):
        return None
    is_time = _DAY.fullmatch(name) or _LONE_STAMP.fullmatch(line.shown) or _NAMES_A_TIME.search(name)
    return (
        found
        if (may_be_name(name) or _is_sure(layout, line, found)) and not (role_of(name) or is_time)
        else None
    )


def _is_sure(layout: Layout, line: Line, header: re.Match[str]) -> bool:
    """People call themselves anything, even a sentence or a number. A full stamp in its place shows it."""
    stamp, name = Stamp.of(header["stamp"]), header["name"]
    to_the_second = len(stamp.clock) == 3
    if layout.inline:
        return (
            to_the_second
            and line.shown[header.start("stamp") - 1] in "(（"
            and _ANY_NAME.fullmatch(name) is not None
        )
    full = len(stamp.day) == 3 and not layout.stacked
    full |= bool(stamp.day) and (to_the_second or (layout.stacked and line.after_blank))
    return full and _ANY_NAME.fullmatch(name) is not None


def _fits(name: str, stamp: Stamp, before: Stamp) -> bool:
    """A sentence that ends in a time is taken for an odd name only where that time keeps the order."""
    in_order = stamp.clock >= before.clock if stamp.day == before.day else len(stamp.clock) == 3
    return may_be_name(name.strip()) or in_order


def _has_colon(header: re.Match[str]) -> bool:
    return header.string.startswith((":", "："), header.end("name"))


def layout_of(text: Text) -> tuple[Layout, dict[int, Stamp]]:
    """The layout that finds most speakers near the top, and their stamps by line number."""

    def headers(layout: Layout) -> dict[int, Stamp]:
        matched = ((line, _match(layout, line)) for line in islice(_lines(text, layout), HEAD))
        found = {line.number: match for line, match in matched if match and match["name"]}
        if layout.zoom and not any(zoom.is_sign(match["name"].strip()) for match in found.values()):
            return {}
        return {number: Stamp.of(match["stamp"]) for number, match in found.items()}

    def weight(found: tuple[Layout, dict[int, Stamp]]) -> int:
        layout, stamps = found[0], list(found[1].values())
        if layout.zoom and not stamps:
            return -1
        if layout.stacked and len(stamps) > 1 and not any(stamp.day for stamp in stamps[1:]):
            del stamps[0]  # it may be a transcript's title, with its date below
        # A log that was pasted into a message may outnumber the messages, but it never comes first.
        opens = len(stamps) == len(found[1]) > 1 and min(found[1]) <= _TOP
        return sum(3 if stamp.day else 1 for stamp in stamps) * (4 if opens else 1)

    return max(((layout, headers(layout)) for layout in LAYOUTS), key=weight)


def _with_order(turns: Iterator[Turn]) -> Iterator[Turn]:
    last: Stamp | None = None
    for turn, after in pairwise(chain(turns, [None])):
        assert turn is not None, "only the last of a pair can be the end"
        if turn.stamp:
            turn.out_of_order = _is_out_of_order(last, turn.stamp, after.stamp if after else None)
        if turn.stamp and turn.lone and last and after and after.stamp:
            turn.doubtful |= _is_off_the_days(last, turn.stamp, after.stamp)
        if turn.stamp and last and (turn.lone or turn.doubtful):
            turn.leaps = turn.stamp.day != last.day
        last = last if turn.doubtful and turn.out_of_order else turn.stamp
        yield turn


def _is_out_of_order(before: Stamp | None, stamp: Stamp, after: Stamp | None) -> bool:
    """Where the next header is the earlier one of the two, that one is out of order, and this is not."""
    if before is None:
        return False
    if _is_earlier(stamp, before) or (_is_earlier(after, stamp) and not _is_earlier(after, before)):
        return True
    return after is not None and _is_off_the_days(before, stamp, after)


def _is_earlier(one: Stamp | None, other: Stamp | None) -> bool:
    """On the same day."""
    if one and other and (one.day, one.days_ago) == (other.day, other.days_ago):
        with suppress(ValueError):  # a transcript's minutes may pass 24
            return one.time < other.time
    return False


def _is_off_the_days(before: Stamp, stamp: Stamp, after: Stamp) -> bool:
    """Its day is not between its neighbours', which are in order. The year may be left out of any."""
    size = min(len(one.day) for one in (before, stamp, after))
    first, day, last = (one.day[-size:] for one in (before, stamp, after))
    comparable = all(one.day and (one.order == "ymd" or len(one.day) == 2) for one in (before, stamp, after))
    return comparable and first <= last and not first <= day <= last


def _joined(turns: Iterator[Turn], belongs: Callable[[Turn, Turn], bool]) -> Iterator[Turn]:
    held: Turn | None = None
    for turn in turns:
        if turn.doubtful and held and held.stamp and belongs(held, turn):
            for line in (turn.line.stacked or turn.line.shown, *turn.body[1:]):
                held.add(line)
            continue
        if held:
            yield held
        held = turn
    if held:
        yield held


def _form_of(header: re.Match[str]) -> Form:
    stamp = Stamp.of(header["stamp"])
    return len(stamp.day), stamp.order, len(stamp.clock), "," in stamp.written


def _usual_form(text: Text, layout: Layout) -> Form | None:
    """An export writes every time alike, so a line with another form was pasted into a message."""
    headers = filter(None, (_match(layout, line) for line in islice(_lines(text, layout), HEAD)))
    forms = Counter(map(_form_of, headers))
    return next((form for form, count in forms.items() if form[0] == 3 and 2 * count > forms.total()), None)


class Survey:
    """What a first pass shows of a text's headers, by which a line that only looks like one is known."""

    def __init__(self, text: Text, layout: Layout) -> None:
        self._text, self.layout = text, layout
        self.days: dict[tuple[int, ...], Stamp] = {}
        self._names: dict[str, str | None] = {}
        """Each name with its only stamp, or None once it has had two."""
        total = dated = spaced = colons = exact = 0
        self.names_receivers = False
        """It is a chat of Zoom's in which a public message says so."""
        self._relative = False
        """An app that writes "yesterday" gives today's messages only a time."""
        self._last_dated = 0
        """The number of the last line that has a date. Only today's messages can follow it."""
        self._form = _usual_form(text, layout) if layout.whatsapp else None
        for line in _lines(text, layout):
            if match := self._header_in(line):
                stamp = Stamp.of(match["stamp"])
                self._last_dated = line.number if stamp.day else self._last_dated
                self.days.setdefault(stamp.day, stamp)
                spaced += line.after_blank and total > 0  # the first has nothing above it
                total, dated = total + 1, dated + bool(stamp.day)
                colons, exact = colons + _has_colon(match), exact + (len(stamp.clock) == 3)
                self.names_receivers |= layout.zoom and zoom.goes_to_everyone(match["name"].strip())
                self._relative |= stamp.days_ago is not None and not layout.inline
                if len(self._names) < MAX_NAMES or match["name"] in self._names:
                    first = self._names.get(match["name"], stamp.written)
                    self._names[match["name"]] = first if first == stamp.written else None
            elif (day := _DAY.fullmatch(line.shown)) and day["rule"].strip():
                self.days.setdefault((stamp := Stamp.of(day["day"])).day, stamp)
        self._spaced = 2 * spaced > total - 1 or total == 1
        self._to_the_second = 2 * exact >= total > 0 and not layout.inline
        self._dated = 2 * dated >= total
        self._colonless = 2 * colons < total and not layout.inline

    def _header_in(self, line: Line) -> re.Match[str] | None:
        match = _match(self.layout, line)
        return None if match and self._form and _form_of(match) != self._form else match

    def turns(self) -> Iterator[Turn]:
        """A doubtful header is the body of a header that has no other, and is no header if it has no body."""
        turns = _joined(_with_order(self._cut()), lambda held, turn: turn.out_of_order or not held.words)
        return _joined(turns, lambda _, turn: not turn.words)

    def _cut(self) -> Iterator[Turn]:
        turn: Turn | None = None
        for line in _lines(self._text, self.layout):
            opened = self._opened(line, turn) or self._heading(line, turn)
            if opened is None and turn and turn.stamp:
                turn.add(line.stacked or line.shown)
            elif line.shown:
                if turn:
                    yield turn
                turn = opened or Turn(line)
        if turn:
            yield turn

    def _opened(self, line: Line, before: Turn | None) -> Turn | None:
        if (match := self._header_in(line)) is None:
            return None
        stamp, name = Stamp.of(match["stamp"]), match["name"] or ""
        exact, known = len(stamp.clock) == 3, self._names.get(name) is None
        if before and before.stamp and not self.layout.zoom:  # a private line must never join a public one
            stands_out = known or (self._spaced and line.after_blank)
            today = self._relative or (
                stands_out and line.number > self._last_dated and not self.layout.inline
            )
            if self._dated and not (stamp.day or exact or stamp.days_ago is not None or today):
                return None
            if not (known or line.after_blank or self.layout.inline or _fits(name, stamp, before.stamp)):
                return None
            if self._to_the_second and not (exact or (known and line.after_blank)):
                return None
            if self._colonless and _has_colon(match):  # "Launch: 2027-03-20 18:00"
                return None
            if self._spaced and not (line.after_blank or known or self.layout.inline):
                return None
        words = match.groupdict().get("words") or ""
        full = stamp.day and (exact or (self.layout.stacked and line.after_blank))
        doubtful = not (known or (full and may_be_name(name.strip())) or self.layout.inline)
        lone = not (known or line.after_blank or self.layout.inline)
        return Turn(line, stamp, name.strip(), [words], doubtful=doubtful, lone=lone)

    def _heading(self, line: Line, before: Turn | None) -> Turn | None:
        if self.layout.whatsapp and self._dated:
            return None
        if not self.layout.inline and (heading := _QQ_HEADING.fullmatch(line.shown)):
            return Turn(line, chat=heading["chat"] or "")
        day = None if self._dated else _DAY.fullmatch(line.shown)
        if day is None:
            return None
        # A bare date that is a message's only line is that message.
        stands_apart = line.after_blank and not (before and before.stamp and not before.words)
        return Turn(line, day=Stamp.of(day["day"])) if day["rule"].strip() or stands_apart else None
