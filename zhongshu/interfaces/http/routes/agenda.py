"""The agenda and its items."""

from typing import Literal

from fastapi import APIRouter

from zhongshu.interfaces.http.guard import AsAgent, AsOwner
from zhongshu.interfaces.http.routes.shapes import AsOf, Body, Paged, Viewer
from zhongshu.interfaces.paging import Page
from zhongshu.state.facts import Name
from zhongshu.state.items import OPEN_STATES, Agenda, Item

router = APIRouter(prefix="/api", tags=["agenda"])


class When(Body):
    when: Name
    """A time, or words such as "next Friday"."""


class Who(Body):
    who: Name


@router.get("/agenda")
def read_agenda(zs: AsAgent, as_of: AsOf = None, viewer: Viewer = None) -> Agenda:
    """The open items, as `agenda --json` prints them."""
    return zs.agenda(viewer=viewer, as_of=as_of)


@router.get("/items")
def list_items(zs: AsAgent, paged: Paged, closed_too: bool = False, viewer: Viewer = None) -> Page[Item]:
    return paged.of_stored(zs, Item, viewer=viewer, **({} if closed_too else {"state": OPEN_STATES}))


@router.get("/items/{id}")
def read_item(zs: AsAgent, id: str, viewer: Viewer = None) -> Item:
    return zs.item(id, viewer=viewer)


@router.post("/items/{id}/close")
def close_item(zs: AsOwner, id: str, state: Literal["done", "cancelled"] = "done") -> Item:
    return zs.close_item(zs.item(id).id, state)


@router.post("/items/{id}/reschedule")
def reschedule_item(zs: AsOwner, id: str, body: When) -> Item:
    return zs.reschedule(zs.item(id).id, body.when)


@router.post("/items/{id}/snooze")
def snooze_item(zs: AsOwner, id: str, body: When) -> Item:
    """Put off the next follow-up, and keep the deadline."""
    return zs.snooze(zs.item(id).id, body.when)


@router.post("/items/{id}/reassign")
def reassign_item(zs: AsOwner, id: str, body: Who) -> Item:
    return zs.reassign(zs.item(id).id, body.who)
