"""A message of Telegram Desktop's JSON export (core.telegram.org/import-export)."""

from datetime import datetime, tzinfo
from pathlib import PurePosixPath

from pydantic import Field

from zhongshu.connectors.files import times
from zhongshu.connectors.files.chats.messages import NOTICE, attachment, message, quoted
from zhongshu.connectors.files.entries import Row
from zhongshu.connectors.payloads import Payload
from zhongshu.connectors.results import FromBot, Skipped
from zhongshu.state.facts import Fact

_MEDIA = {
    "sticker": "sticker", "animation": "image", "voice_message": "audio",
    "video_message": "video", "video_file": "video",
}  # fmt: skip


class _Chat(Payload):
    id: str = ""
    name: str = "Telegram"
    type: str = ""


class _Entity(Payload):
    type: str = "plain"
    text: str = ""
    href: str = ""

    @property
    def shown(self) -> str:
        return {
            "strikethrough": "",
            "blockquote": f"\n{quoted(self.text)}\n",
            "mention_name": f"@{self.text}",
            "text_link": f"{self.text} ({self.href})",
        }.get(self.type, self.text)


class _Poll(Payload):
    question: str = ""


def _shown(text: str | tuple[str | _Entity, ...]) -> str:
    return text if isinstance(text, str) else "".join(p if isinstance(p, str) else p.shown for p in text)


class _Task(Payload):
    text: str | tuple[str | _Entity, ...] = ""
    completed_date: str = ""


class _Checklist(Payload):
    title: str | tuple[str | _Entity, ...] = ""
    answers: tuple[_Task, ...] = ()


class _Message(Payload):
    id: str | None = None
    type: str = "message"
    date: str = ""
    date_unixtime: str = ""
    sender: str = Field("Deleted Account", alias="from")
    from_id: str | None = None
    text: str | tuple[str | _Entity, ...] = ""
    reply_to_message_id: str | None = None
    reply_to_peer_id: str | None = None
    forwarded_from: str | None = None
    photo: str = ""
    file: str = ""
    file_name: str = ""
    media_type: str = ""
    sticker_emoji: str = ""
    place_name: str = ""
    address: str = ""
    poll: _Poll | None = None
    todo_list: _Checklist | None = None

    def at(self, zone: tzinfo) -> datetime:
        """Older exports have only `date`, in the exporter's own zone."""
        return times.read_time(self.date_unixtime or self.date, lambda: None, zone)

    @property
    def words(self) -> str:
        lines = [_shown(self.text).strip()]
        if self.photo:
            lines.append(attachment(kind="image"))
        if self.file or self.file_name:
            # In place of a path, a file that was not downloaded has a note in brackets.
            name = self.file_name or ("" if self.file.startswith("(") else PurePosixPath(self.file).name)
            lines.append(f"{attachment(name, _MEDIA.get(self.media_type, ''))} {self.sticker_emoji}".strip())
        if place := ", ".join(filter(None, (self.place_name, self.address))):
            lines.append(f"[location] {place}")
        if self.poll:
            lines.append(f"[poll] {self.poll.question}")
        if todo := self.todo_list:
            tasks = (
                f"- [{'x' if task.completed_date else ' '}] {_shown(task.text)}" for task in todo.answers
            )
            lines += [_shown(todo.title), *tasks]
        return "\n".join(filter(None, lines))


def recognises(row: Row) -> bool:
    older = (
        row.get("type") in ("message", "service") and "date" in row and ("from_id" in row or "actor" in row)
    )
    return "date_unixtime" in row or older


def is_private(chat: Row) -> bool:
    return _Chat.of(chat).type in (
        "personal_chat",
        "saved_messages",
        "bot_chat",
        "replies",
        "verification_codes",
    )


def speaker(row: Row) -> object:
    return row.get("from")


def translate(row: Row, around: Row, zone: tzinfo) -> Fact | Skipped:
    said, chat = _Message.of(row), _Chat.of(around)
    if said.type != "message":
        return NOTICE
    if chat.type == "bot_chat":
        return FromBot("a chat with a bot")
    words = said.words
    if "forwarded_from" in row and words:
        words = f"[forwarded] {said.forwarded_from or ''}\n{quoted(words)}"
    prefix = f"telegram:{chat.id or chat.name[:100]}:"
    parent = None if said.reply_to_peer_id else said.reply_to_message_id
    return message(
        said.sender,
        words,
        at=said.at(zone),
        channel=chat.name[:200],
        id=said.id and prefix + said.id,
        reply_to=parent and prefix + parent,
        sender_id=said.from_id and f"telegram:{said.from_id}",
    )
