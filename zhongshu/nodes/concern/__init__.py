"""The concern node: items, from their opening to their close."""

from zhongshu.nodes.concern import correct, events, follow_up, orders, tracking, undo
from zhongshu.nodes.env import Duties

DUTIES = Duties(
    tracking.RULINGS,
    follow_up.ORDERS | orders.ORDERS | undo.ORDERS | correct.ORDERS,
    checks=(events.remember,),
)
