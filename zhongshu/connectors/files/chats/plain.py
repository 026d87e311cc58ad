"""Minutes, and chats of "Name: text" lines: neither gives a message a time."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import NamedTuple

from zhongshu.connectors.files.chats.labels import labelled, role_of
from zhongshu.connectors.files.chats.layouts import HEAD, divider
from zhongshu.connectors.files.chats.messages import PREAMBLE, Conversation, Text, may_be_name, visible
from zhongshu.connectors.files.chats.owners import asked_of, attended, names_in, requests
from zhongshu.connectors.files.chats.stamped import note_start, unquoted
from zhongshu.connectors.files.chats.stamps import STAMP, Clock, NoStartError, Stamp
from zhongshu.connectors.files.entries import Entry, Options, attempt
from zhongshu.connectors.results import Skipped
from zhongshu.language.names import mention
from zhongshu.state.facts import MAX_TEXT, Fact

_NUMBER = r"\d{1,2}(?:[.)](?!\d)|[、）])|[(（]\d{1,2}[)）]"
_BOX = r"\[[ xX✓√]\]|[☐□☑☒✅✓✔]\ufe0f?"
_BULLET = re.compile(rf"^\s*(?:[-*+] |[•·▪●]|{_NUMBER}|(?={_BOX}))\s*(?P<box>{_BOX})?")
_HEADING = re.compile(r"#{1,6} |[一二三四五六七八九十]、|【(?=[^】]*】$)")
_TITLE = re.compile(r"纪要|会议|[周例晨站]会|\b(?:minutes|notes|meeting)\b", re.I)
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")
_A_PERSON = re.compile(r"[\u3400-\u9fff ]{2,4}|[^\W\da-z\u3400-\u9fff]\S*(?: [^\W\da-z]\S*){0,3}")
_ASKED = re.compile(r"(?<=\A@)[^,]+(?=, )")
_STAMP = re.compile(STAMP, re.I)
_FINISHED = ("done", "complete", "completed", "closed", "完成", "已完成", "已关闭", "✅", "✓", "✔")
_TICKED = Skipped("an action that is ticked off")
_DETAIL = Skipped("a heading or a detail of the meeting")


class _Line(NamedTuple):
    number: int
    shown: str
    bare: str
    """Without its bullet and emphasis."""
    speaker: str | None
    words: str
    role: str | None
    listed: bool
    ticked: bool


@dataclass
class _Said:
    number: int
    sender: str | None
    """None for whoever wrote the minutes."""
    words: str
    is_action: bool = False
    under: str = ""
    """Whose name heads the actions that it is among."""


def _lines(text: Text) -> Iterator[_Line]:
    for number, raw in text.lines():
        shown = visible(raw)
        bullet, heading = _BULLET.match(shown), _HEADING.match(shown)
        mark = bullet or heading
        bare = shown[mark.end() if mark else 0 :].replace("**", "").strip()
        label, words = labelled(bare) or ("", "")
        role = role_of(label or bare) or ("section" if heading and len(bare) <= 40 else None)
        ticked = bool(bullet and (bullet["box"] or "").strip("[ ]☐□\ufe0f"))
        yield _Line(number, shown, bare, None if role else label or None, words, role, bool(bullet), ticked)


def _head(text: Text) -> list[_Line]:
    return [line for line in islice(_lines(text), HEAD) if line.bare]


def _are_minutes(head: list[_Line]) -> bool:
    """A form's label comes before anyone speaks, or a list stands under a heading of minutes."""
    first = next((line for line in head if line.role or (line.speaker and not line.listed)), None)
    has_labels = any(role_of((labelled(line.bare) or (line.bare,))[0]) for line in head)
    actions = any(line.role == "actions" and not line.words for line in head)
    points = 2 * sum(line.listed for line in head) >= len(head) > 0 and _TITLE.search(head[0].bare[:60])
    return bool((first and first.role and has_labels) or ((actions or points) and not head[0].speaker))


class Signs(NamedTuple):
    """What the top of a text shows of being a chat with no times, or minutes."""

    minutes: bool
    speakers: int
    first: int | None
    """The number of the first line that has a label."""
    lines: int

    @property
    def enough(self) -> bool:
        opens = self.first is not None and self.first <= 2 and self.speakers > 1
        return self.minutes or opens or 4 * self.speakers >= self.lines > 0


