"""What a team lead reads: the morning brief, the report, and the notes for a 1:1."""

from datetime import datetime
from typing import ClassVar, Literal, Self

from zhongshu.state.actions import Approval, Schedule
from zhongshu.state.base import Model
from zhongshu.state.items import Item

Standing = Literal["open", "overdue", "blocked", "doubtful", "looks_done", "done", "dropped", "closed", "all"]
Grouping = Literal["person", "project"]
SheetFormat = Literal["csv", "xlsx", "md", "ics"]


class Listed(Item):
    """An item in one of these lists."""

    item: str
    project: str
    """Its channel; empty if it was added by hand, or told to the assistant alone."""
    was_due: datetime | None = None
    """For one that slipped: its date before the first move in the period."""

    @classmethod
    def of(cls, item: Item, was_due: datetime | None = None, plan: str | None = None) -> Self:
        project = "" if item.channel == "zhongshu" or item.channel.startswith("assistant:") else item.channel
        # A slip stays with whose item it is, and does not pass to whoever covers for them.
        if was_due and item.covering_for:
            item = item.model_copy(update={"who": item.covering_for, "covering_for": None})
        return cls.model_construct(**vars(item), item=item.id, project=plan or project, was_due=was_due)


class Lists(Model):
    SECTIONS: ClassVar[tuple[str, ...]]

    at: datetime
    """When it was read, in the zone in which its dates are shown."""
    who: str | None = None
    totals: dict[str, int]
    """How long each list is, since a `limit` may cut it short."""

    def sections(self) -> list[tuple[str, tuple[Listed, ...]]]:
        return [(name, getattr(self, name)) for name in self.SECTIONS]


class Brief(Lists):
    """An item is in one list at most."""

    SECTIONS = ("due_today", "overdue", "looks_done", "blocked", "new", "reminders")

    due_today: tuple[Listed, ...]
    overdue: tuple[Listed, ...]
    looks_done: tuple[Listed, ...]
    blocked: tuple[Listed, ...]
    new: tuple[Listed, ...]
    reminders: tuple[Listed, ...]
    repeating: tuple[Schedule, ...] = ()
    """The recurring reminders that have still to fire today."""
    waiting: tuple[Approval, ...] = ()

    @property
    def quoted(self) -> list[Listed | Schedule]:
        return [*(item for _, items in self.sections() for item in items), *self.repeating]

    @property
    def has_work(self) -> bool:
        """A reminder comes at its own time, so reminders alone are no cause to send a brief."""
        return any(items for name, items in self.sections() if name != "reminders")


class Report(Lists):
    SECTIONS = ("done", "slipped", "overdue", "blocked", "next")

    until: datetime | None = None
    """The end of what is counted as done or slipped. The other lists are as of `at`."""
    since: datetime
    done: tuple[Listed, ...]
    slipped: tuple[Listed, ...]
    overdue: tuple[Listed, ...]
    blocked: tuple[Listed, ...]
    next: tuple[Listed, ...]
    left_out: int = 0
    """How many private items the viewer may see, and the report omits."""


class OneOnOne(Lists):
    SECTIONS = ("owes", "kept", "slipped", "waits_on")

    since: datetime
    owes: tuple[Listed, ...]
    kept: tuple[Listed, ...]
    slipped: tuple[Listed, ...]
    waits_on: tuple[Listed, ...]
    """What others owe them, and their own items that are blocked."""
