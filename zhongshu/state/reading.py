"""What a reader is shown, and what it answers."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from zhongshu.state.base import Model

ASSISTANT_NAMES = ("zhongshu", "中枢", "中樞")

Label = Literal["chat", "person", "open", "advance", "close", "act", "remember", "escalate"]
Act = Literal[
    "chat",
    "pref", "state", "away",
    "promise", "ask", "call", "everyone", "delegate", "remind", "risk",
    "accept", "detail", "progress", "block", "redate", "chase", "handover",
    "done", "thanks", "refuse", "cancel",
    "query", "lookup", "relay",
    "note", "decide",
    "escalate",
]  # fmt: skip

ACTS: dict[Label, tuple[Act, ...]] = {
    "chat": ("chat",),
    "person": ("pref", "state", "away"),
    "open": ("promise", "ask", "call", "everyone", "delegate", "remind", "risk"),
    "advance": ("accept", "detail", "progress", "block", "redate", "chase", "handover"),
    "close": ("done", "thanks", "refuse", "cancel"),
    "act": ("query", "lookup", "relay"),
    "remember": ("note", "decide"),
    "escalate": ("escalate",),
}
LABEL_OF: dict[Act, Label] = {act: label for label, acts in ACTS.items() for act in acts}
TO_THE_ASSISTANT: tuple[Act, ...] = (*ACTS["act"], "escalate", "delegate", "remind")
"""Possible only when the assistant is named or the conversation is direct."""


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
    title: str = ""
    act: Act
    who: str | None
    """None while nobody has taken it on."""
    asker: str | None
    """Who asked for it; None for an unprompted promise."""
    channel: str
    due: datetime | None
    opened_at: datetime
    touched_at: datetime
    latest: str | None = None
    """The words of its latest news."""
    latest_act: Act | None = None
    watched: bool = False
    """It is not yet sure to be a commitment."""
    shared: bool = False
    """It is the speaker's part of a group task."""
    facts: tuple[str, ...] = ()
    """The messages that opened it."""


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
    aliases: dict[str, str] = Field(default_factory=dict)
    """Other names that people answer to, case-folded."""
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
    called: str | None = None
    """The name by which it asks someone who is not known yet, when that fixes no `who`."""
    title: str | None = None
    """The task in a few words."""
    earlier: tuple[str, ...] = ()
    """The earlier messages that the same thought ran over."""
    small: bool = False
    """A favour of a minute or a loose intention, which nobody would miss."""
    date_words: str | None = None
    """The words that give its deadline, when the reader singled them out; empty if it found none."""


class Reading(Model):
    parts: tuple[Part, ...]
    asks: bool = False
    """The text asks its reader to do something, whether or not that is worth tracking."""
    taught: bool = False
    """It follows one of the owner's corrections, which no rule may overturn."""
