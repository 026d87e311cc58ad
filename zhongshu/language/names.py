"""How people are named in chat: in full, by first name, or by a Chinese nickname."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from nicknames import NickNamer

from zhongshu.state.reading import ASSISTANT_NAMES

_HAN_NAME = re.compile(r"[\u4e00-\u9fff]{2,}")
_TITLES = (
    "老师|老師|经理|經理|师傅|師傅|律师|律師|医生|醫生|醫師|主任|老板|老闆|总监|總監|店长|店長|主管|会计|會計|教练|教練"
    "|护士长|队长|组长|厂长|院长|校长|科长|大夫|教授|博士|同学|先生|小姐|阿姨|师兄|师姐"
    "|工|总|總|姐|哥|叔|姨|导|導|律|队|博|师|師|处|董|老"
)
_NICKNAME = re.compile(rf"[小老阿大]([^师師板闆])$|(.)(?:{_TITLES})$")
_NOT_NAMES = frozenset({"dr", "mr", "mrs", "ms", "prof", "the", "de", "van", "von", "of", "user"})
_MODALS = frozenset({"will", "may", "can", "shall", "do"})
_REST_OF_QUESTION = re.compile(r" [^.!?\n]{1,300}\?")
ASSISTANT = re.compile("|".join(ASSISTANT_NAMES), re.IGNORECASE)


class Mention(NamedTuple):
    start: int
    end: int
    exact: bool
    """The name as it is spelt, rather than a part of it or a nickname."""


def mention(name: str, text: str) -> Mention | None:
    """Where the text first names this person, preferring the name in full."""
    for exact, pattern in zip((True, False), _patterns(name), strict=True):
        if found := pattern.search(text):
            return Mention(*found.span(), exact)
    return None


def mentions_in(text: str, people: Iterable[str], aliases: Mapping[str, str]) -> list[tuple[str, Mention]]:
    """Every place where one of them is named, in order. A name in full hides the nicknames inside it."""
    spelt = [(name, _patterns(name)[0]) for name in people]
    spelt += [(name, _patterns(alias)[0]) for alias, name in aliases.items()]
    exact = [(name, Mention(*at.span(), True)) for name, pattern in spelt for at in pattern.finditer(text)]
    taken = {place for _, at in exact for place in range(at.start, at.end)}
    short = [
        (name, Mention(*at.span(), False))
        for name in people
        for at in _patterns(name)[1].finditer(text)
        if at.start() not in taken and at.end() - 1 not in taken
    ]
    return sorted([*exact, *short], key=lambda found: found[1])


def is_meant(name: str, text: str, start: int, longer: Iterable[str]) -> bool:
    """Whether the name at `start` is no part of a `longer` one, nor the verb that opens a question."""
    end = start + len(name)
    if any(at.start() <= start and end <= at.end() for one in longer for at in in_full(one).finditer(text)):
        return False
    if name.casefold() not in _MODALS:
        return True
    if text[end : end + 4] == " be ":
        return False
    opens = not text[:start].rstrip(" ,")[-1:].isalnum()
    return not (opens and _REST_OF_QUESTION.match(text, end))


def in_full(name: str) -> re.Pattern[str]:
    """Matches the name as it is spelt, and no short form of it."""
    return _patterns(name)[0]


def is_nickname(name: str) -> bool:
    """老王, 王总 and 伟哥 could each be several people, so they name nobody until someone answers."""
    return _NICKNAME.search(name) is not None and len(name) <= 4


@lru_cache(maxsize=16384)
def same_person(one: str, other: str) -> bool:
    """True for 小王 and 王磊, or Tom and Tom Reyes; not for 王磊 and 王芳."""
    return any(pattern.fullmatch(b) for a, b in ((one, other), (other, one)) for pattern in _patterns(a))


def resembles(written: str, name: str) -> bool:
    """A looser match, for words known to be a name: Tom for Tomasz, Peg for Margaret, 磊子 for 王磊."""
    written, name = written.casefold(), name.casefold()
    if not written.isascii():
        return bool(set(written) & set(name) - set("小老阿大" + _TITLES))
    # Josie is listed for Josephine, and serves Josefina too.
    listed = _english().canonicals_of(written)
    bare = re.sub(r"(?<=\w{3})(?:ie|ey)$", "", written)  # Stevie, Mikey
    listed = listed | _english().canonicals_of(f"{bare}e") if bare != written else listed
    stems = (bare, *(full[:4] for full in listed if len(full) > 7))
    return len(written) > 1 and any(word in listed or word.startswith(stems) for word in name.split())


def may_be_pet_name(written: str, name: str) -> bool:
    """Dez may be Desmond, Benny Ben and JJ Josh. Mark is a name in its own right, so it is not Maria."""
    first, initials = name.casefold().partition(" ")[0], written.isupper() and len(written) <= 3
    written = written.casefold()
    if not (written.isascii() and first):
        return False
    if _english().canonicals_of(written) & _english().canonicals_of(first) and written.startswith(first):
        return True
    listed = _english().canonicals_of(written) or _english().nicknames_of(written)
    return (
        written[0] == first[0] if initials else not listed and len(written) < 6 and written[:2] == first[:2]
    )


@cache
def _english() -> NickNamer:
    return NickNamer()


@lru_cache(maxsize=4096)
def _patterns(name: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    short = [form for han in _HAN_NAME.findall(name) for form in _nicknames(han)]
    words = re.findall(r"[^\W\d_\u4e00-\u9fff]{2,}", name.partition("@")[0])
    short += [_whole_word(word) for word in words if word.casefold() not in _NOT_NAMES]
    never = "(?!)"
    full = _whole_word(name) if name.strip() else never
    return re.compile(full, re.IGNORECASE), re.compile("|".join(short) or never, re.IGNORECASE)


def _whole_word(word: str) -> str:
    # Not \b, which finds no edge between a Latin name and the Chinese beside it.
    before = "(?<![a-z])" if word[0].isascii() else ""
    after = "(?![a-z])" if word[-1].isascii() else ""
    return before + re.escape(word) + after


def _nicknames(name: str) -> list[str]:
    if nickname := _NICKNAME.search(name):
        core = nickname[1] or nickname[2]
        # 李小明 is also 李工, and 拴牢叔 is also 拴牢.
        rest = [f"{name[0]}(?:{_TITLES})", f"[小老]{name[0]}", name[:2]] if len(name) == 3 else []
        return [name, nickname[0], f"{core}(?:{_TITLES})", f"[小老阿]{core}", *rest]
    if len(name) > 3:
        # A role and then a name, as in 财务王芳, or a family name of two characters.
        return [name, name[-3:], f"{name[:2]}(?:{_TITLES})", *_nicknames(name[-2:])]
    family, last = name[0], name[-1]
    return [
        name,
        name[-2:],
        f"{family}(?:{_TITLES})",
        f"[小老阿]{family}",
        f"[小阿]{last}",
        f"{last}[哥姐总總叔{last}]",
    ]
