"""Watch items and concerns: one record, since a watch item keeps its id when it is promoted."""

from datetime import datetime
from typing import Any, ClassVar, Literal, cast

from zhongshu.state.base import Model
from zhongshu.state.reading import ACTS, Act, Candidate
from zhongshu.state.records import Record
from zhongshu.state.verdicts import Scores

ItemState = Literal[
    "watching", "requested", "underway", "blocked", "chased", "reminded", "escalated",
    "done", "cancelled", "expired", "dismissed",
]  # fmt: skip
OPEN_STATES = ("watching", "requested", "underway", "blocked", "chased", "reminded", "escalated")
NextAction = Literal["promote", "expire", "remind", "heads_up", "ask_date", "nudge", "escalate", "check"]
"""`check` has no timer: the item may be over, and waits for the owner's word."""
Purpose = Literal["inquiry", "expectation", "worry", "subject"]
"""Why there is an item that nobody promised or asked a colleague for."""
SUBJECTS = ("worry", "subject")
"""These are no tasks, so no message is news of them."""
_READ_AS: dict[str, Act] = {"inquiry": "ask", "expectation": "promise", "worry": "risk", "subject": "risk"}


class Item(Record):
    KIND = "item"
    PREFIX = "it"
    UNDONE: ClassVar[dict[str, Any]] = {"state": "dismissed", "next_action": None, "next_at": None}

    state: ItemState
    goal: str
    """Its title: the task in a few words."""
    words: str | None = None
    """What was said to open it, unless that is the title."""
    facts: tuple[str, ...] = ()
    """The messages that opened it, when the thought ran over several."""
    act: Act | Purpose
    who: str | None
    """None while nobody has taken it on, and for what is asked of everyone."""
    called: str | None = None
    """The nickname by which someone was asked, until they answer to it."""
    members: tuple[str, ...] = ()
    """Who each owe a group task. With none, it is asked of everyone."""
    finished: tuple[str, ...] = ()
    """Who have done their part of a group task."""
    covering_for: str | None = None
    """Whose it is again when their leave ends."""
    waits_on: tuple[str, ...] = ()
    """The items that must close before it is chased."""
    heads_up: int | None = None
    """How many hours before its deadline its debtor is reminded. None follows the tenant's setting."""
    small: bool = False
    """A favour or a loose intention, which is not chased unless it gets a date."""
    asker: str | None = None
    channel: str
    refs: tuple[str, ...] = ()
    """Identifiers such as `!318`, by which a tool's event finds it."""
    due: datetime | None = None
    assumed: bool = False
    timed: bool = False
    scores: Scores
    pinned: bool = False
    delegated_by: str | None = None
    """Who asked the assistant itself to follow it."""
    owner_asked: bool = False
    nudges: int = 0
    next_action: NextAction | None = None
    next_at: datetime | None = None
    touched_at: datetime
    latest: str | None = None
    latest_act: Act | None = None
    latest_fact: str | None = None
    flag: str | None = None
    """Why it needs a second look."""

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def is_group(self) -> bool:
        return self.act == "everyone" and self.who is None

    @property
    def by_hand(self) -> bool:
        return self.source.startswith("command:") and self.channel == "zhongshu"

    @property
    def said(self) -> str:
        return self.words or self.goal

    @property
    def opened_by(self) -> tuple[str, ...]:
        return self.facts or (self.source,)

    @property
    def looks_over(self) -> bool:
        """It is open, but the last word on it could be its delivery or its end."""
        return self.is_open and self.latest_act in ACTS["close"]

    @property
    def label(self) -> str:
        return self.goal

    @property
    def wakes_at(self) -> datetime | None:
        return self.next_at

    @property
    def awaits_its_time(self) -> bool:
        """It is a reminder that has not fired, which nobody has to accept or work on."""
        return self.act == "remind" and self.state in ("requested", "underway")

    def as_candidate(self) -> Candidate:
        return Candidate(
            id=self.id,
            text=self.said,
            title=self.goal,
            act=_READ_AS.get(self.act) or cast(Act, self.act),
            who=self.who,
            asker=self.asker,
            channel=self.channel,
            due=self.due,
            opened_at=self.created_at,
            touched_at=self.touched_at,
            latest=self.latest,
            latest_act=self.latest_act,
            watched=self.state == "watching",
            facts=self.opened_by,
        )


class AgendaEntry(Model):
    item: str
    kind: Literal["watch", "concern"]
    goal: str
    words: str
    who: str | None
    asker: str | None
    channel: str
    state: ItemState
    due: datetime | None
    assumed: bool
    overdue: bool
    looks_over: bool
    priority: float
    why_now: str
    close_condition: str
    promote_condition: str | None
    expires_at: datetime | None
    next_action: NextAction | None
    next_at: datetime | None
    live: bool
    flag: str | None


class RecentDecision(Model):
    fact: str
    at: datetime
    outcomes: tuple[str, ...]
    reason: str


class Agenda(Model):
    focus_queue: tuple[AgendaEntry, ...]
    watch_items: tuple[AgendaEntry, ...]
    concern_refs: tuple[AgendaEntry, ...]
    recent_decisions: tuple[RecentDecision, ...]


class Workspace(Model):
    """A summary of what the whole tenant may see. It is derived, and nothing is ever written from it."""

    open_items: int = 0
    working_summary: tuple[str, ...] = ()
    attention_watchlist: tuple[str, ...] = ()
