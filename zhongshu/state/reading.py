"""What a reader is shown, and what it answers."""

from datetime import datetime
from typing import Literal

from zhongshu.state.base import Model

ASSISTANT_NAMES = ("zhongshu", "中枢", "中樞")

Label = Literal["chat", "person", "open", "advance", "close", "act", "remember", "escalate"]
Act = Literal[
    "chat",
    "pref", "state", "away",
    "promise", "ask", "delegate", "remind", "risk",
    "accept", "progress", "block", "redate", "chase", "handover",
    "done", "cancel",
    "query", "lookup", "relay",
    "note", "decide",
    "escalate",
]  # fmt: skip

ACTS: dict[Label, tuple[Act, ...]] = {
    "chat": ("chat",),
    "person": ("pref", "state", "away"),
    "open": ("promise", "ask", "delegate", "remind", "risk"),
    "advance": ("accept", "progress", "block", "redate", "chase", "handover"),
    "close": ("done", "cancel"),
    "act": ("query", "lookup", "relay"),
    "remember": ("note", "decide"),
    "escalate": ("escalate",),
}
LABEL_OF: dict[Act, Label] = {act: label for label, acts in ACTS.items() for act in acts}


class Turn(Model):
    """A message. Once judged, it also says how it was read and which item it touched."""

    id: str
    at: datetime
    channel: str
    sender: str
    text: str
    act: Act = "chat"
    item: str | None = None


class Candidate(Model):
    """An open item that the message might be about."""

    id: str
    text: str
    """The words that opened it."""
    act: Act
    who: str
    asker: str | None
    """Who asked for it; None for an unprompted promise."""
    channel: str
    due: datetime | None
    opened_at: datetime
    touched_at: datetime
    latest: str | None = None
    """The words of its latest news."""
    latest_act: Act | None = None


class Lesson(Model):
    """A message that the owner corrected."""

    text: str
    act: Act
    about: str | None = None
    """The opening words of the item that it was really about."""


class Scene(Model):
    message: Turn
    quoted: Turn | None = None
    turns: tuple[Turn, ...] = ()
    """The channel's last turns, oldest first."""
    items: tuple[Candidate, ...] = ()
    people: tuple[str, ...] = ()
    """Everyone who has spoken in the tenant, and the owner."""
    owners: tuple[str, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    direct: bool = False
    """Said to the assistant in a conversation with nobody else, so its name may be left out."""


class Part(Model):
    """One thing that a message does. Most messages have one part."""

    act: Act
    text: str
    confidence: float
    """The probability that the act's label, and the item if there is one, are right."""
    item: str | None = None
    who: str | None = None
    """Who owes it, for an opening act or a handover; whom a relay or a query names."""
    date_words: str | None = None
    """The words that give its deadline, when the reader singled them out."""


class Reading(Model):
    parts: tuple[Part, ...]
    asks: bool = False
    """The text asks its reader to do something, whether or not that is worth tracking."""
