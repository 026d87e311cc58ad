"""A Fact that could not be judged, and was set aside so that the rest go on."""

from datetime import datetime

from zhongshu.state.base import Model

PARKED_AFTER = 3
NOTICE = "fact.parked"
RETRY = "fact.retry"


class Parked(Model):
    id: str
    at: datetime
    kind: str
    text: str | None
    """None when the owner is outside its audience."""
    failures: int
    error: str
    """The type of the last error. Its message may quote what someone wrote, and is not kept."""
