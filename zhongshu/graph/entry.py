"""Turning the graph's input into stored Facts."""

from itertools import takewhile

from langchain_core.messages import AnyMessage

from zhongshu.nodes import intake
from zhongshu.nodes.env import Env
from zhongshu.state.errors import InputError
from zhongshu.state.facts import Fact, chat_fact, parse_fact
from zhongshu.state.graph import State


def new_input(env: Env, state: State) -> State:
    """Store what has arrived since the last step, and start a run on it. Empty if nothing has."""
    heard = state.get("heard")
    fresh = takewhile(lambda m: m.type == "human" and m.id != heard, reversed(state.get("messages", [])))
    unheard = list(fresh)[::-1]
    given = [_fact_of(env, message) for message in unheard]
    if state.get("fact"):  # a form that was left blank sends {} or ""
        given.append(parse_fact(state["fact"]))
    if not given:
        if not (state.get("queue") or state.get("judged")):
            raise InputError('nothing to judge or resume: give {"fact": {...}} or {"messages": [...]}')
        return {}
    stored = [intake.accept(env, fact) for fact in given]
    return {
        "fact": None,
        "heard": unheard[-1].id if unheard else heard,
        "queue": [[fact.tenant, fact.id] for fact in stored],
        "judged": [],
        "verdict": None,
        "answers": [],
    }


def _fact_of(env: Env, message: AnyMessage) -> Fact:
    with env.store.read(env.principal.tenant or env.tenant) as tx:
        tenant = env.tenant_in(tx)
    local = tenant.owners[0] if tenant.owners and env.principal.role == "owner" else env.principal.name
    return chat_fact(env.now_in(tenant), message.name or local, message.text, message.id)
