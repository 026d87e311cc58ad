"""What makes it bearable for a team. The action node carries it."""

from zhongshu.nodes.env import Duties

DUTIES = Duties()
