"""Plans and their gaps. Their steps run as concerns, so the concern node carries them."""

from zhongshu.nodes.env import Duties

DUTIES = Duties()
