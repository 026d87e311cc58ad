"""Confirmed memory."""

from fastapi import APIRouter

from zhongshu.interfaces import agents
from zhongshu.interfaces.http.guard import AsAgent, AsOwner
from zhongshu.interfaces.http.routes.shapes import AsOf, Body, Paged, Viewer
from zhongshu.interfaces.paging import Limit, Page
from zhongshu.state.memory import Entry, EntryFields, EntryState

router = APIRouter(prefix="/api", tags=["memory"])


class Words(Body):
    text: str


class NewEntry(Words):
    fields: EntryFields = EntryFields()


class Change(Body):
    text: str | None = None
    fields: EntryFields = EntryFields()
    version: int | None = None


@router.get("/recall")
def recall(
    zs: AsAgent, q: str = "", limit: Limit = 10, tag: str | None = None, viewer: Viewer = None
) -> list[Entry]:
    """The relevant entries, best first."""
    return zs.recall(q, limit, viewer=viewer, tag=tag)


@router.get("/memory")
def list_entries(
    zs: AsAgent,
    paged: Paged,
    state: EntryState = "active",
    tag: str | None = None,
    as_of: AsOf = None,
    viewer: Viewer = None,
) -> Page[Entry]:
    if tag or as_of:
        return paged.of(zs.entries(viewer=viewer, state=state, tag=tag, as_of=as_of))
    return paged.of_stored(zs, Entry, viewer=viewer, state=state)


@router.post("/memory", status_code=201)
def remember(zs: AsOwner, body: NewEntry) -> Entry:
    """The owner's call is the entry's confirmation."""
    return zs.remember(body.text, **body.fields.given())


@router.post("/memory/proposals", status_code=202)
def propose_memory(zs: AsAgent, body: Words) -> agents.Proposed:
    return agents.propose_memory(zs, body.text)


@router.get("/memory/{id}")
def read_entry(zs: AsAgent, id: str, viewer: Viewer = None) -> Entry:
    return zs.entry(id, viewer=viewer)


@router.patch("/memory/{id}")
def edit_entry(zs: AsOwner, id: str, body: Change) -> Entry:
    return zs.edit_entry(id, body.text, version=body.version, **body.fields.given())


@router.post("/memory/{id}/archive")
def archive_entry(zs: AsOwner, id: str) -> Entry:
    return zs.archive_entry(id)
