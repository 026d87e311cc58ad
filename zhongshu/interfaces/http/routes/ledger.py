"""The decision ledger."""

from typing import Annotated

from fastapi import APIRouter, Query

from zhongshu.interfaces.http.guard import AsAgent
from zhongshu.interfaces.http.routes.shapes import Body, Paged, Viewer
from zhongshu.interfaces.paging import Page
from zhongshu.state.ledger import EVERYWHERE, DecisionState, DecisionView

router = APIRouter(prefix="/api", tags=["decisions"])


class Grounded(Body):
    text: str
    basis: tuple[str, ...] = ()


class NewDecision(Grounded):
    scope: str = EVERYWHERE


class Revision(Grounded):
    reason: str = ""


@router.get("/decisions")
def list_decisions(
    zs: AsAgent,
    paged: Paged,
    scope: str = EVERYWHERE,
    state: Annotated[list[DecisionState] | None, Query()] = None,
    viewer: Viewer = None,
) -> Page[DecisionView]:
    return paged.of(zs.decisions(scope, states=state, viewer=viewer))


@router.get("/binding")
def binding(zs: AsAgent, paged: Paged, scope: str = EVERYWHERE, viewer: Viewer = None) -> Page[DecisionView]:
    """What work in a scope must keep to."""
    return paged.of(zs.binding(scope, viewer=viewer))


@router.post("/decisions", status_code=202)
def propose_decision(zs: AsAgent, body: NewDecision) -> DecisionView:
    return zs.propose_decision(**dict(body))


@router.get("/decisions/{id}")
def read_decision(zs: AsAgent, id: str, viewer: Viewer = None) -> DecisionView:
    return zs.decision(id, viewer=viewer)


@router.post("/decisions/{id}/amend", status_code=202)
def amend_decision(zs: AsAgent, id: str, body: Revision) -> DecisionView:
    return zs.amend_decision(id, **dict(body))


@router.post("/decisions/{id}/supersede", status_code=202)
def supersede_decision(zs: AsAgent, id: str, body: Revision) -> DecisionView:
    return zs.supersede_decision(id, **dict(body))
