"""Forgetting, and retention. The memory node carries them."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.erasure import orders, retention

DUTIES = Duties(
    orders=orders.ORDERS | retention.ORDERS,
    open_to_all=frozenset({"fact.retract"}),
    checks=(retention.check,),
)
