"""Finding a Fact's Work: in memory, or else from SQL, as after a restart or for a replay."""

import time
import uuid
from dataclasses import replace

from zhongshu.graph import budgets, dispatch
from zhongshu.memory_store.judging import facts, verdicts
from zhongshu.nodes import lookup
from zhongshu.nodes.adjudicate import adjudicate
from zhongshu.nodes.bind import bind
from zhongshu.nodes.dialogue import dialogue
from zhongshu.nodes.perceive import perceive
from zhongshu.nodes.review import review
from zhongshu.nodes.score import score
from zhongshu.services import history, intake
from zhongshu.services.env import Env
from zhongshu.state.facts import parse_fact
from zhongshu.state.graph import Ref, State
from zhongshu.state.work import Work

MOST_KEPT = 256
"""There is a limit because a run that stops at a breakpoint is often never continued."""
KEPT_SECONDS = 600


def start(env: Env, state: State, ref: Ref, *, again: bool) -> Work | None:
    """None if the Fact was erased, or if it has a verdict and is not to be judged `again`."""
    tenant, fact_id = ref
    given = state.get("unstored", {}).get(fact_id)
    unstored = intake.stamped(env, parse_fact(given)) if given else None
    with env.store.read(tenant) as tx:
        fact = unstored or facts.get(tx, fact_id)
        judged = verdicts.exists(tx, fact_id)
        if fact is None or (judged and not (again and intake.came_from(env, fact))):
            return None
        case = intake.case_of(env, tx, fact)
        if judged or (given and state.get("again")):
            case = intake.with_items(*history.before(tx, intake.widened(tx, case), state.get("replaces")))
    return Work(case, dry_run=env.dry_run or judged or given is not None)


def keep(env: Env, work: Work) -> str:
    key = uuid.uuid4().hex
    env.in_progress[key] = work
    for oldest in list(env.in_progress)[:-MOST_KEPT]:
        env.in_progress.pop(oldest, None)
    return key


def drop(env: Env, state: State) -> None:
    env.in_progress.pop(state.get("work") or "", None)


def find(env: Env, state: State) -> Work | None:
    """The Work of the Fact in hand. None if there is none, or it was erased meanwhile."""
    if not (key := state.get("work")):
        return None
    held = env.in_progress.get(key)
    if held and _is_at(held, state) and (idle := time.monotonic() - held.touched_at) < KEPT_SECONDS:
        held.spent.since += idle  # time at a breakpoint is not spent from the budget
        held.touched_at += idle
        return held
    if work := start(env, state, state["queue"][0], again=True):
        _catch_up(replace(env, dry_run=work.dry_run), work, state)
        work.touched_at, work.steps_shown = time.monotonic(), steps_in(state)
        # Nodes that run side by side may each have rebuilt it, and must all go on with the same one.
        if held and env.in_progress.get(key) is held:
            drop(env, state)
        return env.in_progress.setdefault(key, work)
    return None


def steps_in(state: State) -> set[str]:
    results = ("perception", "bindings", "rulings", "reviewed")
    return {name for name in results if state.get(name) is not None} | set(state.get("planned") or ())


def _is_at(work: Work, state: State) -> bool:
    """False for another checkpoint of the same run. Nodes that run side by side may be ahead of this one."""
    differs = work.steps_shown ^ steps_in(state)
    return not differs or differs <= set(dispatch.AREAS).intersection(state["route"]["to"])


def _catch_up(env: Env, work: Work, state: State) -> None:
    """Do again each step whose result the checkpoint shows."""
    if state.get("perception") is None and state.get("lookup") is None:
        return
    if work.case.more_items:
        lookup.lookup(env, work)
    for step, shown in ((perceive, "perception"), (bind, "bindings"), (score, "bindings")):
        if state.get(shown) is not None:
            step(env, work)
    if state.get("rulings") is not None:
        adjudicate(env, work)
    if "dialogue" in state.get("planned", {}):
        dialogue(env, work)
    if work.adjudicated and state["route"]["to"] not in (["perceive"], ["dialogue"]):
        while lookup.wants_model(env, work) and budgets.take_round(env.budget, work):
            lookup.lookup(env, work)
    for name in state.get("planned", {}).keys() & dispatch.AREAS.keys():
        dispatch.plan(name, env, work)
    if state.get("reviewed") is not None:
        review(env, work)
