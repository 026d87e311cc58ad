"""The supervisor's hard limits."""

import time

from zhongshu.state.graph import Spent
from zhongshu.state.ports import Budget


def exhausted(budget: Budget, spent: Spent) -> str | None:
    """The name of a budget that allows no further look-up or rerun."""
    over = {
        "rounds": spent.rounds >= budget.rounds,
        "tool calls": spent.tool_calls > budget.tool_calls,
        "tokens": spent.tokens >= budget.tokens,
        "time": time.monotonic() - spent.since >= budget.seconds,
    }
    return next((name for name, is_over in over.items() if is_over), None)
