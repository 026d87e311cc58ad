"""The action node: what the assistant says and does, and what comes back."""

from zhongshu.nodes import cards
from zhongshu.nodes.action import permissions, requests, results, schedules
from zhongshu.nodes.env import Duties

DUTIES = Duties(
    requests.RULINGS, requests.ORDERS | cards.ORDERS | permissions.ORDERS | results.ORDERS | schedules.ORDERS
)
