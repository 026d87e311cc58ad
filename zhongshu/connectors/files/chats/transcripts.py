"""A meeting's WebVTT or SRT transcript: what one speaker says without a break is one message."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from zhongshu.connectors.files.chats import teams_pane
from zhongshu.connectors.files.chats.labels import display_name_in, speaker_in
from zhongshu.connectors.files.chats.layouts import HEAD
from zhongshu.connectors.files.chats.messages import Conversation, Text, may_be_name, visible
from zhongshu.connectors.files.chats.stamps import NoStartError
from zhongshu.connectors.files.entries import Entry, Options, attempt
from zhongshu.state.errors import InputError
from zhongshu.state.extras import needing

PAUSE = timedelta(seconds=15)
"""A longer silence ends a message."""
LONG, LONGEST = 500, 2000
"""A message ends at the first sentence's end past so many characters, and at any cue past the second."""
MAX_CUE_LINES = 100
_TIMING = re.compile(r"^\s*[\d:]{3,12}[.,]\d{1,3} *-->")
_BROKEN_TIMING = re.compile(r"[\d:]{3,12}[.,]\d{3} *\D{1,3} *[\d:]{3,12}[.,]\d{3}")
_VOICE = re.compile(r"(?=<v[ .])")
_TURN_DASH = re.compile(r"^(?:[-–—](?!\d)|>>) *", re.M)
"""Subtitles mark a change of speaker so."""
_UNPADDED = re.compile(r"\d:\d\d?:\d\.")
_ZOOM_START = re.compile(r"GMT(\d{8}-\d{6})")


@dataclass
class _Cue:
    number: int
    start: timedelta
    end: timedelta
    voice: str | None
    words: str


def recognises(head: list[str]) -> bool:
    return head[0].lstrip().startswith("WEBVTT") or any(map(_TIMING.match, head[:4]))


def entries(text: Text, options: Options, *, from_pane: bool = False) -> Iterator[Entry]:
    start = options.start or _zoom_start(text.name)
    if start is None:
        raise NoStartError("a transcript does not say when the meeting was", options.now)
    chat, empty = Conversation(options.channel or text.channel, options.zone), True
    for cue in _joined(_of_pane(text) if from_pane else _voiced(text)):
        empty = False
        if isinstance(cue, _Cue):
            at = start + cue.start if options.start else (start + cue.start).astimezone(options.zone)
            yield Entry(f"line {cue.number}", attempt(chat.said, at, cue.voice or "unknown", cue.words))
        else:
            yield cue
    if empty:
        raise InputError("the transcript holds no cue, such as 00:00:01.000 --> 00:00:04.000 and its words")


def _of_pane(text: Text) -> Iterator[_Cue]:
    """The pane shows no cue's end, so that is guessed from its length."""
    for number, start, speaker, words in teams_pane.entries(text):
        yield _Cue(number, start, start + timedelta(seconds=len(words) / 15), speaker, words)


def _zoom_start(name: str) -> datetime | None:
    with suppress(ValueError):
        if found := _ZOOM_START.match(name):
            return datetime.strptime(f"{found[1]}Z", "%Y%m%d-%H%M%S%z")
    return None


def _blocks(text: Text) -> Iterator[tuple[int, list[str]]]:
    """Each timing line with the words under it. Identifiers, notes and styles stand before a timing line."""
    first, block = 0, list[str]()
    for number, raw in text.lines():
        line = visible(raw).strip()
        timing = ("-->" in line and line[0].isdigit()) or _BROKEN_TIMING.match(line) is not None
        if block and (timing or (not line and len(block) > 1)):
            yield first, block[:-1] if timing and block[-1].isdecimal() else block
            block = []
        if timing:
            first, block = number, [line]
        elif block and line and len(block) < MAX_CUE_LINES:
            block.append(line)
    if block:
        yield first, block


