"""What the assistant says, in the conversation's language."""

from collections.abc import Iterable
from datetime import date, datetime, time

from zhongshu.language.catalogs import Catalog
from zhongshu.language.text import clip
from zhongshu.language.workdays import ZH_DAYS
from zhongshu.policy.items.topics import topic
from zhongshu.state.items import Item
from zhongshu.state.records import Language
from zhongshu.state.team import Chased, LeaveSet

say = Catalog("items")


def when(language: Language, moment: datetime | None, *, timed: bool = True) -> str:
    if moment is None:
        return say(language, "no_date")
    clock = f" {moment:%H:%M}" if timed else ""
    if language == "zh":
        return f"{moment.month}月{moment.day}日（{ZH_DAYS[moment.weekday()]}）{clock.strip()}"
    return f"{moment:%a} {moment.day} {moment:%b}{clock}"


def days(language: Language, first: date, last: date) -> str:
    ends = (when(language, datetime.combine(day, time()), timed=False) for day in sorted({first, last}))
    return " – ".join(ends)


def listed(language: Language, names: Iterable[str]) -> str:
    return ("、" if language == "zh" else ", ").join(names)


def debtor(item: Item, language: Language | None = None) -> str:
    """Who owes it, in words."""
    nobody = say(language or item.language, "everyone" if item.act == "everyone" else "nobody")
    return item.who or item.called or listed(language or item.language, item.members) or nobody


def title(item: Item, most: int = 80) -> str:
    return clip(topic(item), most).rstrip("。.")


def about(item: Item, line: str, **fields: object) -> str:
    due = when(item.language, item.due, timed=item.timed)
    goal = title(item, 200) if line.startswith("reminder") else title(item)
    return say(
        item.language, line, **{"goal": goal, "who": debtor(item), "asker": item.asker, "due": due} | fields
    )


def _is_watched(item: Item) -> bool:
    """Nobody was named, so `who` is only whoever asked the assistant to keep an eye on it."""
    return item.act == "delegate" and item.delegated_by == item.who


def report(item: Item, state: str) -> str:
    return about(item, "report_watched" if state == "done" and _is_watched(item) else f"report_{state}")


def follow_up(item: Item) -> str:
    """The words that go to whoever owes the item when its timer next fires."""
    if item.next_action == "remind":
        return about(item, "reminder_from" if item.asker else "reminder")
    return about(item, "ask_date") if item.next_action == "ask_date" else nudge(item)


def nudge(item: Item) -> str:
    if _is_watched(item):
        return about(item, "watched")
    if item.nudges:
        return about(item, "nudge_again")
    waited_for = item.asker and item.timed  # an event said that someone is waiting for it
    if item.act == "risk" and not waited_for:
        return about(item, "risk")
    return about(item, "nudge" if item.due and not item.assumed else "nudge_undated")


def chased(language: Language, result: Chased) -> str:
    """What became of one person's part of a chase."""
    return say(language, f"chased_{result.status}", who=result.who, at=when(language, result.at))


def leave(language: Language, result: LeaveSet) -> str:
    line = f"leave_{result.state}" + ("_covered" if result.cover else "")
    about = {"who": result.who, "cover": result.cover, "count": len(result.items)}
    return say(language, line, days=days(language, result.start, result.until), **about)
