"""The whole loop. What is drawn here is all that decides."""

from functools import partial
from typing import Any, get_args

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from zhongshu.graph import dispatch
from zhongshu.graph.caller import EnvFor
from zhongshu.graph.running import HostRuns, Runs
from zhongshu.graph.supervisor import Next, onward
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
    runs = HostRuns(env, view)
    graph.add_node("supervisor", runs.supervise, input_schema=State)
    graph.add_conditional_edges(START, runs.enter, ["supervisor"])
    # Unlike a Command, an edge is followed again when a debugger edits the supervisor's checkpoint.
    graph.add_conditional_edges("supervisor", onward, list(get_args(Next)))
    return _wired(graph, runs).add_edge("commit", "supervisor").compile(checkpointer, name="zhongshu")


def for_the_runtime(checkpointer: Checkpointer) -> Graph:
    """It takes the `queue` of Facts that the runtime has stored, and an Env as its context."""
    runs = Runs()
    graph: StateGraph[Any, Any, Any, Any] = StateGraph(Progress)
    graph.add_node("supervisor", runs.supervise_and_route, input_schema=graph.state_schema)
    wired = _wired(graph.add_edge(START, "supervisor"), runs)
    if checkpointer:
        wired.add_edge("commit", "supervisor")
    else:
        # It cannot wait for the owner, so it ends here. `supervisor` and `finish` would add 10% to its time.
        wired.add_conditional_edges("commit", _after_commit)
    return wired.compile(checkpointer, name="zhongshu")


def _after_commit(state: Progress) -> str:
    return "supervisor" if state["queue"] else END


def _wired(graph: StateGraph[Any, Any, Any, Any], runs: Runs) -> StateGraph[Any, Any, Any, Any]:
    def add(name: str, node: Any, then: str) -> None:
        graph.add_node(name, node, input_schema=graph.state_schema).add_edge(name, then)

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
