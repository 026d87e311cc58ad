"""What WhatsApp writes in place of attachments, edits and deleted messages."""

import re

from zhongshu.connectors.files.chats.layouts import Turn
from zhongshu.connectors.files.chats.messages import NOTICE, attachment
from zhongshu.connectors.results import Skipped

_MARK = "\u200e"
"""iOS puts this before all that the app wrote itself, in every language."""
_FILE = r"(?P<file>[^\n<>]{1,200}\.\w{1,5})"
_IOS_FILE = re.compile(
    rf"(?:^[^\n•]{{1,200}} • [^\n<]{{1,30}})?<[^\n<>:：]{{1,30}}[:：] ?(?:\d{{8}}-){_FILE} ?>"
)
_ANDROID_FILE = re.compile(rf"^{_FILE} ?[(（](?P<note>[^\n()]{{2,30}})[)）]$(?:\n(?P=file)$)?", re.M)
_ATTACHED = re.compile(
    r"attached|angehängt|adjunto|anexado|joint|allegato|bijgevoegd|terlampir|附件|添付|файл"
)
_OMITTED = re.compile(r"(?:^| )(image|video|audio|sticker|GIF|document|Contact card) omitted$")
_MEDIA = re.compile(r"<[^<>\n=/@:]*[^!-~][^<>\n=/@:]*>$", re.M)
_EDITED = re.compile(r" ?<[^<>\n]{0,40}(?:edit|bearbeit|modifi|bewerkt|измен|编辑|編輯|編集)[^<>\n]{0,20}>$")
_DELETED = frozenset(
    (
        "null", "this message was deleted", "you deleted this message", "waiting for this message",
        "missed voice call", "missed video call", "diese nachricht wurde gelöscht",
        "du hast diese nachricht gelöscht", "se eliminó este mensaje", "eliminaste este mensaje",
        "mensagem apagada", "você apagou esta mensagem", "ce message a été supprimé",
        "vous avez supprimé ce message", "这条消息已删除", "此消息已删除", "你删除了这条消息", "此訊息已刪除",
    )
)  # fmt: skip
_PASTED = re.compile(r"^(?=\[[^\n\]]{0,20}\d[:.]\d\d[^\n\]]{0,20}\] [^\n:]{1,60}: )", re.M)
"""A line that was copied from another chat."""
_TITLE = re.compile(r"^WhatsApp[ -]Chat (?:-|with|mit) ", re.I)


def channel(name: str) -> str:
    return _TITLE.sub("", name)


def sender(turn: Turn) -> str:
    """A tilde marks someone who is not in the phone's contacts."""
    return turn.name.removeprefix("~").strip()


def words(turn: Turn) -> str | Skipped:
    said, raw = _PASTED.sub("> ", _EDITED.sub("", turn.words)), turn.line.raw.lstrip("\ufeff")
    if said.lower().rstrip(".。") in _DELETED:
        return Skipped("a deleted message or a missed call")
    shown = _IOS_FILE.sub(lambda found: attachment(found["file"]), _ANDROID_FILE.sub(_android_file, said))
    if shown != said:
        return shown
    if omitted := _OMITTED.search(said):
        kind, before = omitted[1].lower(), said[: omitted.start()]
        if kind == "document" and (not before or _MARK in raw):
            return attachment(before.partition(" • ")[0], "file")
        if not before or _MARK in raw:
            return f"{before} {attachment(kind=kind)}"
    if media := _MEDIA.match(said[:200]):
        return attachment() + said[media.end() :]
    if f": {_MARK}" in raw[:200] and "\n" not in said and "://" not in said and said[:1] != "@":
        return attachment() if raw.startswith(_MARK) else NOTICE
    return said


def _android_file(found: re.Match[str]) -> str:
    is_attached = _ATTACHED.search(found["note"]) or re.search(r"-WA\d{4}", found["file"])
    return attachment(found["file"]) if is_attached else found[0]