def signs(text: Text, *, but: Container[int]) -> Signs:
    """`but` has the numbers of lines to pass over."""
    head = [line for line in _head(text) if line.number not in but]
    labels = [line for line in head if line.role or line.speaker]
    greets = sum(not line.words for line in labels) == 1  # "Dear:", in a mailed chat
    first = next((line.number for line in labels if line.words or line.role or not greets), None)
    speakers = sum(1 for line in head if line.speaker and not line.listed)
    return Signs(_are_minutes(head), speakers, first, len(head))


def entries(text: Text, options: Options) -> Iterator[Entry]:
    head, clock = _head(text), Clock(options)
    for line in head:
        if line.speaker:
            break
        if line.role != "next" and (line.role == "time" or line is head[0] or len(line.bare) <= 24):
            note_start(line.bare, clock)
    if (start := clock.start) is None:
        raise NoStartError("it does not say when it was said", options.now)
    if not options.start:
        start = _at_its_hour(start, head)
    named = (line.words for line in head if line.role == "writer" and may_be_name(line.words))
    present = [name for line in head if line.role == "people" for name in names_in(line.words)]
    writer = _in_full(next(named, ""), present) or next(iter(options.owners), "minutes")
    chat = Conversation(options.channel or text.channel, options.zone)

    def message(said: _Said, at: datetime) -> Fact | Skipped:
        words, quote = unquoted(said.words)
        return chat.said(at, said.sender or writer, words, quote=quote)

    # WeChat on Windows gives each name a line of its own.
    names = [line for line in head if line.speaker]
    alone = 2 * sum(not line.words for line in names) > len(names)
    filled = {line.number for line in head}
    apart = [line.number - 1 not in filled for line in names if not line.words]
    spaced = alone and 3 * sum(apart) >= 2 * len(apart)
    lines = _lines(text)
    for said in _minutes(lines) if _are_minutes(head) else _chat(lines, alone=alone, spaced=spaced):
        if isinstance(said, _Said):
            yield Entry(f"line {said.number}", attempt(message, said, start))
            start += timedelta(seconds=1)
        elif isinstance(said, Stamp):
            start = clock.read(said)
        else:
            yield Entry("", said)


def _at_its_hour(start: datetime, head: list[_Line]) -> datetime:
    """A form may give the time on a line of its own."""
    for line in takewhile(lambda line: not line.speaker and line.role != "actions", head):
        if (
            line.role == "time"
            and (found := _STAMP.match(line.words))
            and not (stamp := Stamp.of(found[0])).day
        ):
            with suppress(ValueError):
                return datetime.combine(start.date(), stamp.time, start.tzinfo)
    return start


def _chat(lines: Iterator[_Line], *, alone: bool, spaced: bool) -> Iterator[_Said | Stamp | Skipped]:
    """A line that names nobody goes on with the message above it, as a list inside that message does."""
    said: _Said | None = None
    for line in lines:
        # Where names stand alone, a label right under one, or without their usual gap, is its message's.
        inside = said and (not said.words or (alone and (line.words or (spaced and said.words[-1] != "\n"))))
        if line.speaker and not (inside or (said and line.listed)):
            if said:
                yield said
            said = _Said(line.number, line.speaker, line.words)
        elif said and said.words.strip() and (stamp := _divider(said, line)):
            yield from (said, stamp)
            said = None
        elif said and len(said.words) < MAX_TEXT:
            said.words += f"\n{line.shown}"
        elif line.bare and not said:
            yield PREAMBLE
    if said:
        yield said


def _divider(said: _Said, line: _Line) -> Stamp | None:
    """A bare date right under a message is part of it."""
    stamp = divider(line.shown)
    return stamp if stamp and (stamp.clock or said.words.endswith("\n") or line.shown[0] in "-—–=") else None


def _continues(said: _Said, line: _Line) -> bool:
    """A speaker's next line, an indented one, or a remark such as "Due: Friday"."""
    if not line.bare or line.listed or len(said.words) >= MAX_TEXT:
        return False
    if line.role or line.speaker:
        return line.role in ("owner", "remark") and bool(line.words)
    return bool(said.sender) or line.shown[0].isspace()


def _messages(said: _Said, attendees: list[str]) -> list[_Said]:
    if not said.is_action:
        return [said]
    asked = requests(said.words, attendees)
    if asked == [said.words]:
        asked = asked_of(said.under, said.words)
    full = (_ASKED.sub(lambda name: _in_full(name[0], attendees), words) for words in asked)
    return [_Said(said.number, None, words) for words in full]


