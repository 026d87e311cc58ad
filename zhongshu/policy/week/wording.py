"""Each list as plain chat text, in either language. A report also comes as Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from zhongshu.language.catalogs import Catalog
from zhongshu.language.text import clip
from zhongshu.policy.items.focus import is_overdue
from zhongshu.policy.items.topics import topic
from zhongshu.policy.sending import wording
from zhongshu.state.items import Item
from zhongshu.state.records import Language, Record
from zhongshu.state.week import Brief, Grouping, Listed, Lists, OneOnOne, Report

IN_A_MESSAGE = 10
"""How many items of each list a chat message has room for."""
say = Catalog("week")


def language_of(records: Iterable[Record], otherwise: Language = "en") -> Language:
    """The language that most of them were said in."""
    counts = Counter(record.language for record in records)
    return max(counts, key=counts.__getitem__, default=otherwise)


def one_line(text: str) -> str:
    return " ".join(text.split())


def escaped(text: str) -> str:
    """Text that Markdown shows as it was written, on one line."""
    return re.sub(r"[\\`*_\[\]<>|~&#]", r"\\\g<0>", one_line(text))


def day(language: Language, moment: datetime, now: datetime, *, timed: bool = False) -> str:
    """In the reader's zone, with the year unless it is this one."""
    local = moment.astimezone(now.tzinfo)
    shown = wording.when(language, local, timed=timed)
    return shown if local.year == now.year else say(language, "in_year", day=shown, year=local.year)


def note(language: Language, section: str, item: Listed, now: datetime) -> str:
    """What a list says of an item besides its title: its dates, what holds it up, and whose it really is."""
    covered = say(language, "covering", who=item.covering_for) if item.covering_for else ""
    return say(language, "comma").join(filter(None, (_standing(language, section, item, now), covered)))


def _standing(language: Language, section: str, item: Listed, now: datetime) -> str:
    due = item.due and day(language, item.due, now, timed=item.timed)
    if item.was_due:
        return say(language, "moved", old=day(language, item.was_due, now), new=due)
    if not item.is_open:
        ended = "done_on" if item.state == "done" else "dropped_on"
        return say(language, ended, day=day(language, item.touched_at, now))
    if section in ("due_today", "reminders"):
        return f"{item.due.astimezone(now.tzinfo):%H:%M}" if item.due and item.timed else ""
    dated = "was_due" if is_overdue(item, now) else "due_about" if item.assumed else "due"
    notes = [say(language, dated, day=due)] if due else []
    if item.looks_over and section != "looks_done":
        notes.append(say(language, "unconfirmed"))
    elif item.state == "blocked" and section != "blocked":
        notes.append(say(language, "is_blocked"))
    elif item.state == "watching":
        notes.append(say(language, "is_doubtful"))
    if section in ("blocked", "looks_done") and item.latest and item.latest_act in ("block", "done"):
        notes.append(say(language, "quoted", text=clip(item.latest, 60)))
    return say(language, "comma").join(notes)


def _line(language: Language, section: str, item: Listed, now: datetime, *, named: bool = True) -> str:
    line = clip(one_line(topic(item)), 120).rstrip("。.")
    if named:
        line = say(language, "owed", who=wording.debtor(item, language), goal=line)
    noted = note(language, section, item, now)
    return one_line(say(language, "noted", line=line, note=noted) if noted else line)


def _section(language: Language, name: str, lines: Sequence[str], total: int) -> list[str]:
    more = [say(language, "more", count=total - len(lines))] if total > len(lines) else []
    heading = say(language, "heading", name=say(language, name), count=total)
    return [heading, *(f"· {line}" for line in lines), *more] if total else []


def _sections(language: Language, lists: Lists, extra: Sequence[str] = ()) -> list[str]:
    """`extra` joins the reminders."""
    shown = []
    for name, items in lists.sections():
        lines = [_line(language, name, i, lists.at, named=not lists.who or name == "waits_on") for i in items]
        added = extra if name == "reminders" else ()
        shown += _section(language, name, [*lines, *added], lists.totals[name] + len(added))
    return shown


def of_items(language: Language, items: Sequence[Listed], now: datetime) -> str:
    lines = [_line(language, "found", item, now) for item in items[: 2 * IN_A_MESSAGE]]
    return "\n".join(_section(language, "found", lines, len(items))) or say(language, "none_found")


def of_brief(language: Language, brief: Brief) -> str:
    repeating = [
        say(language, "noted", line=one_line(one.text), note=f"{at.astimezone(brief.at.tzinfo):%H:%M}")
        for one in brief.repeating
        if (at := one.next_at)
    ]
    cards = [f"{clip(card.summary.partition(chr(10))[0], 120)} ({card.id})" for card in brief.waiting]
    lines = _sections(language, brief, repeating)
    lines += _section(language, "waiting", cards, brief.totals["waiting"])
    title = say(language, "brief_title", day=day(language, brief.at, brief.at))
    return "\n".join([title, *(lines or [say(language, "clear_day")])])


def of_one_on_one(language: Language, notes: OneOnOne) -> str:
    title = say(language, "one_on_one_title", who=notes.who, since=day(language, notes.since, notes.at))
    return "\n".join([title, *(_sections(language, notes) or [say(language, "nothing_to_tell")])])


def of_receipt(language: Language, sender: str, items: Sequence[Item], now: datetime) -> str:
    lines = (f"{n}. {_line(language, 'receipt', Listed.of(item), now)}" for n, item in enumerate(items, 1))
    heading = say(language, "receipt", count=len(items), who=sender)
    return "\n".join([heading, *lines, say(language, "receipt_how")])


def grouped(language: Language, items: Sequence[Listed], by: Grouping) -> dict[str, list[Listed]]:
    groups = defaultdict(list)
    for item in items:
        project = item.project or say(language, "no_project")
        groups[wording.debtor(item, language) if by == "person" else project].append(item)
    return dict(sorted(groups.items()))


def section_name(language: Language, report: Report, section: str) -> str:
    """In a report on a past period, the lists of what is still open say that they are today's."""
    if report.until is None or section in ("done", "slipped"):
        return say(language, section)
    return say(language, "as_of_today", name=say(language, section), day=day(language, report.at, report.at))


def of_report(language: Language, report: Report, by: Grouping = "person", *, markdown: bool = False) -> str:
    safe: Callable[[str], str] = escaped if markdown else one_line
    title, heading, group, entry = ("# ", "## ", "- ", "  - ") if markdown else ("", "", "", "  · ")
    since, until = (day(language, moment, report.at) for moment in (report.since, report.until or report.at))
    named = say(language, "report_title", since=since, until=until)
    blocks = [title + safe(say(language, "owed", who=report.who, goal=named) if report.who else named)]
    for name, items in report.sections():
        total = report.totals[name]
        lines = [
            heading + say(language, "report_heading", name=section_name(language, report, name), count=total)
        ]
        for label, own in grouped(language, items, by).items():
            lines.append(group + (f"**{safe(label)}**" if markdown else safe(label)))
            lines += [entry + safe(_line(language, name, i, report.at, named=by != "person")) for i in own]
        lines += [group + say(language, "more", count=total - len(items))] if total > len(items) else []
        blocks += ["\n".join(lines)] if total else []
    return "\n\n".join(blocks if blocks[1:] else [*blocks, say(language, "nothing_to_tell")])
