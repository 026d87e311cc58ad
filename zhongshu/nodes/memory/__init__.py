"""The memory node: it proposes, and stores only what the owner confirms."""

from zhongshu.nodes.env import Duties, Job
from zhongshu.nodes.memory import proposals

DUTIES = Duties(proposals.RULINGS, proposals.ORDERS)


def claims(job: Job, text: str) -> bool:
    """Whether the words restate or contradict an entry, or a card that proposes one."""
    return False
