"""The graph that `langgraph.json` names. The server brings its own checkpointer."""

from pathlib import Path

from zhongshu.runtime.settings import Settings
from zhongshu.runtime.zhongshu import Zhongshu

SCRATCH = Path(".langgraph_api/studio.db")
"""Beside the dev server's own files, which git ignores."""


def _zhongshu() -> Zhongshu:
    """A made-up owner would be stored for good, so it gets a database of its own."""
    if {"db", "owner"} & Settings.load().model_fields_set:
        return Zhongshu()
    SCRATCH.parent.mkdir(exist_ok=True)
    return Zhongshu(SCRATCH, owner="Owner")


graph = _zhongshu().graph(always_reply=True)
