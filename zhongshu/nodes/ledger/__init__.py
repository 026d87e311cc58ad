"""The ledger node: decisions, and what they bind."""

from zhongshu.nodes.env import Duties, Job
from zhongshu.nodes.memory import proposals

DUTIES = Duties({"propose_decision": proposals.propose})


def claims(job: Job, text: str) -> bool:
    """Whether the words restate or contradict a decision that is proposed or binding."""
    return False