def _cues(text: Text) -> Iterator[_Cue | Entry]:
    """The parser is given a cue at a time, so that memory stays flat and a bad cue costs only itself."""
    with needing("files"):
        import webvtt
        from webvtt.errors import MalformedCaptionError

    for number, (timing, *lines) in _blocks(text):
        try:
            (cue,) = webvtt.from_string(f"WEBVTT\n\n{timing.replace(',', '.')}\n-").captions
        except (MalformedCaptionError, ValueError):
            yield Entry(f"line {number}", InputError(f"{timing[:60]!r} is no cue's timing"))
            continue
        start, end = (timedelta(milliseconds=at.in_milliseconds()) for at in (cue.start_time, cue.end_time))
        for part in filter(str.strip, _VOICE.split("\n".join(lines))):
            cue.text = part
            words = _TURN_DASH.sub("", html.unescape(cue.text))
            yield _Cue(number, start, end, cue.voice and html.unescape(cue.voice), words)


def _voiced(text: Text) -> Iterator[_Cue | Entry]:
    """Teams tags a cue's speaker. Zoom, Tencent Meeting and Feishu write "Name: ", some only at a change."""
    head = [cue for cue in islice(_cues(text), HEAD) if isinstance(cue, _Cue)]
    named = [speaker_in(cue.words.partition("\n")[0]) is not None for cue in head]
    labels = not any(cue.voice for cue in head) and (any(named[:2]) or 4 * sum(named) >= len(named))
    # Zoom names every cue, so whatever stands before the first colon is a name.
    displayed = sum(display_name_in(cue.words.partition("\n")[0]) is not None for cue in head)
    usually = not any(cue.voice for cue in head) and 3 * displayed >= 2 * len(head) and any(named)
    always = usually and 10 * displayed >= 9 * len(head)
    stacked = not labels and _names_stand_alone(text, head)
    voice = None
    for cue in _cues(text):
        if not isinstance(cue, _Cue):
            yield cue
            continue
        voice = cue.voice or voice
        lines = cue.words.splitlines()
        if stacked and len(lines) > 1:
            voice = lines.pop(0).strip()
        for place, line in enumerate(lines):
            shown = display_name_in(line) if usually and not place else None
            found = shown if shown and (always or _is_no_sentence(shown[0])) else labels and speaker_in(line)
            voice, words = found or (voice, line)
            if words.strip():
                yield _Cue(cue.number, cue.start, cue.end, voice, words.strip())


def _is_no_sentence(label: str) -> bool:
    """Nearly all the words of a display name have capitals."""
    return 3 * sum(word.islower() for word in label.split()) <= len(label.split()) <= 10


def _names_stand_alone(text: Text, head: list[_Cue]) -> bool:
    """Teams' older form. Wrapped subtitles differ: their times are padded, and no first line comes back."""
    firsts = [cue.words.partition("\n")[0] for cue in head if "\n" in cue.words and not cue.voice]
    if not head or len(firsts) < len(head) or not all(map(may_be_name, firsts)):
        return False
    return 2 * len(set(firsts)) <= len(firsts) or bool(_UNPADDED.match(next(_blocks(text))[1][0]))


def _joined(cues: Iterator[_Cue | Entry]) -> Iterator[_Cue | Entry]:
    held: _Cue | None = None
    for cue in cues:
        if not isinstance(cue, _Cue):
            yield cue
        elif held and cue.voice == held.voice and cue.start - held.end <= PAUSE and not _is_full(held.words):
            held.words += _between(held.words[-1], cue.words[0]) + cue.words
            held.end = cue.end
        else:
            if held:
                yield held
            held = cue
    if held:
        yield held


def _is_full(words: str) -> bool:
    return len(words) > (LONG if words[-1] in ".?!。？！" else LONGEST)


def _between(last: str, first: str) -> str:
    """Chinese has no spaces, and a cue may end inside a word."""
    return "" if min(last, first) >= "\u2e80" and not "\uac00" <= last <= "\ud7af" else " "
