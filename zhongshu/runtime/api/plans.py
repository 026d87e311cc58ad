"""Plans, gaps and the understanding curve."""

from zhongshu.runtime.api.base import Area


class PlansArea(Area):
    pass
