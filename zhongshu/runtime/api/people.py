"""People, and the hypotheses about them."""

from zhongshu.runtime.api.base import Area


class PeopleArea(Area):
    pass
