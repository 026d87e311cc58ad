"""Between LangGraph and the nodes: each is handed its caller's Env, and the Work of the Fact in hand."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, cast

from langgraph.config import get_config
from langgraph.runtime import get_runtime
from langgraph.types import Command, Send

from zhongshu.graph import branching, caller, entry, results, resuming
from zhongshu.graph.supervisor import Next, onward, supervise
from zhongshu.nodes.commit import commit
from zhongshu.services.env import Env
from zhongshu.state.facts import HOSTED
from zhongshu.state.graph import Context, State
from zhongshu.state.work import Work

Node = Callable[[State], State]


class Runs:
    """The runtime's own runs. Their Facts are stored already, and nobody watches their steps."""

    def env(self, state: State) -> Env:
        return cast(Env, get_runtime().context)

    def supervise(self, state: State) -> State:
        return supervise(self.env(state), state, {})

    def supervise_and_route(self, state: State) -> Command[Next]:
        update = self.supervise(state)
        return Command(update=update, goto=onward(state | update))

    def on_state(self, node: Callable[[Env, State], State]) -> Node:
        return lambda state: node(self.env(state), state)

    def on_work(self, name: str, node: Callable[[Env, Work], None]) -> Node:
        def run(env: Env, work: Work, state: State) -> State:
            # Behind a host's agent the chat model may read a turn, and never answers, plans or writes.
            only_reads = name != "perceive" and work.case.fact.data.get(HOSTED)
            node(replace(env, model=lambda: None) if only_reads else env, work)
            work.steps_shown |= resuming.steps_in(shown := self._shown(name, env, work))
            return shown

        return lambda state: self._with_work(run, state)

    def commit(self, state: State) -> State:
        return self._with_work(commit, state)

    def _with_work(self, node: Callable[[Env, Work, State], State], state: State) -> State:
        env = self.env(state)
        if (work := resuming.find(env, state)) is None:
            return {}
        work.dry_run |= env.dry_run
        env = replace(env, dry_run=True) if work.dry_run else env
        try:
            update = node(env, work, state)
        except Exception:
            resuming.drop(env, state)  # it may be half done
            raise
        work.touched_at = time.monotonic()
        if "work" in update:
            resuming.drop(env, state)
        return update

    def _shown(self, name: str, env: Env, work: Work) -> State:
        return {}


@dataclass
class HostRuns(Runs):
    """A host's runs, which bring their own input and context, and may be paused, replayed or forked."""

    base: Env
    view: caller.EnvFor

    def env(self, state: State) -> Env:
        return caller.env_for(self.base, self.view, state.get("started_with", {}) | self._context())

    def enter(self, state: State) -> Literal["supervisor"] | Send:
        """The context goes along, so that a run which stops before the supervisor still has it."""
        in_a_run = "langgraph_step" in get_config().get("metadata", {})  # `update_state` has no context
        context = self._context() if in_a_run else {}
        # Even an empty one tells a new run from one that goes on after an edit, and inherits its context.
        told = context or (in_a_run and state.get("started_with"))
        return Send("supervisor", state | {"entered_with": _plain(context)}) if told else "supervisor"

    def supervise(self, state: State) -> State:
        if not entry.has_input(state):
            return super().supervise(state)
        config = get_config()
        again = state.get("edited", False) or branching.branches_off(config)
        first = branching.first_intake(config) if again and not state.get("edited") else {}
        context = state.get("entered_with", {}) | self._context()
        goes_on = "entered_with" not in state and state.get("route", {}).get("to") != ["finish"]
        if goes_on and not again:
            context = state.get("started_with", {}) | context
        elif again:
            context = (first or state).get("started_with", {}) | context
        env = caller.env_for(self.base, self.view, context)
        taken = entry.replayed(state, first) or entry.take_in(env, state, config, again=again)
        return supervise(env, state, taken | {"started_with": _plain(context)})

    def _context(self) -> Context:
        return caller.context_of(self.base, get_runtime().context, get_config().get("configurable", {}))

    def _with_work(self, node: Callable[[Env, Work, State], State], state: State) -> State:
        """After an edit of `fact`, the nodes do nothing until the supervisor has started on the new one."""
        return {"edited": True} if state.get("fact") else super()._with_work(node, state)

    def _shown(self, name: str, env: Env, work: Work) -> State:
        return results.shown(name, env, work)


def _plain(context: Context) -> Context:
    """A user's id may be any object, which a checkpoint could not hold."""
    return context | {"user": str(context["user"])} if "user" in context else context
