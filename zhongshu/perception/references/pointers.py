"""The grammar of a reference: pronouns, ordinals, quantifiers and states. What is left is its content."""

import re
from dataclasses import dataclass
from typing import Literal

from zhongshu.language.numerals import EN_NUMBER, EN_ORDINAL, ZH_NUMBER, number
from zhongshu.policy.search import terms

State = Literal["overdue", "blocked"]
_LONGEST = 300
_COUNTER = "[个条项件张份笔]"
_PLACE = re.compile(
    rf"(?:\b(first|top|last)|(前|头|后)) ?({EN_NUMBER}\b|{ZH_NUMBER}){_COUNTER}?"
    rf"|第({ZH_NUMBER}){_COUNTER}?|(?:\b(?:number|no|item|card)\.? ?|#)(\d\d?)\b|\b({EN_ORDINAL})\b"
    rf"|(\b(?:last|latter|bottom)\b|最后一?{_COUNTER}?|后者|后一{_COUNTER}|后面)"
    rf"|(\b(?:former|top)\b|前者|前一{_COUNTER}|前面)"
)
_BOTH = re.compile(rf"\bboth\b|\b(?:the|these|those) two\b|[两俩]{_COUNTER}|俩")
_EVERY = re.compile(
    r"\b(?:all|every(?:thing|one|body)?|each|any(?:thing|one)|whatever|whoever|stuff|things|items|tasks|ones|"
    r"work|rest|deadlines|reminders|cards)\b|所有人?|全部|全都|一切|大家|名下|手[上里头]|剩下|其余|每[个条项件]|都"
)
_THEM = re.compile(r"\b(?:them|these|those|they)\b|[它他她]们|[这那]些|[这那]几[个条项件]")
_OTHER = re.compile(r"\bother\b|另外?一?[个条项件]")
_IT = re.compile(r"\b(?:it|that|this)\b|[它这那]|刚才|刚刚")
_I = re.compile(r"\bi\b(?! (?:want|would|see|get|have a))|\bmy\b|(?<![给帮诉跟让替和])我(?![们想看问])", re.I)
_ALSO = re.compile(r"\b(?:too|also|as well|same)\b|也|还有|同样|一样")
_MINE = re.compile(r"\b(?:my|mine)\b|我(?!们)")
_PRONOUNS = frozenset({"he", "him", "his", "she", "her", "hers", "they", "them", "their", "他", "她", "他们"})
_STATES: dict[State, re.Pattern[str]] = {
    "overdue": re.compile(r"\b(?:overdue|late|past due)\b|[逾超过]期|超时|延误"),
    "blocked": re.compile(r"\b(?:blocked|stuck)\b|卡住|阻塞|受阻"),
}
_FILLER = re.compile(
    r"\b(?:one|thing|item|task|todo|reminder|card|please|pls|mine|due|open|still|list|no|yes|mean|meant"
    r"|too|also|it|thats|whats|said|told)\b"
    rf"|['’]s\b|[这那该]一?{_COUNTER}?|刚才|刚刚|事[情儿项]?|任务|提醒|待办|东西|到期|一下|[的了吧呢啊呀嘛哦它把给个]|也是?|还有"
)


@dataclass(frozen=True)
class Pointer:
    words: str = ""
    """What is left to match against titles."""
    places: tuple[int, ...] = ()
    """In the last list, from 0. The last one is -1."""
    every: bool = False
    both: bool = False
    back: bool = False
    """It has a pronoun, which points back at the last turns."""
    other: bool = False
    mine: bool = False
    also: bool = False
    state: State | None = None


def is_pronoun(name: str) -> bool:
    return name.casefold() in _PRONOUNS


def is_of_another(text: str) -> bool:
    """Its subject is "he" or "she", perhaps after one word, and the speaker is not in it."""
    subject = re.match(r"\s*(?:[a-z]+,? |\w\w，)?(?:(?:s?he|they)\b|[他她])", text, re.I)
    return subject is not None and not re.search(r"\b(?:i|me|my)\b|我", text, re.I)


def is_of_the_speaker(text: str) -> bool:
    """Whether the speaker is its subject, as in "what do I owe" and unlike "show me"."""
    return _I.search(text) is not None


def is_for_oneself(text: str) -> bool:
    """Whether the speaker is its object, as in "warn me"."""
    return re.search(r"\bme\b|(?<=[醒诉知叫给跟])我(?!们)", text, re.I) is not None


def is_possessive(name: str, text: str) -> bool:
    """Whether the name says whose something is, as in "Sam's" or 老王那个."""
    return re.search(rf"{re.escape(name)}(?:['’]s\b|[的那这手名])", text) is not None


def pointer_in(words: str) -> Pointer:
    text = terms.simplified(words[:_LONGEST]).casefold()
    state = next((name for name, pattern in _STATES.items() if pattern.search(text)), None)
    places = tuple(place for found in _PLACE.finditer(text) for place in _places(found))
    rest = text
    for pattern in (*_STATES.values(), _BOTH, _EVERY, _THEM, _OTHER):
        rest = pattern.sub(" ", rest)
    bare = _content(_PLACE.sub(" ", rest))
    if numbers := re.fullmatch(r"\d\d?(?:\W+(?:(?:and|和|跟)\W*)?\d\d?|[和跟]\d\d?)*", bare):
        places, bare = (*places, *(int(one) - 1 for one in re.findall(r"\d+", numbers[0]))), ""
    both, them = bool(_BOTH.search(text)), bool(_THEM.search(text))
    return Pointer(
        # An ordinal beside other words may be part of a title, as in "first aid kit".
        words=_content(rest) if bare else "",
        places=places,
        every=both or them or bool(_EVERY.search(text)),
        both=both,
        back=both or them or bool(_IT.search(text)),
        other=bool(_OTHER.search(text)),
        mine=bool(_MINE.search(text)),
        also=bool(_ALSO.search(text)),
        state=state,
    )


def _content(text: str) -> str:
    left = " ".join(_FILLER.sub(" ", text).split()).strip(" ,.?!，。？！、")
    numbers = " ".join(re.findall(r"\d+", left))
    return left if terms.of(left) else numbers


def _places(found: re.Match[str]) -> range | list[int]:
    english, chinese, count, *nth, last, _ = found.groups()
    if count:
        return range(-number(count), 0) if (english or chinese) in ("last", "后") else range(number(count))
    if named := next(filter(None, nth), None):
        return [number(named) - 1]
    return [-1 if last else 0]
