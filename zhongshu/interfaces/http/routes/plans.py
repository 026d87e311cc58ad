"""Plans, and the gaps that they expose."""

from typing import Any

from fastapi import APIRouter

from zhongshu.interfaces.http.guard import AsAgent
from zhongshu.interfaces.http.routes.shapes import Paged, Viewer
from zhongshu.interfaces.paging import Page
from zhongshu.state.gaps import Gap, Progress

router = APIRouter(prefix="/api", tags=["plans"])


@router.post("/plans", status_code=201)
def take_on_plan(zs: AsAgent, plan: dict[str, Any]) -> Progress:
    """The body is what `plan --file` reads. An agent's plan waits for the owner."""
    return zs.plan(plan)


@router.get("/plans/{id}")
def read_plan(zs: AsAgent, id: str) -> Progress:
    return zs.progress(id)


@router.get("/gaps")
def list_gaps(zs: AsAgent, paged: Paged, viewer: Viewer = None) -> Page[Gap]:
    return paged.of(zs.gaps(viewer=viewer))
