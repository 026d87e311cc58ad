"""The morning brief with who owes what, and the report."""

from datetime import timedelta
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Form, Response
from fastapi.responses import PlainTextResponse

from zhongshu.interfaces.console.visits import PAGE, Field, Looking, Offset, Posting, Visit, pages
from zhongshu.policy.items.topics import topic
from zhongshu.policy.week import wording
from zhongshu.runtime.areas.sheets import FEED
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.week import Grouping

GLANCE, UNFOLDED, REPORTED = 6, 60, 40
"""How many items each list shows: at first, when asked for more, and in a report."""
NAMES = 40
CLOSED = ("done", "cancelled", "expired", "dismissed")
router = pages()


def week_words(visit: Visit) -> dict[str, Any]:
    """For `week.html`: the lists are worded on a page as they are in chat."""
    language = visit.t.language
    return {"w": partial(wording.say, language), "note": partial(wording.note, language), "title": topic}


@router.get("/")
def today(
    visit: Looking, who: str = "", closed: bool = False, more: bool = False, offset: Offset = 0
) -> Response:
    zs, owing = visit.zs, visit.zs.screens.owing()
    order = ("-updated_at",) if closed else ("-pinned", "due", "created_at")
    chosen = {"state": CLOSED if closed else OPEN_STATES} | ({"who": who} if who else {})
    return visit.page(
        "today",
        brief=zs.today(most=UNFOLDED if more else GLANCE),
        more=more,
        owed=zs.screens.browse(Item, *order, offset=offset, limit=PAGE, viewer=None, **chosen),
        open_items=owing.total(),
        owing=[(name, count) for name, count in owing.most_common() if name],
        names=NAMES,
        who=who,
        closed=closed,
        **week_words(visit),
    )


@router.post("/brief")
def set_brief(
    visit: Posting, on: Annotated[bool, Form()] = True, at: Field = "", who: Field = ""
) -> Response:
    visit.zs.set_brief(on, at or None, who or None)  # type: ignore[arg-type]
    return visit.done("saved")


@router.get("/report")
def report(
    visit: Looking, since: str = "", until: str = "", by: Grouping = "person", private: bool = False
) -> Response:
    language, day = visit.t.language, visit.zs.now().date()
    found = visit.zs.report(since or None, private_too=private, most=REPORTED, until=until or None)
    monday = day - timedelta(days=day.weekday())
    periods = {
        "seven_days": ("", ""),
        "this_week": (monday, ""),
        "last_week_only": (monday - timedelta(weeks=1), monday - timedelta(days=1)),
        "since_last_week": (monday - timedelta(weeks=1), ""),
        "this_month": (day.replace(day=1), ""),
    }
    return visit.page(
        "report",
        report=found,
        periods={name: (str(start), str(end)) for name, (start, end) in periods.items()},
        since=since,
        until=until,
        by=by,
        private=private,
        grouped=partial(wording.grouped, language, by=by),
        has_feed=any(token.name == FEED for token in visit.zs.access.tokens()),
        feed=None,
        **week_words(visit),
    )


@router.get("/report.{form}")
def report_text(
    visit: Looking,
    form: Literal["txt", "md"],
    since: str = "",
    until: str = "",
    by: Grouping = "person",
    private: bool = False,
) -> Response:
    """All of it, however long, for the Copy buttons."""
    found = visit.zs.report(since or None, private_too=private, until=until or None)
    return PlainTextResponse(wording.of_report(visit.t.language, found, by, markdown=form == "md"))


@router.post("/report/feed")
def set_feed(visit: Posting, on: Annotated[bool, Form()] = True) -> Response:
    if not on:
        visit.zs.access.revoke_token(FEED)
        return visit.done("saved")
    visit.session.once["feed"] = f"{visit.request.base_url}calendar/{visit.zs.add_calendar().token}.ics"
    return visit.done(None, "/report#feed")
