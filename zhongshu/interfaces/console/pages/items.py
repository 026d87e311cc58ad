"""An item's story, and what the owner can do to it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import Form, Response

from zhongshu.interfaces.console import changes
from zhongshu.interfaces.console.visits import PAGE, Field, Flag, Looking, Posting, Visit, pages
from zhongshu.services import dates
from zhongshu.state.actions import Action, Approval
from zhongshu.state.commands.items import RenameItem
from zhongshu.state.errors import InputError, RefusedError
from zhongshu.state.items import OPEN_STATES, Item
from zhongshu.state.plans import Objective
from zhongshu.state.reading import LABEL_OF, Act
from zhongshu.state.team import Chased

MOST_OTHERS = 100
router = pages()


@router.get("/items/{item}")
def story(visit: Looking, item: str) -> Response:
    zs = visit.zs
    held = zs.item(item)
    revisions, plan = zs.screens.revisions(held.id), Objective.id_behind(held)
    story = zs.screens.story(held.id)
    shown = {episode.fact.id for episode in story.rows} & revisions.keys()
    others = zs.screens.browse(Item, "-touched_at", limit=MOST_OTHERS, state=OPEN_STATES).rows
    return visit.page(
        "item",
        item=held,
        story=story,
        changed={fact: changes.described(visit.t, *revisions[fact]) for fact in shown},
        sent=zs.screens.browse(Action, "-at", limit=PAGE, item=held.id),
        cards=zs.screens.browse(Approval, "created_at", limit=PAGE, item=held.id, state="waiting").rows,
        step=plan and next((step for step in zs.progress(plan).steps if step.item == held.id), None),
        plan=plan,
        others=[other for other in others if other.id != held.id],
        team=visit.team(),
        roll=zs.roll_call(held.id) if held.is_group else None,
        awaited=zs.screens.browse(Item, "due", id=held.waits_on).rows if held.waits_on else [],
        acts=LABEL_OF,
        would=_reversals(visit, held.id),
    )


def _reversals(visit: Visit, item: str) -> dict[str, str]:
    """What Undo and Redo would do, for each that can be done."""
    would: dict[str, str] = {}
    for verb in ("undo", "redo"):
        with suppress(RefusedError):
            would[verb] = _preview(visit, verb, item)
    return would


def _preview(visit: Visit, verb: Literal["undo", "redo"], any_id: str) -> str:
    return visit.t.translated(visit.zs.preview(verb, any_id, visit.t.language))


def tell_change(visit: Visit, before: Item, after: Item) -> Response:
    said = changes.described(visit.t, before, after)
    return visit.done("item_changed" if said else "unchanged", item=visit.t.quoted(before.goal), changes=said)


def tell_added(visit: Visit, item: Item) -> Response:
    t = visit.t
    return visit.done("added", item=t.quoted(item.goal), who=t.debtor(item), due=t.when(item.due, item.timed))


def tell_chased(visit: Visit, chased: Sequence[Chased]) -> Response:
    t = visit.t
    said = " ".join(t(f"chase_{one.status}", who=one.who, when=t.when(one.at)) for one in chased)
    return visit.done(
        "told", tone="good" if all(one.status == "sent" for one in chased) else "bad", notice=said
    )


@router.post("/items/{item}")
def change_item(
    visit: Posting,
    item: str,
    change: Annotated[
        Literal["done", "cancelled", "pin", "unpin", "adopt", "reopen", "unblock", "take"], Form()
    ],
) -> Response:
    zs = visit.zs
    before = zs.item(item)
    if change in ("done", "cancelled"):
        return tell_change(visit, before, zs.close_item(item, change))
    if change in ("pin", "unpin"):
        return tell_change(visit, before, zs.pin(item, change == "pin"))
    return tell_change(visit, before, getattr(zs, change)(item))


@router.post("/items/{item}/chase")
def chase(visit: Posting, item: str) -> Response:
    return tell_chased(visit, visit.zs.chase((item,)))


@router.post("/items/{item}/ended")
def ended(visit: Posting, item: str, text: Field) -> Response:
    cancelled = visit.zs.item(item).state == "cancelled"
    after = visit.zs.close_item(item, "cancelled" if cancelled else "done", text.strip())
    return visit.done("ended_on", item=visit.t.quoted(after.goal), day=visit.t.when(after.touched_at, False))


@router.post("/items/{item}/rename")
def rename(visit: Posting, item: str, text: Field) -> Response:
    return tell_change(visit, visit.zs.item(item), visit.zs.run(RenameItem(item, text)))


@router.post("/items/{item}/reassign")
def reassign(visit: Posting, item: str, who: Field, new: Flag = False) -> Response:
    return tell_change(visit, visit.zs.item(item), visit.zs.reassign(item, who, new))


@router.post("/items/{item}/split")
def split(visit: Posting, item: str, text: Field) -> Response:
    if len(titles := tuple(filter(str.strip, text.splitlines()))) < 2:
        raise InputError("write two titles or more, one a line")
    edited = visit.zs.split(item, titles)
    visit.session.once["undoable"] = edited.fact
    parts = visit.t("and").join(visit.t.quoted(title.strip()) for title in titles)
    return visit.done("did_split", "/items", parts=parts)


@router.post("/items/{item}/depend")
def depend(visit: Posting, item: str, on: Field, waits: Flag = True) -> Response:
    after, other = visit.zs.depend(item, on, waits), visit.t.quoted(visit.zs.item(on).goal)
    return visit.done("now_waits" if waits else "waits_no_more", item=visit.t.quoted(after.goal), other=other)


@router.post("/items/{item}/tick")
def tick_off(visit: Posting, item: str, who: Field, done: Flag = True) -> Response:
    return tell_change(visit, visit.zs.item(item), visit.zs.tick_off(item, who, done))


@router.post("/items/{item}/heads-up")
def heads_up(visit: Posting, item: str, hours: Annotated[int, Form()]) -> Response:
    return tell_change(visit, visit.zs.item(item), visit.zs.heads_up(item, hours))


@router.post("/items/{item}/reschedule")
def reschedule(visit: Posting, item: str, text: Field, misread: Annotated[bool, Form()] = False) -> Response:
    # Nobody slips to a day that has passed, so such a date can only be a correction.
    misread = misread or dates.gone_by(text, visit.zs.now()) is not None
    before, after = visit.zs.item(item), visit.zs.reschedule(item, text, misread=misread)
    if misread and (said := changes.described(visit.t, before, after)):
        return visit.done("date_corrected", item=visit.t.quoted(before.goal), changes=said)
    return tell_change(visit, before, after)


@router.post("/items/{item}/{change}")
def move_item(visit: Posting, item: str, change: Literal["snooze", "block"], text: Field) -> Response:
    return tell_change(visit, visit.zs.item(item), getattr(visit.zs, change)(item, text))


@router.post("/correct")
def correct(
    visit: Posting, fact: Field, act: Annotated[Act, Form()], item: Field = "", who: Field = ""
) -> Response:
    is_news, has_debtor = LABEL_OF[act] in ("advance", "close"), LABEL_OF[act] == "open" or act == "handover"
    visit.zs.correct(
        fact, act, item=item if is_news else None, who=who.strip() or None if has_debtor else None
    )
    return visit.done("corrected_as", act=visit.t(f"act_{act}"))


@router.post("/undo")
def undo(visit: Posting, id: Field) -> Response:
    did = _preview(visit, "undo", id)
    visit.zs.undo(id)
    return visit.done("undone", did=did)


@router.post("/redo")
def redo(visit: Posting, id: Field) -> Response:
    did = _preview(visit, "redo", id)
    visit.zs.redo(id)
    return visit.done("redone", did=did)
