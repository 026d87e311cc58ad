"""The supervisor: after each step it passes the Fact on, looks something up, reruns, or asks the owner."""

from typing import Literal

from langgraph.types import Send

from zhongshu.graph import budgets, dispatch, resuming
from zhongshu.nodes import commit, dialogue, lookup
from zhongshu.services.env import Env
from zhongshu.state.actions import Approval
from zhongshu.state.errors import InputError, StaleWriteError
from zhongshu.state.facts import HOSTED
from zhongshu.state.graph import Json, State
from zhongshu.state.work import Work

Next = Literal[
    "perceive", "lookup", "dialogue", "concern", "action", "person", "memory", "ledger", "plans",
    "review", "confirm", "finish",
]  # fmt: skip
_CLEARED = dict.fromkeys(("perception", "bindings", "rulings", "lookup", "planned", "reviewed"))


def supervise(env: Env, state: State, update: State) -> State:
    """It sets the `route`. `update` is what new input has changed."""
    if not (update or state.get("queue") or state.get("judged") or state.get("verdict")):
        raise InputError('nothing to judge or resume: give {"fact": {...}} or {"messages": [...]}')
    work = None if update else resuming.find(env, state)
    if work is None:
        resuming.drop(env, state)
        return _take_next(env, state, update)
    if state.get("stale"):
        return _rerun(env, state, work)
    return _next_step(env, state, work, {})


def _next_step(env: Env, state: State, work: Work, update: State) -> State:
    fact = work.case.fact
    if fact.by_assistant and fact.data.get(HOSTED):
        return _go(state, update, ["review"], "an agent's own answer is kept, and not read")
    if not work.adjudicated:
        if work.case.more_items:
            return _go(state, update, ["lookup"], "more items are open than a reader can weigh")
        return _go(state, update, ["perceive"], "it has not been read")
    if dialogue.is_needed(work):
        return _go(state, update, ["dialogue"], "the turn reader found something to handle")
    if lookup.wants_model(env, work) and budgets.take_round(env.budget, work):
        return _go(state, update, ["lookup"], "a request needs the chat model")
    if unplanned := [name for name in dispatch.needed(work) if name not in work.planned]:
        exhausted = work.spent.exhausted
        why = f"the budget of {exhausted} ran out" if exhausted else "they handle its rulings or its order"
        return _go(state, update, unplanned, why)
    return _go(state, update, ["review"], "nothing is left to plan")


def _take_next(env: Env, state: State, update: State) -> State:
    """Start on the next Fact. With none left, ask the owner or finish."""
    while queue := (now := state | update).get("queue"):
        if work := resuming.start(env, now, queue[0], again=env.dry_run or now.get("again", False)):
            work.given = env.given
            return _begin(env, state, work, update)
        update |= commit.as_duplicate(env, now)
    waiting, asking = _waiting(env, state | update)
    update |= {"work": None, "stale": False, "waiting": waiting}
    if asking:
        return _go(state, update, ["confirm"], "a card waits for the owner")
    return _go(state, update, ["finish"], "no Fact is left")


def _begin(env: Env, state: State, work: Work, update: State) -> State:
    fresh: State = {"work": resuming.keep(env, work), "stale": False, **_CLEARED}  # type: ignore[typeddict-item]
    return _next_step(env, state, work, update | fresh)


def _rerun(env: Env, state: State, lost: Work) -> State:
    """Someone else wrote first, so nothing was kept: judge the Fact again on what is there now."""
    resuming.drop(env, state)
    work = resuming.start(env, state, state["queue"][0], again=False)
    if work is None:
        return _take_next(env, state, commit.as_duplicate(env, state))
    if lost.spent.exhausted:
        raise StaleWriteError(
            f"{work.case.fact.id} could not be committed; it is stored, and will be judged again"
        )
    work.spent, work.given = lost.spent, lost.given
    if not budgets.take_round(env.budget, work):
        work.perception, work.bindings = lost.perception, lost.bindings
    return _begin(env, state, work, {})


def _go(state: State, update: State, to: list[str], why: str) -> State:
    now = state | update
    return update | {
        "route": {"fact": now["queue"][0][1] if now.get("queue") else None, "to": to, "why": why}
    }


def onward(state: State) -> list[Next] | list[Send]:
    """The nodes of the supervisor's `route`."""
    # The supervisor clears `fact`, so one that is there is a debugger's edit, and the route is outdated.
    to: list[Next] = ["perceive"] if state.get("fact") else state["route"]["to"]
    if to[0] not in dispatch.AREAS:
        return to
    sent = {key: value for key, value in state.items() if key not in ("messages", "seen")}
    return [Send(name, sent) for name in to]


def _waiting(env: Env, state: State) -> tuple[list[Json], bool]:
    """The cards that still wait on this thread, and whether any comes from this run.

    New input drops a thread's interrupt. Its cards are asked again beside the next one, so that a
    bare resume meant for the old card cannot approve the new one.
    """
    if not env.principal.is_trusted:
        return [], False
    old, new = [], []
    for ref in state.get("waiting", []):
        with env.store.read(ref["tenant"]) as tx:
            old += tx.find(Approval, id=ref["id"], state="waiting")
    for tenant, fact_id in state.get("judged", []):
        with env.store.read(tenant) as tx:
            new += [c for c in tx.find(Approval, source=fact_id, state="waiting") if c.pauses_its_run]
    cards = {card.id: card for card in (*old, *new)}.values()
    return [{"tenant": card.tenant, "id": card.id, "version": card.version} for card in cards], bool(new)
