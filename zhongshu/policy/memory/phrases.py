"""What memory says, and the short answers that its cards take."""

import re
from typing import Literal

from zhongshu.language.catalogs import Catalog
from zhongshu.language.text import folded, yes_or_no

Choice = Literal["yes", "no", "reference", "both", "archive"]

_CHOICES: dict[Choice, tuple[str, ...]] = {
    "yes": ("confirm", "renew", "确认", "续期"),
    "no": ("reject", "keeptheold", "keeptheoldone", "拒绝", "不存", "保留原来的", "保留旧的"),
    "reference": ("reference", "keepasreference", "参考", "仅供参考", "作为参考"),
    "both": ("both", "keepboth", "都保留", "都留", "两条都留", "都要", "并存"),
    "archive": ("archive", "归档"),
}

_REPLACE = re.compile(r"(?:replace|替换|取代)(?:it|第?([1-9])条?)?")

say = Catalog("memory")


def choice(text: str) -> Choice | None:
    if (agreed := yes_or_no(text)) is not None:
        return "yes" if agreed else "no"
    if place_to_replace(text) is not None:
        return "yes"
    return next((name for name, words in _CHOICES.items() if folded(text) in words), None)


def place_to_replace(text: str) -> int | None:
    """The number in "replace 2", 0 for a bare "replace", and None for any other answer."""
    found = _REPLACE.fullmatch(folded(text))
    return int(found[1] or 0) if found else None
