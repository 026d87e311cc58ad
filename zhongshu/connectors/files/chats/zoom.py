"""Zoom's chat, saved or copied. A header names the receiver too, and only "Everyone" is public."""

import re

_FROM = re.compile(r"^(?:(?:from|von|de) +|(?:从|從|来自|來自|由) *)", re.I)
TO = r"(?: {1,4}(?:to|an|à|a|para) {1,4}| {0,4}(?:发送至|发送给|发给|傳送至|[对對至到致]) {0,4})"
_EVERYONE = re.compile(
    rf"\A(?P<sender>.{{1,100}}?){TO}(?:everyone|all participants|all panelists and attendees|alle"
    r"|tout le monde|todos|所有人|每个人|每個人)[说說]?",
    re.I,
)
PRIVATE = (
    r"[(（](?:direct message|privately|private|私信|私聊|私訊|私下|直接消息|直接訊息|direktnachricht|privat"
    r"|message direct|en privé|mensaje directo|mensagem direta|privado"
    r"|ダイレクト ?メッセージ|プライベート)[)）]"
)
_PRIVATE = re.compile(PRIVATE, re.I)
_RECEIVER = re.compile(r" to |\S *(?:发送至|发送给|发给|傳送至|[对對至到致]) *\S", re.I)
REACTION = re.compile(r'(?:Reacted to ".*" with \S{1,8}|Removed an? \S{1,8} reaction from ".*")', re.S)
REPLY = re.compile(r'Replying to "(?P<quote>[^\n]*)"\s+(?P<words>.+)', re.S)


def is_sign(header: str) -> bool:
    """Whether no other app would write this header."""
    return bool(
        header.startswith(("From ", "从 ", "從 ")) or _EVERYONE.fullmatch(header) or _PRIVATE.search(header)
    )


def public_sender(header: str, words: str, *, names_receivers: bool) -> str | None:
    """None for a message to some only. Old versions name a receiver only on those."""
    if _PRIVATE.search(header) or _PRIVATE.match(words):
        return None
    name = _FROM.sub("", header)
    if found := _EVERYONE.fullmatch(name):
        return found["sender"].strip()
    return None if names_receivers or _RECEIVER.search(name) else name


def goes_to_everyone(header: str) -> bool:
    return bool(_EVERYONE.fullmatch(header))
