"""Finds what in a message is not the speaker's own prose: quotes, code, logs, links and paths."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

AsideKind = Literal["quote", "code", "link", "path"]

_BLOCKS = re.compile(
    r"(?P<quote>"
    r"^```quote\b.*?(?:^```|\Z)"
    r"|^>>>[ ](?![^\n]*[=(]).*"  # Slack quotes all that follows; Python's prompt does not
    r"|^[ ]?(?:>|&gt;)[^\n]*(?:\n[ ]?(?:>|&gt;)[^\n]*)*"
    r"|\A「[^」]{1,2000}」\n(?:- ?){5,}"  # WeChat
    r"|(?<=\n)(?:-{2,8}[ ]?(?:Original Message|Forwarded message|原始邮件)"
    r"|On [^\n]{5,120} wrote:[ ]?$|在[^\n]{5,120}写道[:：]).*"
    r"|(?:(?<=wrote)|(?<=said)|(?<=says)|(?<=replied)|(?<=原话)|(?<=说)|(?<=回复))"
    r"[:：]?[ ]?[\"“「][^\"”」\n]{8,500}[\"”」]"  # reported speech
    r")|(?P<code>"
    r"```.*?(?:```|\Z)"
    r"|`[^`\n]{40,}`"
    r"|^Traceback \(most recent call last\):(?:\n[ \t][^\n]*)*(?:\n[\w.]{1,80}(?:Error|Exception)[^\n]*)?"
    r")",
    re.MULTILINE | re.DOTALL,
)
_PLACES = re.compile(
    r"(?P<link><?(?:https?|ftp|s3|smb)://[!-~]+|(?<![\w.])www\.[!-~]+)"
    r"|(?P<path>(?<![!#-&*-9;-_a-~])(?:(?:~|\.{0,2})/[\w.@+-]{1,80}/|[A-Z]:\\|\\\\\w)[!-~]*)",
    re.ASCII,
)
_FILE = re.compile(r"\[(?:file|image|文件|图片)\]")
_LINE = re.compile(r"[^\n]+")
_LOG_LINE = re.compile(
    r"\s{0,40}(?:\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL)[\]:]"
    r"|at [\w$.]{1,200}\(|File \"|\$ \w|[\w.]{1,80}(?:Error|Exception): )"
)
_SYMBOLS = re.compile(r"[={}\[\]\\_<>|]|\w\(|\w\.\w|;$")
_PLAIN_WORD = re.compile(r"[A-Za-z'’]+[,.!?:]?|^\S*?[\u3400-\u9fff]\S*")


class Aside(NamedTuple):
    start: int
    end: int
    kind: AsideKind


def asides(text: str) -> list[Aside]:
    """In order, and never overlapping."""
    found: list[Aside] = []
    at = 0
    for block in _BLOCKS.finditer(text):
        found += _within_lines(text, at, block.start())
        found.append(Aside(*block.span(), "quote" if block["quote"] else "code"))
        at = block.end()
    return _joined([*found, *_within_lines(text, at, len(text))], text)


def holds_a_file(text: str) -> bool:
    """A link, or an attachment as the connectors and the apps mark it."""
    return _FILE.search(text) is not None or any(aside.kind == "link" for aside in asides(text))


def prose(text: str) -> str:
    """The text with each aside blanked out, so that every other character keeps its place."""
    pieces, at = [], 0
    for aside in asides(text):
        pieces += [text[at : aside.start], " " * (aside.end - aside.start)]
        at = aside.end
    return "".join(pieces) + text[at:]


def _within_lines(text: str, start: int, end: int) -> Iterator[Aside]:
    for line in _LINE.finditer(text, start, end):
        if _LOG_LINE.match(line[0]) or _is_code(line[0]):
            yield Aside(*line.span(), "code")
            continue
        for place in _PLACES.finditer(text, *line.span()):
            length = len(place[0].rstrip(".,;:!?)"))
            yield Aside(place.start(), place.start() + length, "link" if place["link"] else "path")


def _is_code(line: str) -> bool:
    """More of its words hold programming symbols than are plain words."""
    words = _PLACES.sub(" ", line).split()
    plain = [word for word in words if _PLAIN_WORD.fullmatch(word[:80])]
    symbols = sum(len(_SYMBOLS.findall(word)) for word in words if word.isascii())
    return symbols >= 3 and symbols > len(plain) and all(word.isascii() for word in plain)


def _joined(found: list[Aside], text: str) -> list[Aside]:
    """Lines of code that follow one another are one aside."""
    joined: list[Aside] = []
    for aside in found:
        last = joined[-1] if joined else None
        if last and last.kind == aside.kind == "code" and not text[last.end : aside.start].strip():
            joined[-1] = last._replace(end=aside.end)
        else:
            joined.append(aside)
    return joined
