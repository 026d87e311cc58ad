"""What needs the owner, what is overdue, and who owes what."""

from collections import Counter

from fastapi import Response

from zhongshu.interfaces.console.visits import PAGE, Looking, Offset, pages
from zhongshu.policy.focus import is_overdue
from zhongshu.state.actions import Approval
from zhongshu.state.browsing import Window
from zhongshu.state.items import OPEN_STATES, Item

GLANCE = 5
NAMES = 12
CLOSED = ("done", "cancelled", "expired", "dismissed")
router = pages()


@router.get("/")
def today(visit: Looking, who: str = "", closed: bool = False, offset: Offset = 0) -> Response:
    zs = visit.zs
    now, items = zs.now(), zs.items()
    overdue = sorted((item for item in items if is_overdue(item, now)), key=lambda item: item.due or now)
    order = ("-updated_at",) if closed else ("-pinned", "due", "created_at")
    chosen = {"state": CLOSED if closed else OPEN_STATES} | ({"who": who} if who else {})
    return visit.page(
        "today",
        cards=zs.browse(Approval, "-urgent", "created_at", limit=GLANCE, state="waiting"),
        overdue=Window(overdue[:GLANCE], len(overdue)),
        owed=zs.browse(Item, *order, offset=offset, limit=PAGE, viewer=None, **chosen),
        open_items=len(items),
        owing=Counter(item.who for item in items).most_common(NAMES),
        who=who,
        closed=closed,
    )
