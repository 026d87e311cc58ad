"""What makes it bearable for a team: shadow mode, pausing, a deputy, and members' own answers."""

from zhongshu.runtime.api.base import Area


class TeamArea(Area):
    pass