def _in_full(name: str, attendees: list[str]) -> str:
    fitting = [one for one in attendees if attended(name, [one])]
    return fitting[0] if len(fitting) == 1 and _A_PERSON.fullmatch(fitting[0]) else name


def _heads(line: _Line, attendees: list[str]) -> str | None:
    """Whose the points below this line are. Empty under a topic, and None if it is no heading."""
    name = line.bare.rstrip(":： ").lstrip("@")
    if (names := names_in(name)) and all(attended(one, attendees) for one in names):
        return name
    if line.words or line.role or name == line.bare.lstrip("@") or not may_be_name(name):
        return None
    return "" if attendees or not line.speaker else name


def _cells(line: _Line, *, in_table: bool) -> list[str]:
    """A table copied from a document has tabs, and is known by its column of owners."""
    if line.bare.startswith("|"):
        return [cell.strip() for cell in line.bare.strip("|").split("|")]
    cells = [cell.strip() for cell in line.shown.split("\t")] if "\t" in line.bare else []
    return cells if in_table or "owner" in map(role_of, cells) else []


def _row(
    number: int, cells: list[str], owners: int | None, attendees: list[str]
) -> Sequence[_Said | Skipped]:
    """A table's row, asked of whoever its column of owners names."""
    if any(cell.casefold() in _FINISHED for cell in cells):
        return [_TICKED]
    named = cells.pop(owners) if owners is not None and owners < len(cells) else ""
    task = " ".join(cell for cell in cells if cell and not cell.isdecimal())
    return [_Said(number, None, words) for words in asked_of(_in_full(named, attendees), task)]


def _on_the_roll(line: _Line) -> list[str]:
    """The names on a line under "Attendees:", without a role such as "(Finance)"."""
    names = names_in(_ASIDE.sub("", line.bare))
    return names if all(_A_PERSON.fullmatch(name) for name in names) else []


def _is_a_point(line: _Line, attendees: list[str], *, begun: bool) -> bool:
    """A label such as "Location" is the meeting's own at the top. Further down it may start anything."""
    if not line.words or line.role in ("people", "writer"):
        return False
    if line.role == "next" and not (begun and line.listed):
        return any(mention(name, line.words) for one in attendees for name in (one, one.split()[0]))
    return begun or line.role in ("actions", "section")


def _minutes(lines: Iterator[_Line]) -> Iterator[_Said | Skipped]:
    """Each point is a message. Among the actions, "Sam: send the lease" is asked of Sam, not said by him."""
    said: _Said | None = None
    actions, titled, begun, roll, under = False, False, False, False, ""
    owners: int | None = None
    attendees: list[str] = []
    for line in lines:
        if said and _continues(said, line):
            said.words += f"\n{line.bare}"
            continue
        if said and (line.bare or said.words):
            yield from _messages(said, attendees)
            said, begun = None, True
        if not any(map(str.isalnum, line.bare)):
            roll &= not attendees
            continue
        if roll and not (line.role or line.speaker) and (names := _on_the_roll(line)):
            attendees += names
            yield _DETAIL
            continue
        roll = line.role == "people" and not line.words
        if cells := _cells(line, in_table=owners is not None):
            column = next((n for n, cell in enumerate(cells) if role_of(cell) == "owner"), None)
            owners = owners if column is None else column
            yield from [_DETAIL] if column is not None else _row(line.number, cells, owners, attendees)
            continue
        owners = None
        if titled and (heading := _heads(line, attendees)) is not None:
            under = heading
            yield _DETAIL
            continue
        if line.role and not line.words:
            actions, under = line.role == "actions", ""
            begun |= actions or (titled and line.role == "section")
        is_title, titled = not (titled or line.speaker or line.listed or line.role), True
        if is_title or (
            line.role and not _is_a_point(line, attendees, begun=actions or (begun and bool(attendees)))
        ):
            attendees += names_in(line.words) if line.role == "people" else []
            yield _DETAIL
        elif line.ticked:
            yield _TICKED
        elif actions or line.role == "actions":
            said = _Said(line.number, None, line.words if line.role == "actions" else line.bare, True, under)
        elif line.speaker and (not attendees or attended(line.speaker, attendees)):
            said = _Said(line.number, _in_full(line.speaker, attendees), line.words)
        else:  # a point's label, such as "Budget", names nobody who was there
            said = _Said(line.number, under if under and len(names_in(under)) == 1 else None, line.bare)
    if said:
        yield from _messages(said, attendees)
