"""The owner's inbox, the outbox, and parked Facts."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from zhongshu.interfaces.http.guard import AsOwner
from zhongshu.interfaces.http.routes.shapes import Body, Paged
from zhongshu.interfaces.paging import Page
from zhongshu.state.actions import Action, ActionStatus, Approval
from zhongshu.state.parking import Parked

router = APIRouter(prefix="/api", tags=["inbox"])


class Seen(Body):
    version: int | None = Field(
        default=None, description="The card's version as read. If it has changed: 409."
    )


class Edit(Seen):
    text: str | None = Field(default=None, description="New words for it.")
    args: dict[str, Any] | None = Field(default=None, description="New arguments for a tool call.")


class Reply(Seen):
    text: str


class Retry(Body):
    id: str | None = Field(default=None, description="One parked Fact. Default: all.")


class Retried(BaseModel):
    verdicts: list[dict[str, Any]]
    parked: int = Field(description="How many of those tried are parked again.")


@router.get("/inbox")
def list_cards(zs: AsOwner, paged: Paged, settled_too: bool = False) -> Page[Approval]:
    return paged.of(zs.inbox(settled_too=settled_too))


@router.post("/inbox/{id}/approve")
def approve(zs: AsOwner, id: str, body: Edit | None = None) -> dict[str, Any]:
    return zs.approve(id, **dict(body or Edit())).as_line()


@router.post("/inbox/{id}/reject")
def reject(zs: AsOwner, id: str, body: Seen | None = None) -> dict[str, Any]:
    return zs.reject(id, version=body.version if body else None).as_line()


@router.post("/inbox/{id}/answer")
def answer(zs: AsOwner, id: str, body: Reply) -> dict[str, Any]:
    """It takes a gap's id too."""
    return zs.answer(id, body.text, version=body.version).as_line()


@router.get("/outbox")
def list_actions(zs: AsOwner, paged: Paged, status: ActionStatus | None = None) -> Page[Action]:
    return paged.of_stored(zs, Action, "at", **({"status": status} if status else {}))


@router.get("/parked")
def list_parked(zs: AsOwner, paged: Paged) -> Page[Parked]:
    """The Facts that could not be judged, oldest first."""
    return paged.of(zs.parked())


@router.post("/parked/retry")
def retry_parked(zs: AsOwner, body: Retry | None = None) -> Retried:
    """Judges them before it answers."""
    chosen = body.id if body else None
    verdicts = [verdict.as_line() for verdict in zs.retry(chosen)]
    return Retried(verdicts=verdicts, parked=sum(chosen in (None, one.id) for one in zs.parked()))
