"""Between LangGraph and the nodes: each is handed its caller's Env, and the Work of the Fact in hand."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

from langgraph.config import get_config
from langgraph.runtime import get_runtime

from zhongshu.graph import caller, entry, results, resuming
from zhongshu.graph.supervisor import Next, supervise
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

    def supervisor(self, state: State) -> Next:
        return supervise(self.env(state), state, {})

    def on_state(self, node: Callable[[Env, State], State]) -> Node:
        return lambda state: node(self.env(state), state)

    def on_work(self, name: str, node: Callable[[Env, Work], None]) -> Node:
        def run(env: Env, work: Work, state: State) -> State:
            # Behind a host's agent the chat model may read a turn, and never answers, plans or writes.
            only_reads = name != "perceive" and work.case.fact.data.get(HOSTED)
            node(replace(env, model=lambda: None) if only_reads else env, work)
            work.shown |= resuming.steps_in(shown := self._shown(name, env, work))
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

    def supervisor(self, state: State) -> Next:
        if not entry.has_input(state):
            return super().supervisor(state)
        context = self._context()
        if state.get("edited"):
            context = state.get("started_with", {}) | context
        env = caller.env_for(self.base, self.view, context)
        plain = cast(Any, context | {"user": str(context["user"])} if "user" in context else context)
        return supervise(env, state, entry.take_in(env, state, get_config()) | {"started_with": plain})

    def _context(self) -> Context:
        return caller.context_of(self.base, get_runtime().context, get_config().get("configurable", {}))

    def _with_work(self, node: Callable[[Env, Work, State], State], state: State) -> State:
        """After an edit of `fact`, the nodes do nothing until the supervisor has started on the new one."""
        return {"edited": True} if state.get("fact") else super()._with_work(node, state)

    def _shown(self, name: str, env: Env, work: Work) -> State:
        return results.shown(name, env, work)
