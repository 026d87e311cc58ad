"""The second opinion."""

from zhongshu.runtime.api.base import Area


class OpinionsArea(Area):
    pass
