"""The confirm node: the run waits here for the owner. It holds one interrupt, and no effect before it."""

from typing import Any, Literal, Self

from langgraph.config import get_config
from langgraph.types import interrupt
from pydantic import BaseModel, model_validator

from zhongshu.services import intake
from zhongshu.services.env import Env
from zhongshu.state.actions import Action, Answer, Approval
from zhongshu.state.facts import Order
from zhongshu.state.graph import State


class EditedAction(BaseModel):
    name: str | None = None
    args: dict[str, Any]


class Decision(BaseModel):
    type: Literal["approve", "edit", "reject", "respond"]
    edited_action: EditedAction | None = None
    message: str | None = None
    id: str | None = None
    """The card that is meant. Without it, decisions pair with the requests in order."""


class Resume(BaseModel):
    decisions: list[Decision]


def confirm(env: Env, state: State) -> State:
    """Each decision becomes an answer Fact, which the supervisor judges like any other."""
    refs = {ref["id"]: ref for ref in state["waiting"]}
    requests = [request for ref in refs.values() if (request := _request(env, ref))]
    if not requests:
        return {"waiting": []}
    allowed = ["approve", "edit", "reject", "respond"]
    names = dict.fromkeys(request["name"] for request in requests)
    asked = {
        "action_requests": requests,
        "review_configs": [{"action_name": name, "allowed_decisions": allowed} for name in names],
    }
    decisions = interrupt(asked, response_schema=_resume_for(tuple(refs), _why_barred(env))).decisions
    if state.get("queue"):
        return {}  # the runtime has stored the answer already, from whichever surface it came
    queue = []
    for decision, in_order in zip(decisions, refs, strict=False):
        ref = refs[decision.id or in_order]
        if _is_replayed(env, ref):
            continue
        answer = intake.accept_order(env, ref["tenant"], "answer", _order(env, ref, decision))
        queue.append([answer.tenant, answer.id])
    why = f"the owner answered: {', '.join(decision.type for decision in decisions)}"
    return {
        "queue": queue,
        "route": {"fact": queue[0][1] if queue else None, "to": ["supervisor"], "why": why},
    }


def _why_barred(env: Env) -> str | None:
    if env.dry_run:
        return "a dry run stores nothing, so it cannot answer a card"
    is_a_user = env.principal.role == "member" and env.principal.account is not None
    return "a host's user cannot answer the owner's card, which still waits" if is_a_user else None


def _is_replayed(env: Env, ref: dict[str, Any]) -> bool:
    """At a past checkpoint, LangGraph gives the answer that it first got, and not the new one."""
    with env.store.read(ref["tenant"]) as tx:
        settled = tx.need(Approval, ref["id"]).state != "waiting"
    return settled and "checkpoint_id" in get_config().get("metadata", {})


def _resume_for(cards: tuple[str, ...], barred: str | None) -> type[Resume]:
    """The schema refuses a bad answer, since a node that raised would be given the same answer again."""

    class Answers(Resume):
        @model_validator(mode="after")
        def _pair_with_the_cards(self) -> Self:
            ids, listed = [decision.id for decision in self.decisions], ", ".join(cards)
            if barred:
                raise ValueError(barred)
            if unknown := [one for one in ids if one is not None and one not in cards]:
                raise ValueError(f"{unknown[0]!r} is not among the cards that wait here: {listed}")
            if not ids or (None in ids and len(ids) != len(cards)):
                raise ValueError(
                    f"{len(cards)} card(s) wait ({listed}) and the resume has {len(ids)} decision(s): "
                    "give one for each card in order, or give each decision its card's `id`"
                )
            if len({one or card for one, card in zip(ids, cards, strict=False)}) < len(ids):
                raise ValueError("two decisions answer the same card")
            return self

    return Answers


def _request(env: Env, ref: dict[str, Any]) -> dict[str, Any] | None:
    with env.store.read(ref["tenant"]) as tx:
        card = tx.get(Approval, ref["id"])
        action = card and tx.get(Action, card.subject or "")
    if card is None:
        return None
    name: str = card.kind
    args = {"text": card.text or card.summary}
    if action:
        name, args = (
            (action.to, action.args) if action.type == "tool" else (action.type, {"to": action.to} | args)
        )
    return {"id": card.id, "name": name, "args": args, "description": card.summary}


def _order(env: Env, ref: dict[str, Any], decision: Decision) -> Order:
    args = decision.edited_action.args if decision.edited_action and decision.type == "edit" else None
    text = args.get("text") if args else decision.message if decision.type != "approve" else None
    answer = Answer(
        type=decision.type, text=None if text is None else str(text), args=args, version=ref["version"]
    )
    with env.store.read(ref["tenant"]) as tx:
        return Order(verb=tx.need(Approval, ref["id"]).verb, subject=ref["id"], args=answer.model_dump())
