"""The memory node: it proposes, and stores only what the owner confirms."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.memory import (
    answers,
    departures,
    disputes,
    filing,
    listening,
    metabolism,
    offers,
    orders,
    proposals,
)
from zhongshu.nodes.memory.proposals import claims

__all__ = ["DUTIES", "claims"]

DUTIES = Duties(
    proposals.RULINGS,
    proposals.ORDERS | answers.ORDERS | orders.ORDERS | metabolism.ORDERS | departures.ORDERS | filing.ORDERS,
    open_to_all=frozenset({*proposals.ORDERS, "memory.file"}),
    checks=(listening.listen, offers.offer, departures.set_scan, disputes.reconcile, metabolism.set_sweep),
)
