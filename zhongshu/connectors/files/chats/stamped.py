"""A chat or a transcript in which each message has a sender and a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from zhongshu.connectors.files.chats import whatsapp, zoom
from zhongshu.connectors.files.chats.layouts import Layout, Survey, Turn
from zhongshu.connectors.files.chats.messages import NOTICE, PREAMBLE, Conversation, Text, quoted
from zhongshu.connectors.files.chats.stamps import DATE, STAMP, Clock, NoStartError, Stamp, order_of
from zhongshu.connectors.files.entries import Entry, Options
from zhongshu.connectors.results import Doubted, Skipped
from zhongshu.state.errors import InputError
from zhongshu.state.facts import Fact

_DATED = re.compile(rf"(?<![\d:])(?:{STAMP}|{DATE})", re.I)
_SENDER = re.compile(
    r"^(?:【[^】]*】)*[\['\"]?(?P<name>.{0,200}?)[\]'\"]?"
    r"(?:[@＠]微信\S*)?"
    r" ?(?:[(（<](?P<account>\d{5,12}|[^\s<>@]+@[^\s<>@]+|wxid_\w+)[)）>])?"
)
"""QQ adds a rank and an account, and WeCom marks WeChat's users."""
MAX_PASTED = 50
"""More messages than this from an earlier day are a chat of their own, not a paste."""
_CLOCKS_APART = timedelta(hours=2)
_QQ_ITSELF = ("10000", "1000000")
_WECOM_REPLY = r"(?:这是一条引用/回复消息：\n|This is a quote/reply:\n)?"
_QUOTES = (
    re.compile(r"「(?P<quote>.*)」\n-(?: -){5,}\n(?P<words>.*)", re.S),  # WeChat
    re.compile(_WECOM_REPLY + r"[\"“](?P<quote>.*)[\"”]\n-{6}\n(?P<words>.*)", re.S),
    re.compile(r"回复 (?P<quote>[^\n:：]{1,60}[:：][^\n]*)\n(?P<words>.*)", re.S),  # Feishu
)
_NOTICE = re.compile(
    r"(?:\A|\n\n)(?:[^\n，。我]{1,30}(?:撤回了一条(?:成员)?消息|加入本群|加入了?群聊|退出了?群聊)[。.]?"
    r"|[\"“][^\n]{1,30}[\"”] ?拍了拍[^\n]{1,40})(?=\n\n|\Z)"
    r"|(?:\A|\n)[^\n，。我]{1,30} 撤回了一条消息(?=\n|\Z)|[(（]已编辑[)）](?=\n|\Z)"  # Feishu
    r"|\n\n[^\n]{1,60} (?:started|stopped) transcription(?=\n|\Z)"  # Teams
)
"""No notice says 我, so words that do are their sender's."""
_LOCAL_PICTURE = re.compile(r"!?\[(?:image|图片)?\]\(file:///[^\n]{1,500}\)")


def entries(text: Text, layout: Layout, options: Options) -> Iterator[Entry]:
    survey = Survey(text, layout)
    # The Chinese apps leave out the year and put the month first, whatever the locale.
    clock = Clock(
        options, order_of(survey.days.values(), options, yearless=None if layout.whatsapp else "mdy")
    )
    chat = Conversation(options.channel or whatsapp.channel(text.channel), options.zone)
    for turn in _with_pastes(survey.turns(), clock) if layout.whatsapp else survey.turns():
        place = f"line {turn.line.number}"
        try:
            if turn.stamp:
                yield Entry(place, _message(turn, turn.stamp, survey, clock, chat))
                if turn.leaps:
                    yield Entry(
                        place,
                        Doubted(
                            f"{turn.name!r} was taken for a sender, but may be a line of the message above"
                        ),
                    )
            elif turn.day:
                clock.turns_to(turn.day)
            elif turn.chat:
                chat = Conversation(options.channel or turn.chat, options.zone)
            elif turn.chat is None:
                note_start(turn.line.shown, clock)
                yield Entry(place, PREAMBLE)
        except NoStartError as error:
            raise InputError(f"{place}: {error}") from error
        except InputError as error:
            yield Entry(place, error)


def _with_pastes(turns: Iterator[Turn], clock: Clock) -> Iterator[Turn]:
    """Lines over a day older than the messages on both sides were pasted into the one above."""
    held: list[Turn] = []
    last: datetime | None = None
    for turn in turns:
        at = None
        with suppress(InputError):
            at = clock.read(turn.stamp) if turn.stamp and turn.stamp.day else None
        if at and last and not turn.name and last - at > _CLOCKS_APART:
            # No notice is that far out of order: it is a line of the message above, such as a log's.
            for line in (turn.line.shown, *turn.body[1:]):
                held[-1].add(line)
            continue
        at = at if turn.name else None
        if at and last and last - at > timedelta(days=1) and len(held) <= MAX_PASTED:
            held.append(turn)
            continue
        if at and last and at >= last:
            for pasted in held[1:]:
                held[0].add(quoted("\n".join([pasted.line.shown, *pasted.body[1:]])))
            del held[1:]
        yield from held
        held, last = [turn], at
    yield from held


def note_start(heading: str, clock: Clock) -> None:
    """Takes a date from a heading, if it has its year and can be read in one way only."""
    for found in _DATED.finditer(heading[:200]):
        stamp = Stamp.of(found[0])
        if stamp.order and len(stamp.day) == 3:
            with suppress(InputError):
                clock.begins(stamp)


def _message(turn: Turn, stamp: Stamp, survey: Survey, clock: Clock, chat: Conversation) -> Fact | Skipped:
    if not turn.name:
        return NOTICE
    at = clock.read(stamp)
    if survey.layout.whatsapp:
        words = whatsapp.words(turn)
        return words if isinstance(words, Skipped) else chat.said(at, whatsapp.sender(turn), words)
    if survey.layout.zoom:
        sender = zoom.public_sender(turn.name, turn.words, names_receivers=survey.names_receivers)
        if sender is None:
            return Skipped("a direct message in a Zoom meeting")
        words = turn.words.replace("\n\t", "\n")
        if reply := zoom.REPLY.fullmatch(words):
            return chat.said(at, sender, reply["words"], quote=f":{reply['quote']}")
        return Skipped("a reaction") if zoom.REACTION.fullmatch(words) else chat.said(at, sender, words)
    who = _SENDER.fullmatch(turn.name)
    assert who is not None, "the pattern takes any one line"
    if who["account"] in _QQ_ITSELF or who["name"] == "系统消息":
        return NOTICE
    name, account = who["name"] or who["account"] or turn.name, who["account"] and f"chat:{who['account']}"
    words, quote = unquoted(turn.words)
    return NOTICE if turn.words and not words else chat.said(at, name, words, quote=quote, sender_id=account)


def unquoted(body: str) -> tuple[str, str]:
    """A pasted message's own words, without the app's notices; and what it quotes."""
    body = _LOCAL_PICTURE.sub("[图片]", _NOTICE.sub("", body)).strip()
    reply = next(filter(None, (pattern.fullmatch(body) for pattern in _QUOTES)), None)
    return (reply["words"], reply["quote"].strip()) if reply else (body, "")
