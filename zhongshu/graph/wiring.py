"""The whole loop. What is drawn here is all that decides."""

from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from zhongshu.graph import dispatch
from zhongshu.graph.caller import EnvFor
from zhongshu.graph.running import HostRuns, Runs
from zhongshu.nodes.adjudicate import adjudicate
from zhongshu.nodes.bind import bind
from zhongshu.nodes.confirm import confirm
from zhongshu.nodes.dialogue import dialogue
from zhongshu.nodes.finish import finish
from zhongshu.nodes.lookup import lookup
from zhongshu.nodes.perceive import perceive
from zhongshu.nodes.review import review
from zhongshu.nodes.score import score
from zhongshu.services.env import Env
from zhongshu.state.graph import Context, Input, Output, Progress, State

Graph = CompiledStateGraph[Any, Any, Any, Any]


def for_hosts(env: Env, view: EnvFor, checkpointer: Checkpointer) -> Graph:
    """It takes `fact` or `messages`, and each node shows its result."""
    graph = StateGraph(State, context_schema=Context, input_schema=Input, output_schema=Output)
    wired = _wired(graph, HostRuns(env, view)).add_edge("commit", "supervisor")
    return wired.compile(checkpointer, name="zhongshu")


def for_the_runtime(checkpointer: Checkpointer) -> Graph:
    """It takes the `queue` of Facts that the runtime has stored, and an Env as its context."""
    wired = _wired(StateGraph(Progress), Runs())
    if checkpointer:
        wired.add_edge("commit", "supervisor")
    else:
        # It has one Fact and cannot wait, and two more steps would add a tenth to that Fact's time.
        wired.add_conditional_edges("commit", _after_commit)
    return wired.compile(checkpointer, name="zhongshu")


def _after_commit(state: Progress) -> str:
    return "supervisor" if state["queue"] else END


def _wired(graph: StateGraph[Any, Any, Any, Any], runs: Runs) -> StateGraph[Any, Any, Any, Any]:
    def add(name: str, node: Any, then: str) -> None:
        graph.add_node(name, node, input_schema=graph.state_schema).add_edge(name, then)

    graph.add_node("supervisor", runs.supervisor, input_schema=graph.state_schema)
    graph.add_edge(START, "supervisor")
    add("perceive", runs.on_work("perceive", perceive), then="bind")
    add("bind", runs.on_work("bind", bind), then="score")
    add("score", runs.on_work("score", score), then="adjudicate")
    add("adjudicate", runs.on_work("adjudicate", adjudicate), then="supervisor")
    add("dialogue", runs.on_work("dialogue", dialogue), then="supervisor")
    add("lookup", runs.on_work("lookup", lookup), then="supervisor")
    for area in dispatch.AREAS:
        add(area, runs.on_work(area, partial(dispatch.plan, area)), then="supervisor")
    add("review", runs.on_work("review", review), then="commit")
    graph.add_node("commit", runs.commit, input_schema=graph.state_schema)
    add("confirm", runs.on_state(confirm), then="supervisor")
    add("finish", runs.on_state(finish), then=END)
    return graph
