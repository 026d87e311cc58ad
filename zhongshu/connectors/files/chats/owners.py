"""Whom an action in the minutes is asked of. Each owner gets a message, and so an item, of their own."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import takewhile

from zhongshu.connectors.files.chats.labels import display_name_in, labelled, role_of, speaker_in
from zhongshu.connectors.files.chats.messages import may_be_name
from zhongshu.language.deadlines import find_deadline

MAX_OWNERS = 50
# 和 may be part of a name, as in 王和平, so it parts only two whole names.
_BETWEEN = re.compile(r"[,，、/]| [&+] | and |(?<=[^\W\d_]{2})[和与及](?=[^\W\d_]{2})| [和与及] | (?=@)")
_OWNER_LABEL = re.compile(
    r"(?:^|[\s,，;；(（])(?P<label>[^\s,，;；(（:：]{1,12})[:：] ?(?=(?P<rest>[^\n;；()（）]{1,400}))"
)
_NOBODY_YET = ("tbd", "tbc", "tba", "n/a", "unassigned", "待定", "未定", "无")
_COMMA = re.compile("[,，]")
_BRACKETED = re.compile(r"\A(?P<words>.+?) ?(?:[(（\[]| [-–—] )(?P<names>[^()（）\[\]]{1,200})[)）\]]?")
_MENTIONS = re.compile(r"(?P<names>@[^\s@]+(?: (?:and |& )?@[^\s@]+)+) (?P<words>.+)", re.S)


def names_in(listed: str) -> list[str]:
    names = (name.strip(" -.。").lstrip("@") for name in _BETWEEN.split(listed))
    return list(dict.fromkeys(filter(None, names)))[:MAX_OWNERS]


def asked_of(owners: str, words: str) -> list[str]:
    """The comma keeps the next word from being read as a surname."""
    if owners.strip().casefold() in _NOBODY_YET:
        return [f"{owners.strip()}: {words}"]
    return [f"@{name}, {words}" for name in names_in(owners)] or [words]


def requests(action: str, attendees: Collection[str]) -> list[str]:
    """An action that names no owner in a set place is left as it is, for the reader."""
    for found in (one for one in _OWNER_LABEL.finditer(action) if role_of(one["label"]) == "owner"):
        # The names end where a date or another label starts.
        listed = "，".join(takewhile(_may_list_names, _COMMA.split(found["rest"])))
        before, after = action[: found.start()], action[found.end() + len(listed) :]
        if found[0][0] in "(（":
            after = after.replace(")" if found[0][0] == "(" else "）", "", 1)
        if listed and (rest := f"{before}{after}".strip(" ,，")):
            return asked_of(listed, rest)
    parts = [part.strip() for part in re.split("[;；]", action) if part.strip()]
    if len(parts) > 1 and all(map(speaker_in, parts)):
        return [request for part in parts for request in requests(part, attendees)]
    first, *below = action.split("\n")
    named = labelled(first) or display_name_in(first)
    if named and _is_topic(*named, attendees):
        named = None
    if named and not role_of(named[0]) and (speaker_in(first) or _are_several(named[0])):
        return asked_of(named[0], "\n".join([named[1], *below]).strip())
    if mentioned := _MENTIONS.fullmatch(action):
        return asked_of(mentioned["names"], mentioned["words"])
    if last := _with_owners_last(first, attendees):
        return asked_of(last["names"], "\n".join([last["words"], *below]))
    return [action]


def _with_owners_last(line: str, attendees: Collection[str]) -> re.Match[str] | None:
    """Brackets hold all sorts of things, so there only those who were present count as names."""
    last = _BRACKETED.fullmatch(line)
    names = names_in(last["names"]) if last else []
    return last if names and all(attended(name, attendees) for name in names) else None


def _is_topic(label: str, words: str, attendees: Collection[str]) -> bool:
    """The label is nobody who was there, and the words name somebody who was as their owner."""
    if any(attended(name, attendees) for name in names_in(label)):
        return False
    return words.lstrip("@").startswith(tuple(attendees)) or _with_owners_last(words, attendees) is not None


def _may_list_names(words: str) -> bool:
    is_date = find_deadline(words, datetime.now(UTC)) is not None and not words.strip().istitle()
    return not (is_date or re.search(r"[:：]|\b\d", words))


def _are_several(label: str) -> bool:
    names = names_in(label)
    return len(names) > 1 and all(
        may_be_name(n) and len(n.split()) <= 3 and not n[0].islower() for n in names
    )


def attended(name: str, attendees: Collection[str]) -> bool:
    return any(name in (one, *one.split()) for one in attendees)
