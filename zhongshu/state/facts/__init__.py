"""Facts, and who stands behind them."""

import textwrap
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    field_validator,
    model_validator,
)

from zhongshu.state.base import Audience, Model, short_hash, validating
from zhongshu.state.reading import ASSISTANT_NAMES

MAX_TEXT = 20_000
MAX_FACT_BYTES = 256 * 1024
INTERNAL_KINDS = frozenset({"timer", "command", "answer", "action_result"})
"""Kinds that carry an Order. Only Zhongshu itself makes them."""
INTERNAL_IDS = ("timer:", "result:", "digest:", "command:", "answer:")
CHAT = "chat:"
"""Starts the id of a turn in a conversation with the assistant."""
HOSTED = "hosted"
"""In a turn's `data`, it says that a host's own agent answers it."""
SERVING = " for "
"""In a Fact's `principal`, it comes before the user whom an agent acted for."""

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00]*$")
]
Role = Literal["owner", "member", "agent", "source", "system"]


class Principal(Model):
    """Who is calling, as the entry point established it."""

    role: Role = "owner"
    name: str = "local"
    tenant: str | None = None
    """The only tenant that it may touch; None for the local user."""
    audience: Audience = None
    """Whom an agent talks with in private. It sees what they all may, and writes as privately."""
    account: str | None = None
    """A member's verified id, on a platform or in a host app."""
    serves: str | None = None
    """Whom an agent acts for in a shared channel. What it writes is forgotten with them."""

    @property
    def is_trusted(self) -> bool:
        """It is shown every step of a run, and may be asked to answer its cards."""
        return self.role in ("owner", "system")

    @property
    def stamp(self) -> str:
        """As a Fact records it."""
        return f"{self.role}:{self.name}" + (f"{SERVING}{self.serves}" if self.serves else "")


class Fact(Model):
    """Something that happened: a message or a tool's event."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    at: datetime = Field(description="When it was said. Words such as Friday are read from this time.")
    sender: Name = Field(default="unknown", description="Who said it. A message needs one.")
    text: str = Field(default="", max_length=MAX_TEXT, description="What was said.")
    id: Name | None = Field(default=None, description="The same id twice changes nothing. Optional.")
    tenant: Name | None = Field(default=None, description="The team, if there are several.")
    kind: Name = Field(default="message", description="`message`, or the kind of a tool's event.")
    channel: Name = Field(default="general", description="Where it was said.")
    sender_id: Name | None = Field(default=None, description="The sender's id on their chat platform.")
    reply_to: Name | None = Field(default=None, description="The id of the Fact that it answers.")
    audience: Audience = Field(default=None, max_length=10_000, description="Who may see it; by default all.")
    direct: bool = Field(default=False, description="Said to the assistant, so its name may be left out.")
    data: dict[str, JsonValue] = Field(default_factory=dict, description="An event's `status` and `refs`.")

    if TYPE_CHECKING:
        # What it accepts is wider than what it holds.
        def __init__(
            self,
            *,
            at: datetime | str,
            sender: str = ...,
            text: str = ...,
            id: str | int | None = None,
            tenant: str | None = None,
            kind: str = ...,
            channel: str = ...,
            sender_id: str | int | None = None,
            reply_to: str | int | None = None,
            audience: Sequence[str] | None = None,
            direct: bool = False,
            data: Mapping[str, Any] = ...,
        ) -> None: ...

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = {k: v for k, v in given.items() if v is not None and (v != "" or k == "text")}
        missing = [name for name in ("sender", "text") if name not in given]
        if missing and given.get("kind", "message") == "message":
            raise ValueError(f"a message needs {' and '.join(missing)}")
        return given

    @field_validator("audience", mode="before")
    @classmethod
    def _split_names(cls, given: Any) -> Any:
        return [name.strip() for name in given.split(",")] if isinstance(given, str) else given

    @field_validator("text")
    @classmethod
    def _drop_nul(cls, text: str) -> str:
        return text.replace("\x00", "")  # PostgreSQL cannot store it

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if not 1970 < self.at.year < 2200:
            raise ValueError(f"the year {self.at.year} is out of range")
        if self.data and len(self.model_dump_json(include={"data"})) > MAX_FACT_BYTES:
            raise ValueError(f"data is larger than {MAX_FACT_BYTES // 1024} KB")
        return self


class Order(Model):
    """What an internal Fact asks for: `item.close` on `it_4k2`, say."""

    verb: str
    subject: str = ""
    args: dict[str, Any] = Field(default_factory=dict)


class StoredFact(Model):
    """A Fact with the entry point's stamp on it."""

    id: str
    tenant: str
    at: datetime
    kind: str
    channel: str
    sender: str
    sender_id: str | None = None
    text: str
    reply_to: str | None = None
    audience: Audience = None
    direct: bool = False
    data: dict[str, Any] = Field(default_factory=dict)
    principal: str
    authority: Role
    live: bool
    """False for history, whose follow-ups reach no real channel."""
    replayed: bool = False
    """It is judged as of its own time rather than the clock's."""

    @property
    def order(self) -> Order | None:
        return Order.model_validate(self.data) if self.kind in INTERNAL_KINDS else None

    @property
    def by_assistant(self) -> bool:
        """Nothing is read or learnt from what is said under the assistant's name."""
        return self.sender.casefold() in ASSISTANT_NAMES

    @property
    def is_said_by_a_person(self) -> bool:
        return self.kind == "message" and not self.by_assistant


def parse_fact(given: object) -> Fact:
    """A Fact from a mapping, or an InputError that names each wrong field."""
    with validating():
        return Fact.model_validate(given)


def turn_pieces(thread: object, sender: str, message_id: str | None, text: str) -> list[tuple[str, str]]:
    """The id and text of each Fact that a host's message becomes: several if it is too long for one.

    The ids are the same on a retry. A host's own ids may repeat from one thread to the next, and outside
    a thread nothing ties two uses of an id together.
    """
    first, texts = f"{CHAT}{short_hash(thread or text, sender, message_id, length=16)}", [text]
    if len(text) > MAX_TEXT:
        texts = textwrap.wrap(text, MAX_TEXT, expand_tabs=False, replace_whitespace=False) or [""]
    return [(f"{first}.{n}" if n else first, one) for n, one in enumerate(texts)]


def chat_fact(at: datetime, sender: str, text: str, fact_id: str | None = None) -> Fact:
    """A turn of one person's own conversation with the assistant, which nobody else sees."""
    said = {"id": fact_id, "at": at, "sender": sender, "text": text}
    return parse_fact(said | {"channel": f"assistant:{sender}"[:200], "direct": True, "audience": [sender]})
