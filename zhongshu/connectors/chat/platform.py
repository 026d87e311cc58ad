"""What a chat platform must offer, and what is handed to it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from zhongshu.connectors.results import ChatResult
from zhongshu.state.actions import Delivery
from zhongshu.state.errors import ZhongshuError
from zhongshu.state.facts import StoredFact

if TYPE_CHECKING:
    from zhongshu.connectors.chat.desk import Desk


class ChannelError(ZhongshuError):
    """A call that did not succeed. After `retry` and `failed`, it is sure to have had no effect."""

    def __init__(
        self, status: Literal["retry", "failed", "unknown"], detail: str, retry_after: float | None = None
    ) -> None:
        super().__init__(detail)
        self.delivery = Delivery(status=status, detail=detail, retry_after=retry_after)

    @property
    def lasting(self) -> bool:
        return self.delivery.status == "failed"

    @classmethod
    def rate_limit(cls, service: str, seconds: str | None) -> "ChannelError":
        wait = int(seconds) if seconds and seconds.isdecimal() else 30
        return cls("retry", f"{service} asks to slow down", min(max(wait, 1), 3600))


class Button(NamedTuple):
    label: str
    value: str
    """What comes back when it is pressed."""
    style: Literal["plain", "primary", "danger", "date"] = "plain"


class Prompt(NamedTuple):
    label: str
    """Empty when the message itself says what the buttons are about."""
    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class Message:
    key: str
    """The same for every attempt to send it."""
    text: str
    prompts: tuple[Prompt, ...] = ()


class Address(NamedTuple):
    id: str
    """A user's or a conversation's."""
    thread: str | None = None


class Heard(NamedTuple):
    result: ChatResult
    names: Mapping[str, str]
    """The user id behind each name in it."""


class Ear(Protocol):
    """The receiving half of a platform."""

    def rooms(self, known: Mapping[str, bool]) -> Mapping[str, bool]:
        """The conversations that the assistant is in now, and whether each is one-to-one."""

    def missed(self, room: str, since: datetime) -> Iterable[Heard]: ...

    def title(self, room: str) -> str: ...

    def connected(self) -> AbstractContextManager[Callable[[], bool]]:
        """Hand events to the Desk. It yields a test of whether the connection still stands."""


class Platform(Protocol):
    name: str
    owner: str
    """The owner's user id there."""

    def send(self, to: Address, message: Message) -> None:
        """Raises ChannelError."""

    def address_of(self, fact: StoredFact) -> Address:
        """Where a reply to one of its messages goes."""

    def ear(self, desk: "Desk") -> Ear: ...

    def check(self) -> str:
        """What works. A ChannelError says what does not, and how to mend it."""
