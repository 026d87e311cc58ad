"""What an item is about, without the order that was given to the assistant around it."""

import re

from zhongshu.state.items import Item

_ORDERS = (
    r"\b(?:remind|chase|nudge|ping|follow up with) [^,;.]{1,60}?"
    r"\b(?:to|about|that|for|of(?! (?:the|each|every) (?:week|month|quarter|year)\b)) (.+)",
    r"\b(?:keep an eye on|watch|track) (.+)",
    r"(?:提醒|叫|催|盯着?|盯著|跟进|跟進)(?:一?下)?(?:我|{who})?(?:一?下)?[\s,，:：的]*(.+)",
)
_CLAUSE_END = re.compile(
    r"[,;，；。!?！？\n(（—]|\.\s| - |\b(?:because|since|as|but|so|and)\b|因为|因為|[他她]|\b(?:he|she)\b",
    re.I,
)
_TELL_ME = re.compile(
    r"(?:[,;]| and| then)+ (?:tell me|let me know|ping me)\b.*|[,，；][^,，；]*(?:告诉|通知)我\W*$",
    re.I | re.S,
)
_NO_TASK = re.compile(r"(?:it|this|that|them|do (?:it|so|them)|我|一?下|[吧啊哈哦呀]|please|\W)*", re.I)
"""What is left when the task came before the order."""
_AFTER_A_NAME = r"[,，:：]\s*|\s+(?=please|can you|could you|请|麻烦|你)"


def ordered(text: str, who: str) -> str | None:
    """Of "remind me at 4pm to call the bank", it is "call the bank"."""
    patterns = (order.replace("{who}", re.escape(who)) for order in _ORDERS)
    found = (re.search(pattern, text, re.I | re.S) for pattern in patterns)
    return next((order[1] for order in found if order and not _NO_TASK.fullmatch(order[1])), None)


def _ordered(item: Item) -> str | None:
    return ordered(item.goal, item.who) if item.act in ("delegate", "remind") else None


def topic(item: Item) -> str:
    if order := _ordered(item):
        return (_TELL_ME.sub("", order) if item.act == "delegate" else "") or order
    return re.sub(rf"^@?{re.escape(item.who)}(?:{_AFTER_A_NAME})", "", item.goal, flags=re.I) or item.goal


def is_bare(item: Item) -> bool:
    """Whether the topic is one clause, and so holds no remark about the person who will read it."""
    order = _ordered(item)
    return order is not None and not _CLAUSE_END.search(order.rstrip("。.!！"))
