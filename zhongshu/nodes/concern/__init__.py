"""The concern node: items, from their opening to their close."""

from zhongshu.nodes.concern import answers, groups, leave, tracking, waiting
from zhongshu.nodes.concern.by_hand import correct, members, orders, redo, reshaping, undo
from zhongshu.nodes.concern.timers import batch, chasing, clock, follow_up, stale
from zhongshu.services.env import Handlers

HANDLERS = Handlers(
    tracking.RULINGS, commands=(
        answers, batch, chasing, clock, correct, follow_up, groups, leave, members, orders, redo, reshaping,
        stale, undo, waiting,
    ),
)  # fmt: skip
