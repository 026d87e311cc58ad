"""Telling someone what their turn changed, from what to what."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from zhongshu.language.catalogs import Catalog
from zhongshu.language.text import clip
from zhongshu.policy.items.topics import topic
from zhongshu.policy.sending.wording import debtor, listed
from zhongshu.policy.week.wording import day, note
from zhongshu.state.actions import Schedule
from zhongshu.state.items import Item
from zhongshu.state.records import Language, Record
from zhongshu.state.week import Listed

say = Catalog("dialogue")


def quoted(language: Language, record: Record) -> str:
    title = topic(record) if isinstance(record, Item) else record.label
    return say(language, "quoted", text=clip(title, 100).rstrip("。."))


def named(language: Language, records: Sequence[Record]) -> str:
    """Their titles, each with whose it is."""

    def one(record: Record) -> str:
        title = quoted(language, record)
        if isinstance(record, Item) and record.act != "remind":
            return say(language, "whose", title=title, who=debtor(record, language))
        return title

    return listed(language, map(one, records))


def line(language: Language, record: Record, now: datetime) -> str:
    """For a numbered list."""
    if isinstance(record, Item):
        item = record if isinstance(record, Listed) else Listed.of(record)
        return with_note(language, named(language, [item]), note(language, "found", item, now))
    at = record.wakes_at if isinstance(record, Schedule) else None
    return with_note(language, clip(record.label, 300), day(language, at, now, timed=True) if at else "")


def with_note(language: Language, text: str, noted: str) -> str:
    return say(language, "with_note", text=text, note=noted) if noted else text


def numbered(lines: Sequence[str]) -> list[str]:
    return [f"{number}. {text}" for number, text in enumerate(lines, 1)]


def due(language: Language, item: Item, now: datetime) -> str:
    return day(language, item.due, now, timed=item.timed) if item.due else say(language, "no_date")


def described(language: Language, before: Item | None, after: Item, now: datetime) -> list[str]:
    fields = {
        "item": named(language, [after]),
        "title": quoted(language, after),
        "who": debtor(after, language),
        "due": due(language, after, now),
        "ended": day(language, after.touched_at, now),
        "next": after.next_at and day(language, after.next_at, now, timed=True),
    }
    if before is None:
        opened = "watched" if after.state == "watching" else "added" if after.due else "added_undated"
        return [say(language, opened, **fields)]
    old = {
        "title": quoted(language, before),
        "who": debtor(before, language),
        "due": due(language, before, now),
    }
    if before.due != after.due and old["due"] == fields["due"] and before.due and after.due:
        old["due"], fields["due"] = (day(language, at, now, timed=True) for at in (before.due, after.due))
    fields |= {f"old_{name}": value for name, value in old.items()}
    return [say(language, f"is_{what}", **fields) for what in _differences(before, after)]


def _differences(before: Item, after: Item) -> Iterator[str]:
    if before.is_open and not after.is_open:
        yield "done" if after.state == "done" else "dropped"
    if not after.is_open and before.touched_at != after.touched_at < after.updated_at - timedelta(hours=12):
        yield "ended_on"
    if before.is_open and not after.is_open:
        return
    found = {
        "reopened": after.is_open and not before.is_open,
        "renamed": before.goal != after.goal and topic(before) != topic(after),
        "handed": (before.who, before.members) != (after.who, after.members),
        "moved" if before.due else "dated": before.due != after.due,
        "shown": before.audience != after.audience and before.who == after.who,
        "pinned" if after.pinned else "unpinned": before.pinned != after.pinned,
        "blocked": after.state == "blocked" != before.state,
        "unblocked": before.state == "blocked" != after.state,
        "ticked": len(after.finished) > len(before.finished),
        "doubted": after.looks_over and not before.looks_over,
    }
    yield from (what for what, differs in found.items() if differs)
