"""Feishu's messages as Facts, whether they come as events or from a chat's history."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, Field

from zhongshu.connectors.payloads import Payload
from zhongshu.connectors.results import ChatResult, Edited, FromBot, Recalled, Skipped
from zhongshu.state.base import Audience
from zhongshu.state.facts import MAX_TEXT, Fact, parse_fact
from zhongshu.state.reading import ASSISTANT_NAMES

_Milliseconds = Annotated[int, Field(ge=0, lt=10**13)]
_PLACEHOLDER = re.compile(r"@_(?:user_\d+|all)")


@dataclass(frozen=True)
class Directory:
    """What a message leaves out: it carries its sender's open id, and no name."""

    name_of: Callable[[str], str | None] = lambda _: None
    audience_of: Callable[[str], Audience] = lambda _: None
    """A group's members by name, or None if the whole tenant may read it."""
    assistant: str | None = None
    """The bot's own open id."""

    def name(self, open_id: str, fallback: str | None = None) -> str:
        return (
            ASSISTANT_NAMES[1] if open_id == self.assistant else self.name_of(open_id) or fallback or open_id
        )


def _either(*paths: str, **default: Any) -> Any:
    """A field that events and history spell differently."""
    return Field(validation_alias=AliasChoices(*(AliasPath(*path.split(".")) for path in paths)), **default)


class _Mention(Payload):
    key: str
    open_id: str = _either("id.open_id", "id")
    name: str | None = None


class _Sender(Payload):
    open_id: str = _either("sender_id.open_id", "id", default="")
    sender_type: str = "user"


class _Message(Payload):
    message_id: str
    chat_id: str
    chat_type: str = "group"
    sender: _Sender
    kind: str = _either("message_type", "msg_type")
    content: str = _either("content", "body.content", default="{}")
    create_time: _Milliseconds
    update_time: _Milliseconds | None = None
    updated: bool = False
    deleted: bool = False
    parent_id: str | None = None
    root_id: str | None = None
    mentions: tuple[_Mention, ...] = ()


class _Element(Payload):
    tag: str
    text: str = ""
    href: str | None = None
    user_id: str = ""
    user_name: str | None = None


class _Content(Payload):
    text: str = ""
    file_name: str | None = None
    title: str = ""
    content: tuple[tuple[_Element, ...], ...] = ()


class _Envelope(Payload):
    event_type: str = _either("header.event_type", default="")
    event: dict[str, Any] = Field(default_factory=dict)


class _Received(Payload):
    sender: dict[str, Any]
    message: dict[str, Any]


class _Recall(Payload):
    message_id: str


def fact_id(message_id: str) -> str:
    """Feishu repeats a message under new event ids, so the message's own id is what deduplicates."""
    return f"feishu:{message_id}"


def recognises(payload: Mapping[str, Any]) -> bool:
    return any(
        payload.keys() >= keys for keys in ({"header", "event"}, {"encrypt"}, {"message_id", "msg_type"})
    )


def translate(payload: Mapping[str, Any], directory: Directory | None = None) -> ChatResult:
    """An event of schema 2.0, or one item of a chat's history."""
    directory = directory or Directory()
    if "message_id" in payload:
        return translate_message(payload, directory)
    if "encrypt" in payload:
        return Skipped("an encrypted Feishu event; save it after decryption")
    envelope = _Envelope.of(payload)
    if envelope.event_type == "im.message.recalled_v1":
        return Recalled(fact_id(_Recall.of(envelope.event).message_id))
    if envelope.event_type != "im.message.receive_v1":
        return Skipped("a Feishu event that is no message")
    received = _Received.of(envelope.event)
    return translate_message(received.message | {"sender": received.sender}, directory)


def translate_message(given: Mapping[str, Any], directory: Directory) -> ChatResult:
    """History does not say whether a chat is one-to-one: add `"chat_type": "p2p"` to its items if so."""
    message = _Message.of(given)
    if message.deleted:
        return Recalled(fact_id(message.message_id))
    if message.sender.sender_type != "user" or message.sender.open_id == directory.assistant:
        return FromBot()
    text = _words(message, directory) if message.kind in ("text", "post", "file") else ""
    if not text:
        return Skipped(f"a message with no words ({message.kind:.40})")
    edited_at = message.update_time if message.updated else None
    parent, direct = message.parent_id or message.root_id, message.chat_type == "p2p"
    fact: Fact = parse_fact(
        {
            "id": fact_id(message.message_id),
            "at": datetime.fromtimestamp((edited_at or message.create_time) / 1000, UTC),
            "channel": message.chat_id,
            "sender": directory.name(message.sender.open_id),
            "sender_id": f"feishu:{message.sender.open_id}",
            "text": text[:MAX_TEXT],
            "reply_to": parent and fact_id(parent),
            "audience": () if direct else directory.audience_of(message.chat_id),
            "direct": direct,
        }
    )
    return Edited.of(fact, str(edited_at)) if edited_at else fact


def _words(message: _Message, directory: Directory) -> str:
    content = _Content.of(message.content)
    names = {m.key: f"@{directory.name(m.open_id, m.name)}" for m in message.mentions} | {"@_all": "@所有人"}

    def shown(element: _Element) -> str:
        if element.tag == "at":
            return names.get(element.user_id) or f"@{directory.name(element.user_id, element.user_name)}"
        linked = element.href and element.href != element.text
        return f"{element.text} ({element.href})" if linked else element.text

    lines = [
        _PLACEHOLDER.sub(lambda match: names.get(match[0], match[0]), content.text),
        content.file_name and f"[{content.file_name}]",
        content.title,
        *("".join(map(shown, paragraph)) for paragraph in content.content),
    ]
    return "\n".join(filter(None, lines)).strip()
