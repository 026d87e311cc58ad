"""Forgetting, and retention. The memory node carries them."""

from zhongshu.nodes.env import Duties

DUTIES = Duties()
