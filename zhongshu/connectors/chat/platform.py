"""What a chat platform must offer in order to send, and what is handed to it."""

import pkgutil
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from zhongshu.connectors.settings import ChannelSettings
from zhongshu.state.actions import Delivery
from zhongshu.state.errors import ZhongshuError
from zhongshu.state.facts import StoredFact


class ChannelError(ZhongshuError):
    """A call that did not succeed. After `retry` and `failed`, it is sure to have had no effect."""

    def __init__(
        self,
        status: Literal["retry", "failed", "unknown"],
        detail: str,
        retry_after: float | None = None,
        *,
        code: str = "",
    ) -> None:
        super().__init__(detail)
        self.code = code
        """The service's own name for the refusal."""
        self.delivery = Delivery(status=status, detail=detail, retry_after=retry_after)

    @property
    def lasting(self) -> bool:
        return self.delivery.status == "failed"

    @classmethod
    def rate_limit(cls, service: str, seconds: str | int | None) -> "ChannelError":
        wait = int(str(seconds)) if str(seconds).isdecimal() else 30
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


class Platform(Protocol):
    """The sending half of a platform. It is made from the platform's settings."""

    name: str
    owner: str
    """The owner's user id there."""

    def send(self, to: Address, message: Message) -> None:
        """Raises ChannelError."""

    def address_of(self, fact: StoredFact) -> Address:
        """Where a reply to one of its messages goes."""

    def check(self) -> str:
        """What works. A ChannelError says what does not, and how to mend it."""


def open_platform(name: str, settings: ChannelSettings) -> Platform:
    own = settings.platforms[name]
    platform: Platform = pkgutil.resolve_name(own.sender)(own)
    return platform
