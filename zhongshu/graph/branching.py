"""Telling a replay or a fork from a new run, by the thread's checkpoints.

Such a run is judged `again`. An edit of `fact` in mid-run sets `edited`, which sends it back to the
supervisor as a fork that `replaces` the Fact in hand. Each keeps the context that the run `started_with`.
"""

from contextlib import suppress
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.constants import CONFIG_KEY_CHECKPOINTER

from zhongshu.state.graph import State

_RECENT = 4
"""A run has made three checkpoints at most when the supervisor starts, so the fourth is from before it."""
_STEPS_TO_ENTER = 2
"""From a checkpoint that waits at START to the supervisor. New input takes one more."""


def branches_off(config: RunnableConfig) -> bool:
    """Whether the run was started from a checkpoint that its thread has already moved past."""
    metadata = config.get("metadata", {})
    recent, step = [each.metadata for each in _checkpoints(config, limit=_RECENT)], metadata["langgraph_step"]
    edit = next((each for each in recent if each["source"] in ("update", "fork")), None)
    # Two runs at once on one thread also overtake each other, and neither is a fork.
    chosen = "checkpoint_id" in metadata or (edit is not None and step - edit["step"] <= _STEPS_TO_ENTER)
    return chosen and any(each["step"] >= step for each in recent)


def left_before(config: RunnableConfig) -> State:
    """The thread's state before this run's input. Input that waits there was abandoned, or was refused."""
    step, recent = config.get("metadata", {})["langgraph_step"], _checkpoints(config, limit=_RECENT)
    before = next((each for each in recent if each.metadata["step"] < step - _STEPS_TO_ENTER), None)
    return cast(State, before.checkpoint["channel_values"] if before else {})


def first_intake(config: RunnableConfig) -> State:
    """The state once the run that is being replayed or forked had taken in its input, if it starts before."""
    step = config.get("metadata", {})["langgraph_step"]
    # A replay and an edit each add a checkpoint, so the first run took in its input that much earlier.
    for first in range(step, step - _STEPS_TO_ENTER - 1, -1):
        for each in reversed(_checkpoints(config, filter={"step": first, "source": "loop"})):
            if "started_with" in (each.checkpoint.get("updated_channels") or ()):
                return cast(State, each.checkpoint["channel_values"])
    return {}


def _checkpoints(config: RunnableConfig, **narrowed: Any) -> list[CheckpointTuple]:
    """The newest first."""
    configurable = config.get("configurable", {})
    if saver := configurable.get(CONFIG_KEY_CHECKPOINTER):
        namespace = configurable["checkpoint_ns"].rpartition("|")[0]
        thread = {"configurable": {"thread_id": configurable["thread_id"], "checkpoint_ns": namespace}}
        with suppress(NotImplementedError):  # a checkpointer may be async only
            return list(saver.list(thread, **narrowed))
    return []
