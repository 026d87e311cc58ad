"""What the readers of chats share: names, attachments, quotes, and the Facts of one conversation."""

import mimetypes
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, tzinfo
from typing import IO, NamedTuple

from zhongshu.connectors.files import text
from zhongshu.connectors.results import Skipped
from zhongshu.policy.facts.stamping import derived_id, local_time
from zhongshu.state.facts import MAX_TEXT, Fact, parse_fact

NOTICE = Skipped("a notice of the app's own")
EMPTY = Skipped("a message with no text")
PREAMBLE = Skipped("a line before the first message")
QUOTABLE = 500
"""How many messages back a quote is looked for."""
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"))
_SPACES = dict.fromkeys(map(ord, "\xa0\u2005\u202f\u3000"), " ")
_PLAIN = _INVISIBLE | _SPACES
_PADDING = re.compile(r"(\s{16})\s+")
"""Cut short, or every pattern would try each of its spaces."""
_CONTROLS = re.compile(r"\x1b\[[\d;]{0,20}m|\x00")
"""A terminal's colours, and the padding of a fixed-width export. They would hide a header."""
_PHOTOS = ("jpeg", "png", "gif", "webp", "heic", "heif")
"""Any other picture, such as a drawing, is a piece of work, and its name matters."""
_NAME = re.compile(r"[^\t:：，。？！；?!;=|\"“”「」{}]{1,60}")


class Text(NamedTuple):
    """A text that can be read more than once."""

    open: Callable[[], IO[str]]
    name: str
    """The file's, without its suffix; empty for a stream."""

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.open() as stream:
            yield from enumerate(text.lines(stream), 1)

    @property
    def channel(self) -> str:
        """A second download, "team (1)", is the same conversation."""
        return re.sub(r" ?\(\d+\)$", "", self.name) or "general"


def visible(line: str) -> str:
    """Without the direction marks and odd spaces that apps put around names, times and mentions."""
    return _PADDING.sub(r"\1", _CONTROLS.sub("", line).translate(_PLAIN)).rstrip()


def may_be_name(label: str) -> bool:
    return bool(_NAME.fullmatch(label)) and len(label.split()) <= 6 and not label.isdecimal()


def attachment(name: str = "", kind: str = "") -> str:
    """Such as "[file] lease.pdf", or "[image]": a camera's name for a picture tells nothing."""
    guessed, _, form = (mimetypes.guess_type(name)[0] or "").partition("/")
    is_media = guessed in ("video", "audio") or (guessed == "image" and form in _PHOTOS)
    kind = kind or (guessed if is_media else "file")
    return f"[file] {name}".strip() if kind == "file" else f"[{kind}]"


def quoted(words: str) -> str:
    """Someone else's words, marked so that their promise is not taken for the sender's."""
    return "\n".join(f"> {line}" for line in words.splitlines())


def message(sender: str, words: str, **fields: object) -> Fact | Skipped:
    text.check(sender + words)
    if not words.strip():
        return EMPTY
    name = unicodedata.normalize("NFC", sender.strip())[:200]
    return parse_fact({"sender": name, "text": words.strip()[:MAX_TEXT], **fields})


class Conversation:
    """Messages that carry no id, so that each one's is derived from its time, sender and words."""

    def __init__(self, channel: str, zone: tzinfo) -> None:
        self._channel, self._zone = channel[:200], zone
        self._recent: deque[Fact] = deque(maxlen=QUOTABLE)
        self._at: datetime | None = None
        self._seen: set[int] = set()
        self._repeats = 0

    def said(
        self, at: datetime, sender: str, words: str, *, quote: str = "", sender_id: str | None = None
    ) -> Fact | Skipped:
        """`quote` is "Name: words", or ":words". It is a reply if that message is found, and else a quote."""
        parent, quote = self._quoted(quote) if quote else None, quote.removeprefix(":")
        fact = message(
            sender,
            words or (quoted(quote) if quote and not parent else ""),
            at=self._apart(local_time(at, self._zone), hash((sender, words))),
            channel=self._channel,
            sender_id=sender_id,
            reply_to=parent and (parent.id or derived_id(parent, parent.at)),
        )
        if isinstance(fact, Fact) and words and quote and not parent:
            # Its id is that of its own words, as it is in a copy that holds the quoted message too.
            text = f"{quoted(quote)}\n{fact.text}"[:MAX_TEXT]
            fact = fact.model_copy(update={"id": derived_id(fact, fact.at), "text": text})
        if isinstance(fact, Fact):
            self._recent.append(fact)
        return fact

    def _apart(self, at: datetime, key: int) -> datetime:
        """A second "ok" in one minute is another message, so it and those after it move on a microsecond."""
        if at != self._at:
            self._at, self._seen, self._repeats = at, set(), 0
        if key in self._seen:
            self._seen, self._repeats = set(), self._repeats + 1
        self._seen.add(key)
        return at + timedelta(microseconds=self._repeats)

    def _quoted(self, quote: str) -> Fact | None:
        name, _, words = (part.strip() for part in quote.replace("：", ":").partition(":"))
        words = words.rstrip(".…")  # a long quote is cut short
        theirs = (fact for fact in reversed(self._recent) if name in ("", fact.sender) and words)
        return next((fact for fact in theirs if fact.text.replace("：", ":").startswith(words)), None)
