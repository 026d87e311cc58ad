"""What the owner confirmed."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from zhongshu.state.records import Record

EntryType = Literal["rule", "insight", "procedure", "fact"]
Trust = Literal["confirmed", "reference", "unverified"]


class Entry(Record):
    KIND = "entry"
    PREFIX = "me"

    conclusion: str
    title: str = ""
    background: str = ""
    type: EntryType = "fact"
    parameters: dict[str, str] = Field(default_factory=dict)
    content: str = ""
    """What can be reused as it stands: a template, a script, steps."""
    trust: Trust = "confirmed"
    state: Literal["active", "dormant", "outdated"] = "active"
    tags: tuple[str, ...] = ()
    expiry_condition: str = ""
    expires_at: datetime | None = None
    confirmed_at: datetime | None = None
    contested: bool = False
    # Recall counts its uses in place: they are no new version.
    last_used: datetime | None = None
    use_count: int = 0

    @property
    def label(self) -> str:
        return self.conclusion

    @property
    def searchable(self) -> str:
        return " ".join(filter(None, (self.conclusion, *self.tags, self.content)))
