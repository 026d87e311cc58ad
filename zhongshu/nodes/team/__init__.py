"""What makes it bearable for a team. The action node carries it."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.team import approving, members, stale

DUTIES = Duties(
    orders=members.ORDERS | stale.ORDERS,
    open_to_all=frozenset(members.ORDERS),
    checks=(stale.keep_reviewing, approving.in_time),
)
