"""The person node: who people are, what they prefer, and what they are doing."""

from zhongshu.nodes.env import Duties
from zhongshu.nodes.person import updates
from zhongshu.nodes.person.updates import is_newcomer, meet

__all__ = ["DUTIES", "is_newcomer", "meet"]

DUTIES = Duties(updates.RULINGS)
