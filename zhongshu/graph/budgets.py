"""The supervisor's hard limits."""

import time

from zhongshu.state.cases import Ruling
from zhongshu.state.ports import Budget
from zhongshu.state.work import Transcript, Work


def take_round(budget: Budget, work: Work) -> bool:
    """Count one more look-up or rerun. If a budget allows none, the Fact is escalated instead."""
    spent = work.spent
    over = {
        "rounds": spent.rounds >= budget.rounds,
        "tool calls": spent.tool_calls > budget.tool_calls,
        "tokens": spent.tokens >= budget.tokens,
        "time": time.monotonic() - spent.since >= budget.seconds,
    }
    name = next((name for name, is_over in over.items() if is_over), None)
    if name is None:
        spent.rounds += 1
        return True
    escalation = Ruling(type="escalate", reason=f"the budget of {name} ran out", doubt=name, key="budget")
    work.rulings = [*(ruling for ruling in work.rulings if ruling.type != "direct_action"), escalation]
    work.transcript, work.adjudicated, spent.exhausted = Transcript(), True, name
    return False
