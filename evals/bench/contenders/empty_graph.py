"""The least that any LangGraph program pays: nine nodes that do nothing, and one checkpoint."""

import sys
import uuid
from pathlib import Path
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph

from evals.bench.contenders.serving import serve


class State(TypedDict):
    text: str


builder = StateGraph(State).add_sequence([(f"node{n}", lambda _: {}) for n in range(9)])
with SqliteSaver.from_conn_string(str(Path(sys.argv[1], "checkpoints.db"))) as saver:
    graph = builder.add_edge(START, "node0").compile(saver)

    def add(said: dict[str, str]) -> None:
        thread = {"configurable": {"thread_id": uuid.uuid4().hex}}
        graph.invoke({"text": said["text"]}, thread, durability="exit")

    serve(add=add)
